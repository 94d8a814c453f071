// The tolerances of aiming.
#ifndef AIM_TOLERANCE_H
#define AIM_TOLERANCE_H

#include "math/tolerance.h"

// An aimed ball that passes this close, relative to the size of the scene, has hit: far more than the
// RESOLUTION or the error of a fitted flight, and a tenth of what is promised.
#define AIM_HIT 1e-10

// How near its printed row must bring it, on the same scale. What is left of the promise is for the reader's
// own idea of the size.
#define AIM_REPLAY 2e-10

// The steps, in radians, of the finite differences that give the slope of a miss. The first suits a second
// difference. Near an edge it shrinks, down to where rounding would leave the slope only a few digits.
#define AIM_DELTA 0x1p-17
#define AIM_DELTA_MIN 0x1p-33

#endif
