// A sphere cast against the round parts of a primitive.
#ifndef COLLIDE_CAST_ROUND_H
#define COLLIDE_CAST_ROUND_H

#include "collide/cast/sphere_cast.h"

// A circle, an arc or a sphere; or with a radius of 0, the end of a 2D primitive.
void cast_round(SphereCast *cast, const Primitive *primitive, Vec3 centre, real radius);

// An edge or a rod in 3D, which is never more than a doubt.
void cast_near_edge(SphereCast *cast, Vec3 from, Vec3 to, real reach);

#endif
