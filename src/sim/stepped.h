// --stepped: the loop that a simple game runs, with all its faults.
#ifndef SIM_STEPPED_H
#define SIM_STEPPED_H

#include "base/problem.h"
#include "sim/sensor.h"

bool stepped_run(const Space *space, Sensors *sensors, Report *report, Problem *problem);

#endif
