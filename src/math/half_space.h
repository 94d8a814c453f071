// The nearest vector that keeps within some half-spaces. On velocities this is the impact law, on
// accelerations the choice of lasting contacts, and on positions the cure for rounding.
#ifndef MATH_HALF_SPACE_H
#define MATH_HALF_SPACE_H

#include "math/vec3.h"

// normal . x >= least
typedef struct {
    Vec3 normal; // of length 1
    real least;
    real tolerance;       // a shortfall up to this is rounding
    real angle_tolerance; // the angle by which the normal is uncertain
} HalfSpace;

// point = target + the sum of push[i] x the normal of limit index[i]
typedef struct {
    Vec3 point;
    int count;
    int index[3];
    real push[3];
} Projection;

// Where the limits contradict each other, some stay unmet.
Projection half_spaces_project(Vec3 target, const HalfSpace *limits, int count);

// The nearest point on the borders of the first `count` limits, which is 3 at most; a push may then be
// negative. False if their normals are not independent.
bool half_spaces_project_on_boundaries(Vec3 target, const HalfSpace *limits, int count, Projection *nearest);

#endif
