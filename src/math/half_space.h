// The projection of a vector on an intersection of half-spaces: a quadratic program (QP) in three unknowns.
// On velocities it is the impact law, on accelerations the choice of lasting contacts, and on positions the
// correction of rounding.
#ifndef MATH_HALF_SPACE_H
#define MATH_HALF_SPACE_H

#include "math/vec3.h"

// normal . x >= offset
typedef struct {
    Vec3 normal; // of length 1
    real offset;
    real tolerance;       // a violation up to this is rounding
    real angle_tolerance; // by which the normal is uncertain
} HalfSpace;

// The other side of the same boundary.
static inline HalfSpace half_space_opposite(HalfSpace half_space) {
    half_space.normal = vec3_scale(half_space.normal, -1);
    half_space.offset = -half_space.offset;
    return half_space;
}

// point = target + the sum of multiplier[i] x the normal of half-space index[i]
typedef struct {
    Vec3 point;
    int count; // of the active half-spaces, on whose boundaries the point lies
    int index[3];
    real multiplier[3];
} Projection;

// Where the half-spaces have no point in common, some stay violated.
Projection half_spaces_project(Vec3 target, const HalfSpace *half_spaces, int count);

// The same for a target that has moved since `projection` was found. Its active set mostly still holds.
void half_spaces_reproject(Vec3 target, const HalfSpace *half_spaces, int count, Projection *projection);

// The nearest point on all the boundaries, of which there are 3 at most; a multiplier may then be negative.
// False if the normals are not independent.
bool half_spaces_project_on_boundaries(Vec3 target, const HalfSpace *half_spaces, int count,
                                       Projection *projection);

#endif
