// The search for the launches that take the ball through a target, or leave it there. It is a table of
// passes. Each lays a grid of launches, takes its near misses to hits by Newton's method, and then does the
// same on ever finer grids wherever neighbouring paths differ.
#ifndef AIM_SEARCH_H
#define AIM_SEARCH_H

#include "aim/solutions.h"

typedef struct {
    Solutions solutions; // soonest first; the caller frees them
    // If there are none, its nearest approach is the nearest miss, or a hit after the deadline. That miss is
    // infinite if the ball never leaves, never comes back, or never rests where it must.
    Tally tally;
} Answer;

enum { SEARCH_WORK = 9000000 }; // about two seconds of one core, in a Tally's units

// The answer is the same on any machine and any number of threads, since work is counted and not timed.
Answer aim_search(const Aim *aim, size_t threads, uint64_t work);

#endif
