// The height above a feature, as a function along an arc.
#ifndef COLLIDE_DISTANCE_H
#define COLLIDE_DISTANCE_H

#include "collide/feature.h"
#include "math/trajectory.h"

typedef struct {
    bool flat;
    Poly poly;         // flat: the height itself
    Trajectory offset; // round: from the centre or the axis
    real radius;       // round
} DistanceCurve;

void distance_along(DistanceCurve *height, const Feature *feature, const Trajectory *trajectory);
real distance_at(const DistanceCurve *height, real s);

// The stretches up to `end` on which it is monotonic. The end must be finite if the feature is round.
void distance_partition(const DistanceCurve *height, real end, Partition *partition);

// Where the height is `level`, on a monotonic span that passes it.
real distance_solve(const DistanceCurve *height, real level, Interval interval);

#endif
