// The hits that were found, and the choice of one to stand for each path or family of paths.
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

// Keeps one for each hit or family, soonest first. A member of a family is within `link` of the next.
void solutions_keep_distinct(Solutions *solutions, real link);

// Where a range of speeds hits, as on a straight path, keeps the slowest. Drops hits that are only too fast
// for any force to bend their path, whose true root is an infinite speed. Past this much work it drops the
// rest, and returns false.
bool solutions_keep_slowest(Solutions *solutions, const Aim *aim, uint64_t work);

#endif
