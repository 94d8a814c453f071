// From a near miss to an exact hit.
#ifndef AIM_NEWTON_H
#define AIM_NEWTON_H

#include "aim/solutions.h"

// Adds the hit that the approach is near, if there is one, and any that lies too close to that hit for a grid
// of this spacing. It gives up after this much work.
void newton_solve(const Aim *aim, Approach at, real spacing, uint64_t work, Solutions *solutions,
                  Tally *tally);

// Improves the tally's nearest miss as far as the work allows. It takes no slopes, since the least miss may
// lie on an edge, or where the time runs out.
void compass_search(const Aim *aim, real spacing, uint64_t work, Tally *tally);

#endif
