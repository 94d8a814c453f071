// From a guess to an exact hit.
#ifndef AIM_NEWTON_H
#define AIM_NEWTON_H

#include "aim/patch.h"

typedef struct {
    Pass pass;
    real step_tolerance; // a hit within a step of this size is the same one
    bool in_family;      // the hits go on without a break
    real drift;          // a bound on how fast their time then changes, for a step of 1
    real coarseness;     // grows with the spacing of the grid that led to it
    bool level;
} Solution;

typedef ARRAY(Solution) Solutions;

// Adds the hit that the guess is near, if there is one, and any that lies too close to it for the grid.
// It gives up after this much work, or on the way to a hit that is known.
void newton_refine(const Aim *aim, const Guess *guess, uint64_t work, const Solutions *known,
                   Solutions *solutions, Tally *tally);

// Improves the tally's nearest miss as far as small steps will, or as the work allows.
void compass_search(const Aim *aim, real spacing, uint64_t work, Tally *tally);

#endif
