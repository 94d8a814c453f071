// The value of --aim, and how the other options combine with it.
#ifndef INPUT_OPTIONS_AIM_TEXT_H
#define INPUT_OPTIONS_AIM_TEXT_H

#include "input/shots/launch.h"
#include "scene/goal.h"

// `ball` is replaced by the name of the ball that must get there, or by NULL. The caller frees it.
bool aim_read(Slice text, Goal *goal, char **ball, Problem *problem);

// Once all the balls are known.
bool aim_find_ball(Goal *goal, const char *name, const Shot *shot, Problem *problem);

// Once all options are read. The shot's time is NAN if none was given, and may be left so for the default.
bool aim_finish(Goal *goal, const Launch *launch, Shot *shot, Problem *problem);

#endif
