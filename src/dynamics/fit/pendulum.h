// A ball that slides on a round surface under gravity alone is a pendulum. Its Taylor series has a short
// recurrence, which gives in a tenth of the work what Picard iteration would.
#ifndef DYNAMICS_FIT_PENDULUM_H
#define DYNAMICS_FIT_PENDULUM_H

#include "dynamics/fit/collocation.h"

bool is_pendulum(const InitialState *initial);

// False if this much time is too long to be accurate.
bool pendulum_solve(Collocation *nodes, const InitialState *initial, real time);

#endif
