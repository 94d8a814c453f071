// The value of --aim, and how the other options combine with it.
#ifndef INPUT_OPTIONS_AIM_TEXT_H
#define INPUT_OPTIONS_AIM_TEXT_H

#include "input/shots/launch.h"
#include "scene/goal.h"

bool aim_read(Slice text, Goal *goal, Problem *problem);

// Once all options are read. The shot's time is NAN if none was given, and may be left so for the default.
bool aim_finish(Goal *goal, const Launch *launch, Shot *shot, Problem *problem);

#endif
