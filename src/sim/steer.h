// Keeping a brake against a motion that turns.
//
// The slower a slip is, the faster friction swings it round, so Picard's iteration would need ever shorter
// arcs where a slip begins or ends. Instead the brake's direction at every node is found at once by Newton's
// method, from the condition that there is no drift across it. That stays smooth where the speed is zero.
#ifndef SIM_STEER_H
#define SIM_STEER_H

#include "sim/fit.h"
#include "sim/force.h"

// One step of that method. `response` is the change of the motion that a unit force makes in the whole arc.
// False if the directions are too far off to be found.
bool steer(Vec3 directions[FIT_NODES], const Forces forces[FIT_NODES], int brake, double response);

#endif
