// Many guesses end at the same hit, or in the same family of hits.
#ifndef AIM_DISTINCT_H
#define AIM_DISTINCT_H

#include "aim/newton.h"

// Keeps one of each, soonest first. Members of a family are no more than `link` radians from the next.
// False when memory runs out.
bool keep_distinct(Solutions *solutions, real link);

#endif
