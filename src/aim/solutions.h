// The hits. newton.c takes a near miss to an exact hit, and solutions.c chooses one to stand for each path or
// family of paths.
#ifndef AIM_SOLUTIONS_H
#define AIM_SOLUTIONS_H

#include "aim/attempt.h"

typedef struct {
    Approach approach;
    real step_tolerance; // a hit whose launch is within this distance is the same one
    bool in_family;      // the neighbouring launches hit too
    real drift;          // a bound on d time / d launch within the family
    real coarseness;     // grows with the spacing of the grid that led to it
    bool level;
} Solution;

typedef ARRAY(Solution) Solutions;

// Adds the hit that the approach is near, if there is one, and any that lies too close to that hit for a grid
// of this spacing. It gives up after this much work.
void newton_solve(const Aim *aim, Approach at, real spacing, uint64_t work, Solutions *solutions,
                  Tally *tally);

// Improves the tally's nearest miss as far as the work allows. It takes no slopes, since the least miss may
// lie on an edge, or where the time runs out.
void compass_search(const Aim *aim, real spacing, uint64_t work, Tally *tally);

// Keeps one for each hit or family, soonest first. A member of a family is within `link` of the next.
void solutions_keep_distinct(Solutions *solutions, real link);

// Where a range of speeds hits, as on a straight path, keeps the slowest. Drops hits that are only too fast
// for any force to bend their path, whose true root is an infinite speed. Past this much work it drops the
// rest, and returns false.
bool solutions_keep_slowest(Solutions *solutions, const Aim *aim, uint64_t work);

#endif
