// The launches that take the ball through a target.
#ifndef AIM_AIM_H
#define AIM_AIM_H

#include "aim/newton.h"

typedef struct {
    Solutions solutions; // soonest first; the caller frees them
    Pass nearest;        // its miss is infinite if the ball never leaves or never comes back
    bool cut_short;      // there was more to search than is worth waiting for
} Answer;

// The shot gives the speed and the most bounces. Its start must have passed the check.
Aim aim_at(const Geometry *geometry, const Shot *shot, Vec3 target);

// The answer is the same for any number of threads.
bool aim_search(const Aim *aim, size_t threads, Answer *answer, Problem *problem);

#endif
