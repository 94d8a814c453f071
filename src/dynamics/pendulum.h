// A ball that slides on a round surface under gravity alone is a pendulum, whose Taylor series has a short
// recurrence. That is a first guess from which Picard iteration needs one round, and not six.
#ifndef DYNAMICS_PENDULUM_H
#define DYNAMICS_PENDULUM_H

#include "dynamics/initial_state.h"
#include "math/chebyshev.h"

bool is_pendulum(const InitialState *initial);

// Sets the acceleration at all but the first of the nodes that span this much time.
void pendulum_guess(const InitialState *initial, real time, Vec3 acceleration[FIT_NODES]);

#endif
