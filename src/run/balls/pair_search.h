// When two balls meet.
#ifndef RUN_BALLS_PAIR_SEARCH_H
#define RUN_BALLS_PAIR_SEARCH_H

#include "run/balls/system.h"

// Finds the ball's first hit and its next crossing.
void pair_search_predict(System *system, uint32_t ball);

// The same for a ball that has just crossed, whose hit so far still stands.
void pair_search_after_crossing(System *system, uint32_t ball);

// True if every path is endless, and no two balls ever meet on them, in any copy. It tries all pairs.
bool pair_search_have_parted(const System *system);

#endif
