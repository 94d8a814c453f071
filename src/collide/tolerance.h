// The tolerances of collision detection.
#ifndef COLLIDE_TOLERANCE_H
#define COLLIDE_TOLERANCE_H

#include "math/real.h"
#include "scene/tolerance.h"

// Lengths, as multiples of the length tolerance.
#define TOUCH_TOLERANCES 2 // a gap this small is a touch: the errors of both the arrival and the gap
#define AXIS_TOLERANCES 4  // a ball this near the axis of a revolved surface touches it all round, if at all
#define HOP_TOLERANCES 8   // a lower hop cannot be told from touching, so searches also reach this far
#define CORRECTION_TOLERANCES 32  // the largest correction of a position: far short of crossing a thin wall
#define PENETRATION_TOLERANCES 64 // half the RESOLUTION: the solver has failed if the ball is deeper in
#define FILLED_TOLERANCES 256     // a shell with less room than this round the ball gives no usable normal

// A position is corrected to within this share of the length tolerance, so that it then tests as touching.
#define CORRECTION_ACCURACY 0.25

// A reversal of a distance by less than this share of the length tolerance is rounding.
#define TURN_SHARE 0.25

// The widest angle, in radians, by which a normal counts as uncertain, however small its feature.
#define ANGLE_TOLERANCE_MAX (REAL_SQRT_EPSILON / 16)

// The largest margin that a finite surface gets, relative to the size of the scene: a ball that touches it
// has no coordinate over twice that size.
#define MARGIN_MAX (2 * START_TOUCH)

// The same, relative to the length of a 2D primitive.
#define MARGIN_SHARE_MAX 0x1p-4

// How many times the size of the scene a trajectory's terms may be before their rounding exceeds the length
// tolerance.
#define FAR_AWAY (ROUNDING / REAL_EPSILON)

// A sphere cast is clear if nothing else is this near, relative to the coordinates. The cast of a point must
// be clear of all that its proxy might touch.
#define CAST_MARGIN (RESOLUTION / 2)
#define POINT_CAST_MARGIN (64 * RESOLUTION)

// A hit or a rebound at a smaller angle, in radians, is grazing. It is far above any angle tolerance.
#define GRAZING_ANGLE 0x1p-19

// A size between 1 / FLOAT_RANGE and FLOAT_RANGE is well within a float, even when divided by ROUNDING.
#define FLOAT_RANGE 1e20

#endif
