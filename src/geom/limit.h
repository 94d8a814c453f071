// The nearest vector that keeps within some half-spaces. On velocities this is the impact law, on
// accelerations the choice of lasting contacts, and on positions the cure for rounding.
#ifndef GEOM_LIMIT_H
#define GEOM_LIMIT_H

#include "geom/vec3.h"

// normal . x >= least
typedef struct {
    Vec3 normal; // of length 1
    double least;
    double slack; // a shortfall up to this is rounding
    double blur;  // the angle by which the normal is uncertain
} Limit;

// point = target + the sum of push[i] x the normal of limit index[i]
typedef struct {
    Vec3 point;
    int count;
    int index[3];
    double push[3];
} Nearest;

// Where the limits contradict each other, some stay unmet.
Nearest limits_nearest(Vec3 target, const Limit *limits, int count);

// The nearest point on the borders of the first `count` limits, which is 3 at most; a push may then be
// negative. False if their normals are not independent.
bool limits_meet(Vec3 target, const Limit *limits, int count, Nearest *nearest);

#endif
