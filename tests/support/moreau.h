// A second opinion on friction on several surfaces that shares nothing with the program: Moreau's implicit
// time steps, solved by Gauss-Seidel, with the plain geometry. It has no rebound, air or rolling resistance.
#ifndef SUPPORT_MOREAU_H
#define SUPPORT_MOREAU_H

#include "support/trial.h"

// The ball at the trial's time limit, among surfaces that do not turn. The error is of first order in the
// step, and most of that is taken out by Richardson's extrapolation from so many steps and twice as many.
Kinematics moreau_run(const Trial *trial, long steps);

#endif
