// Keeping a resistance against a motion that turns.
//
// The slower a slip is, the faster friction turns it, so Picard iteration would need ever shorter segments
// where a slip begins or ends. Instead the direction at every node is found at once by Newton's method, from
// the condition that there is no drift across it. That stays smooth where the speed is zero.
#ifndef DYNAMICS_FIT_SLIP_DIRECTION_H
#define DYNAMICS_FIT_SLIP_DIRECTION_H

#include "dynamics/force.h"
#include "math/chebyshev.h"

// One step of that method. `response` is the change of the motion that a unit force makes in the whole
// segment. False if the directions are too far off to be found.
bool slip_directions_improve(Vec3 directions[FIT_NODES], const Forces forces[FIT_NODES], int resistance,
                             real response);

#endif
