// The driver for one ball. It calls the stepper, and feeds the timeline.
#ifndef RUN_SINGLE_BALL_H
#define RUN_SINGLE_BALL_H

#include "observe/timeline.h"

bool single_ball_run(const Model *model, Timeline *timeline, Problem *problem);

#endif
