// --aim. aim.c turns what the user asked into the question, with its scale, its floor and its holes, and
// search.c answers it.
#ifndef AIM_AIM_H
#define AIM_AIM_H

#include "aim/solutions.h"

#define NEVER_RESTS "the ball never comes to rest; that takes --friction, and --rolling for a ball that turns"

// The shot's bounces are the most allowed, and its start must have passed the check. Refuses a question that
// makes no sense, and one that plainly has no answer. Free it whether or not this succeeds.
bool aim_set_up(Aim *aim, const Surfaces *surfaces, const Geometry *geometry, const Shot *shot,
                const Goal *goal, Problem *problem);
void aim_free(Aim *aim);

typedef struct {
    Solutions solutions; // soonest first; the caller frees them
    // If there are none, its nearest approach is the nearest miss, or a hit after the deadline. That miss is
    // infinite if the ball never leaves, never comes back, or never rests where it must.
    Tally tally;
} Answer;

enum { SEARCH_WORK = 9000000 }; // about two seconds of one core, in a Tally's units

// The answer is the same on any machine and any number of threads, since work is counted and not timed.
Answer aim_search(const Aim *aim, size_t threads, uint64_t work);

// Whether the launch, with every stop in force, takes the ball to the target at its time limit, or into a
// hole that holds the target then. Another ball may drop in first, and a hole may move.
bool aim_arrives(const Aim *aim, const Geometry *scene, const Shot *launch);

#endif
