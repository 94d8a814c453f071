// The tolerances of rounding, as multiples of the epsilon of `real`. All are relative, so a scene is the same
// run in any unit. Each folder that needs more derives its own from these.
#ifndef MATH_TOLERANCE_H
#define MATH_TOLERANCE_H

#include "math/real.h"

// What one sum can leave of a zero. Dropping it makes a ball off a 45-degree bar print 0, not 2e-16.
#define RESIDUE (2 * REAL_EPSILON)

// What a few dozen roundings can leave of a zero, relative to the terms that went into it.
// Times the size of the scene it is the length tolerance: the shortest length that the solver believes.
#define ROUNDING (32 * REAL_EPSILON)

// The finest detail that a run resolves, relative to the size of the scene. At this distance from a thin
// wall, rounding cannot put a point on the wrong side of it.
#define RESOLUTION (128 * ROUNDING)

// Times closer than this, relative to the clock, are one time: a bounce's time holds the rounding
// of a position as well as its own.
#define SAME_TIME (4 * ROUNDING)

// Times and lengths past this, and scenes smaller than its inverse, have squares that a double cannot hold.
#define RANGE_MAX 1e120

// The cosine of the steepest slope that is still floor, since one box or mesh may be both floor and walls.
#define FLOOR_COSINE_MIN 0.7

#endif
