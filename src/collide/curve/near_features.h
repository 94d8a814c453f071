// The features of a piece of a curve, each with the intervals on which a path may come within reach of it. A
// curve has no plane to clip by, and its distance is dear to follow any further.
#ifndef COLLIDE_CURVE_NEAR_FEATURES_H
#define COLLIDE_CURVE_NEAR_FEATURES_H

#include "collide/primitive.h"

typedef struct {
    const Primitive *primitive;
    const Trajectory *path;
    real radius, reach; // of the ball; and that, with a margin
    void (*visit)(void *context, const Primitive *primitive, const Feature *feature, Interval near);
    void *context;
} NearFeatureQuery;

// The interval is finite.
void near_features_visit(const NearFeatureQuery *query, Interval interval);

#endif
