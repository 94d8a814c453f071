// A motion that has no closed form, by Picard iteration on Chebyshev nodes (Clenshaw and Norton 1963): guess
// the acceleration at the nodes, integrate it, find the forces there, and repeat until nothing changes.
#ifndef DYNAMICS_PICARD_H
#define DYNAMICS_PICARD_H

#include "dynamics/regime.h"
#include "math/chebyshev.h"

// The solution at the nodes.
typedef struct {
    Vec3 linear[FIT_NODES], angular[FIT_NODES]; // the acceleration
    Forces forces[FIT_NODES]; // not set in flight, and without friction only the normal forces
    real headroom;            // the tolerance over the error
} Collocation;

// False if this much time is too long to be accurate. The initial state's contacts serve as working memory.
bool picard_solve(Collocation *nodes, InitialState *initial, Regime regime, real time);

#endif
