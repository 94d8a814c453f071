// Where the speed is unknown, a whole range of speeds may hit, as on a straight path.
#ifndef AIM_SLOWEST_H
#define AIM_SLOWEST_H

#include "aim/newton.h"

// Replaces each such family by its slowest launch. Drops those that hit only because they are too fast for
// any force to bend their path: the true root is an infinite speed. Past this much work, the rest are
// dropped.
void keep_slowest(const Aim *aim, uint64_t work, Solutions *solutions, Tally *tally);

#endif
