// When a ball leaves its cell, or another box.
#ifndef RUN_BALLS_CROSSING_H
#define RUN_BALLS_CROSSING_H

#include "run/balls/system.h"

// Sets the crossing and the face of a ball that is now in this state.
void crossing_find(System *system, uint32_t ball, Kinematics state);

// The time from now at which a ball leaves a box round this point. Infinite if it does not on its path.
real crossing_time_to_stray(const System *system, uint32_t ball, Vec3 centre, real reach);

#endif
