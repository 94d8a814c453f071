// One shot through a scene.
#ifndef SIM_RUN_H
#define SIM_RUN_H

#include "base/problem.h"
#include "scene/scene.h"
#include "sim/row.h"
#include "sim/shot.h"

// Refuses a ball that starts out of bounds or inside a surface.
bool run_check_start(const Scene *scene, const Shot *shot, Problem *problem);

// Refuses a place for the centre at which the ball would be inside a surface.
bool run_check_target(const Scene *scene, const Shot *shot, Vec3 target, Problem *problem);

// The start must have passed its check. True too if the sink ended the run.
bool run_shot(const Scene *scene, const Shot *shot, const Sink *sink, Problem *problem);

#endif
