// A motion that is known at the Chebyshev nodes of a span of time, and is then fitted.
#ifndef DYNAMICS_FIT_H
#define DYNAMICS_FIT_H

#include "dynamics/regime.h"

typedef struct {
    Vec3 linear[FIT_NODES], angular[FIT_NODES]; // the acceleration
    Forces forces[FIT_NODES]; // none in flight; without friction, the normal forces at least
    real error;               // of the acceleration, at most
    real headroom;            // the tolerance over the error
    int samples;              // of the forces in contact; each solve adds its own
} Collocation;

// False if this much time is too long to be accurate. The initial state's contacts serve as working memory.
bool collocate(Collocation *nodes, InitialState *initial, real time);

#endif
