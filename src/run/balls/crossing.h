// When a ball leaves its cell.
#ifndef RUN_BALLS_CROSSING_H
#define RUN_BALLS_CROSSING_H

#include "run/balls/system.h"

// Sets the crossing and the face of a ball that is now in this state.
void crossing_find(System *system, uint32_t ball, Kinematics state);

#endif
