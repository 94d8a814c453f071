// --stepped: the loop that a simple game runs, with all its faults. It uses nothing of the exact solver.
#ifndef RUN_FIXED_STEP_H
#define RUN_FIXED_STEP_H

#include "observe/timeline.h"

bool fixed_step_run(const Model *model, Timeline *timeline, Problem *problem);

#endif
