// The tolerances of forces and of fitted motion.
#ifndef DYNAMICS_TOLERANCE_H
#define DYNAMICS_TOLERANCE_H

#include "math/real.h"

// The last term of the polynomial fitted to an acceleration, relative to the forces. The terms left
// out are an order smaller again, which puts the error of one segment at rounding.
#define FIT_ERROR (2 * ROUNDING)

// How far below zero a normal force must go, relative to the forces, to stand out from FIT_ERROR.
#define FORCE_ERROR (4 * FIT_ERROR)

// A slip slower than this, relative to the speed scale, is what the errors of the fits have left of none.
// It is also how closely a fit follows the direction of a slip, which is known no better.
#define SLIP_ERROR (16 * FIT_ERROR)

// The slop of friction: a slip below this share of the speed scale is none, and a force may pass its bound by
// this share of the forces. A slip can halt and start infinitely often, or be too stiff to fit. So the slop
// grows while the segments are brief, up to SLOP_MAX, and the ball gets past that. It starts at 0, or on
// several surfaces at COUPLED_SLOP, which covers the iteration that decides between stick and slip.
#define COUPLED_SLOP BY_WIDTH(0x1p-30, 0x1p-60)
#define SLOP_MAX 0x1p-10

// Default of --settle, relative to the greatest speed so far.
#define SETTLE_DEFAULT 1e-6

#endif
