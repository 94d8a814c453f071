// The signed distance to a feature, as a function along a trajectory.
#ifndef COLLIDE_DISTANCE_H
#define COLLIDE_DISTANCE_H

#include "collide/feature.h"
#include "math/trajectory.h"

typedef struct {
    bool flat;
    Poly poly;         // flat: the distance itself
    Trajectory offset; // round: from the centre or the axis
    real radius;       // round
} DistanceCurve;

void distance_along(DistanceCurve *distance, const Feature *feature, const Trajectory *path);
real distance_at(const DistanceCurve *distance, real s);

// The intervals up to `end` on which it is monotonic. The end must be finite if the feature is round.
void distance_partition(const DistanceCurve *distance, real end, Partition *partition);

// Where the distance is `level`, on a monotonic interval that passes it.
real distance_solve(const DistanceCurve *distance, real level, Interval interval);

#endif
