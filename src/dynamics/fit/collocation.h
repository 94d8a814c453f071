// A motion that is known at the Chebyshev nodes of a span of time, and is then fitted.
#ifndef DYNAMICS_FIT_COLLOCATION_H
#define DYNAMICS_FIT_COLLOCATION_H

#include "dynamics/regime.h"
#include "math/chebyshev.h"

typedef struct {
    Vec3 linear[FIT_NODES], angular[FIT_NODES]; // the acceleration
    Forces forces[FIT_NODES]; // none in flight; without friction, the normal forces at least
    real headroom;            // the tolerance over the error
    int samples;              // of the forces in contact; each solve adds its own
} Collocation;

// The error that the fitted acceleration may have.
real collocation_tolerance(const InitialState *initial, Regime regime, real time);

#endif
