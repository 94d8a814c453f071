// Many guesses end at the same hit, or in the same family of hits.
#ifndef AIM_DISTINCT_H
#define AIM_DISTINCT_H

#include "aim/newton.h"

// Keeps one of each, soonest first. Members of a family are no more than `link` radians from the next.
void keep_distinct(Solutions *solutions, real link);

// A jump shot that has landed before it arrives is one of a family. True if one of these level shots stands
// for that family: it sets out much the same way, and banks off the same surfaces.
bool level_shot_replaces(const Solutions *level, const Pass *pass, const Aim *aim);

#endif
