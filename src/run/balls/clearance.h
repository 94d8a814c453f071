// Balls that start with no room: inside one another, or too wide for a periodic scene.
#ifndef RUN_BALLS_CLEARANCE_H
#define RUN_BALLS_CLEARANCE_H

#include "collide/geometry.h"
#include "scene/shot.h"

// The shot's own ball, which may change from shot to shot.
bool clearance_check_first(const Geometry *geometry, const Shot *shot, Problem *problem);

// All the others, among themselves.
bool clearance_check_others(const Geometry *geometry, const Shot *shot, Problem *problem);

#endif
