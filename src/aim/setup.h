// From what the user asked for to the question that is searched.
#ifndef AIM_SETUP_H
#define AIM_SETUP_H

#include "aim/attempt.h"

#define NEVER_RESTS "the ball never comes to rest; that takes --friction, and --rolling for a ball that turns"

// The shot's bounces are the most allowed, and its start must have passed the check. Refuses a question that
// makes no sense, and one that plainly has no answer.
bool aim_set_up(Aim *aim, const Geometry *geometry, const Shot *shot, const Goal *goal, Problem *problem);

#endif
