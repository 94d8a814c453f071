// --stepped: the loop that a simple game runs, with all its faults.
#ifndef RUN_FIXED_STEP_H
#define RUN_FIXED_STEP_H

#include "base/problem.h"
#include "observe/sensor.h"

bool stepped_run(const Space *space, Sensors *sensors, Report *report, Problem *problem);

#endif
