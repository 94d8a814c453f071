// A motion that has no closed form, by Picard iteration on Chebyshev nodes (Clenshaw and Norton 1963): guess
// the acceleration at the nodes, integrate it, find the forces there, and repeat until nothing changes.
#ifndef DYNAMICS_FIT_PICARD_H
#define DYNAMICS_FIT_PICARD_H

#include "dynamics/fit/collocation.h"

// False if this much time is too long to be accurate. The initial state's contacts serve as working memory.
bool picard_solve(Collocation *nodes, InitialState *initial, Regime regime, real time);

#endif
