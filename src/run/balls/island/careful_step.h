// A step whose error is held to a tolerance, by step doubling. Any hit ends it, and is then exact.
#ifndef RUN_BALLS_ISLAND_CAREFUL_STEP_H
#define RUN_BALLS_ISLAND_CAREFUL_STEP_H

#include "run/balls/island/planner.h"

// Charges the balls for the hits that have cut their last step short, if there were any. True once they have
// cost too much for careful steps.
bool careful_steps_are_dear(const Island *island, bool has_hit);

// It tries this step first. A contact that slips faster than `slow` is not rolling.
PlanKind careful_step_plan(Planner *planner, real longest, real step, real slow);

#endif
