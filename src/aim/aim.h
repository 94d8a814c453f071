// From what the user asked of --aim to the question that is searched: its scale, its floor and its checks.
#ifndef AIM_AIM_H
#define AIM_AIM_H

#include "aim/question.h"

#define NEVER_RESTS "the ball never comes to rest; that takes --friction, and --rolling for a ball that turns"

// The shot's bounces are the most allowed, and its start must have passed the check. Refuses a question that
// makes no sense, and one that plainly has no answer. Free it whether or not this succeeds.
bool aim_set_up(Aim *aim, const Surfaces *surfaces, const Geometry *geometry, const Shot *shot,
                const Goal *goal, Problem *problem);
void aim_free(Aim *aim);

#endif
