// A sphere cast against a piece of a curve. Only a ray can hit a 2D one clearly; all else that comes near is
// a doubt.
#ifndef COLLIDE_CAST_CURVE_H
#define COLLIDE_CAST_CURVE_H

#include "collide/cast/sphere_cast.h"

void cast_curve(SphereCast *cast, const Primitive *primitive);

#endif
