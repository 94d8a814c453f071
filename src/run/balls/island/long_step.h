// A step of a coarse island, as long as its speeds allow. The hits that would come within it are all made at
// its start, by the law of hits between balls, and in rounds: first the pairs, then the surfaces.
#ifndef RUN_BALLS_ISLAND_LONG_STEP_H
#define RUN_BALLS_ISLAND_LONG_STEP_H

#include "run/balls/island/planner.h"

typedef struct {
    real longest, step; // the bound on the step, and the length that the last one suggests
    real motion;        // the greatest speed of a ball over the surfaces that bear the island
    real slow;          // no slower hit has a rebound
} LongStepQuery;

// Of the longest step that the speeds allow.
real long_step_share(const Island *island);

// The most sweeps that one solution gets.
int long_step_sweeps(const Island *island);

// Fails if a restitution has no value.
bool long_step_plan(Planner *planner, LongStepQuery query, PlanKind *plan, Problem *problem);

#endif
