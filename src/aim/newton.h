// From a guess to an exact hit.
#ifndef AIM_NEWTON_H
#define AIM_NEWTON_H

#include "aim/patch.h"

typedef struct {
    Pass pass;
    real angle_tolerance; // a hit within this many radians is the same one
    bool in_family;       // the hits go on without a break
    real drift;           // a bound on how fast their time then changes, for each radian
    real coarseness;      // grows with the spacing of the grid that led to it
    bool level;
} Solution;

typedef ARRAY(Solution) Solutions;

// Adds the hit that the guess is near, if there is one, and any that lies too close to it for the grid.
// It gives up after this much work.
void newton_refine(const Aim *aim, const Guess *guess, uint64_t work, Solutions *solutions, Tally *tally);

// Improves the tally's nearest miss as far as small turns will, or as the work allows.
void compass_search(const Aim *aim, Vec3 axis, real spacing, uint64_t work, Tally *tally);

#endif
