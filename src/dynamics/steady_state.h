// Telling when a motion has become steady: at a terminal velocity, or at rest in a hollow.
#ifndef DYNAMICS_STEADY_STATE_H
#define DYNAMICS_STEADY_STATE_H

#include "dynamics/initial_state.h"

// The least that can be told from none.
real least_airspeed(const InitialState *initial);

// The initial acceleration, or zero where that is only rounding. If the air has all but removed a component
// of the velocity, this zeroes that too, since it would carry the ball into a far wall in the end.
Twist significant_acceleration(InitialState *initial);

#endif
