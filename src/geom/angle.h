// Angles in degrees.
#ifndef GEOM_ANGLE_H
#define GEOM_ANGLE_H

#include "geom/vec3.h"

// (cos, sin, 0). Exact at multiples of 90, and the same bits with every C library.
Vec3 angle_direction(double degrees);

// Of the xy part, above -180 and up to 180.
double angle_of(Vec3 v);

// From 0 to 180.
double angle_between(Vec3 a, Vec3 b);

#endif
