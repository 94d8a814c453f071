// Angles in degrees.
#ifndef MATH_ANGLE_H
#define MATH_ANGLE_H

#include "math/vec3.h"

#define RADIANS_PER_DEGREE REAL(0.0174532925199432957692369076848861271344)

// (cos, sin, 0). Exact at multiples of 90, and the same bits with every C library.
Vec3 angle_direction(real degrees);

// The angle from +x to the vector's xy part: above -180, and up to 180.
real angle_of(Vec3 v);

// From 0 to 180.
real angle_between(Vec3 a, Vec3 b);

#endif
