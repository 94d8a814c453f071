// The launches that take the ball through a target, or leave it there.
#ifndef AIM_AIM_H
#define AIM_AIM_H

#include "aim/newton.h"

#define NEVER_RESTS "the ball never comes to rest; that takes --friction, and --rolling for a ball that turns"

// The shot's bounces are the most allowed, and its start must have passed the check. Refuses a question that
// makes no sense, and one that plainly has no answer. Free it whether or not this succeeds.
bool aim_set_up(Aim *aim, const Surfaces *surfaces, const Geometry *geometry, const Shot *shot,
                const Goal *goal, Problem *problem);
void aim_free(Aim *aim);

typedef struct {
    Solutions solutions; // soonest first; the caller frees them
    bool cut_short;      // there was more to search than is worth waiting for
    // If there are none: the nearest miss, or a hit after the deadline. Its miss is infinite if the ball
    // never leaves, never comes back, or never rests where it must.
    Pass nearest;
    bool runs_away; // that miss only shrinks as the speed grows without end
    Polar failure;  // as in a Tally
} Answer;

// The answer is the same for any number of threads.
Answer aim_search(const Aim *aim, size_t threads);

#endif
