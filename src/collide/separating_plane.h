// A cheap proof that a primitive is out of reach, before its features are made. In a fine mesh the boxes of
// hundreds of slivers can overlap the ball, and all but two or three are ruled out so.
#ifndef COLLIDE_SEPARATING_PLANE_H
#define COLLIDE_SEPARATING_PLANE_H

#include "collide/primitive.h"

// The whole primitive lies on or behind it.
typedef struct {
    Vec3 origin;
    Vec3 normal; // zero if there is none, so that every point lies on it
} SeparatingPlane;

// The one that faces this point, from about the nearest part of the primitive or, for an arc, of its circle.
SeparatingPlane separating_plane(const Primitive *primitive, Vec3 point);

#endif
