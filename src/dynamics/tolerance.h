// The tolerances of forces and of fitted motion.
#ifndef DYNAMICS_TOLERANCE_H
#define DYNAMICS_TOLERANCE_H

#include "math/tolerance.h"

// The last term of the polynomial fitted to an acceleration, relative to the forces. The terms left
// out are an order smaller again, which puts the error of one segment at rounding.
#define FIT_ERROR (2 * ROUNDING)

// How far below zero a normal force must go, relative to the forces, to stand out from FIT_ERROR.
#define FORCE_ERROR (4 * FIT_ERROR)

// A slip slower than this, relative to the speed scale, is what the errors of the fits have left of none.
// It is also how closely a fit follows the direction of a slip, which is known no better.
#define SLIP_ERROR (16 * FIT_ERROR)

// With friction on several surfaces, the forces are solved anew when a normal or a slip has turned by
// this many radians. The error is of the same order.
#define STEP_TURN 0x1p-7

// A slow slip swings to and fro in ever shorter steps. So, relative to the speed of the ball, a step allows
// a drift of STEP_DRIFT whatever the slip, and a slip slower than STEP_SLIP is taken out at once.
#define STEP_DRIFT 0x1p-12
#define STEP_SLIP 0x1p-16

// Default of --settle, relative to the greatest speed so far.
#define SETTLE_DEFAULT 1e-6

#endif
