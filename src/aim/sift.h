// Many leads end at the same hit, or in the same family of hits.
#ifndef AIM_SIFT_H
#define AIM_SIFT_H

#include "aim/home.h"

// Keeps one of each, soonest first. Members of a family are no more than `link` radians from the next.
// False when memory runs out.
bool sift_arrivals(Arrivals *arrivals, double link);

#endif
