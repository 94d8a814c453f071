// The choice of an island's next step, which gives each of its balls a path: a ride if it is in balance, else
// a careful step, or a long one if it is coarse. Balls that no longer press on each other are released.
#ifndef RUN_BALLS_ISLAND_STEP_H
#define RUN_BALLS_ISLAND_STEP_H

#include "run/balls/island/planner.h"

// For an island that has been gathered, and whose balls are halted. The island is left as the step begins.
bool step_plan(Planner *planner, PlanKind *plan, Problem *problem);

#endif
