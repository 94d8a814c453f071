// The signed distance to a feature, as a function along a trajectory.
#ifndef COLLIDE_DISTANCE_H
#define COLLIDE_DISTANCE_H

#include "collide/feature.h"
#include "collide/profile.h"

typedef struct {
    FeatureShape shape;
    Poly poly;         // plane: the distance itself
    Trajectory offset; // round: from the centre or the axis
    real radius;       // round
    ProfilePath profile;
} DistanceCurve;

void distance_along(DistanceCurve *distance, const Feature *feature, const Trajectory *path);
real distance_at(const DistanceCurve *distance, real s);

// What is asked of a partition. All but the end matter only for a profile, which is dear to follow.
typedef struct {
    Interval interval;     // finite unless the feature is a plane; it begins at 0 unless that is a profile
    real reach, tolerance; // turns further away than the first, or smaller than the second, may be left out
} DistanceSpan;

// The intervals on which it is monotonic. For a profile the last may end early, and the rest is then asked
// for.
void distance_partition(const DistanceCurve *distance, const DistanceSpan *span, Partition *partition);

// Where the distance is `level`, on a monotonic interval that passes it.
real distance_solve(const DistanceCurve *distance, real level, Interval interval);

#endif
