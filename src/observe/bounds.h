// Leaving --bounds.
#ifndef OBSERVE_BOUNDS_H
#define OBSERVE_BOUNDS_H

#include "math/aabb.h"
#include "math/trajectory.h"

typedef struct {
    real s; // infinite if the path stays in
    int axis;
    real coordinate;
} BoundsExit;

// A path that goes out by no more than the margin, or by rounding, has only touched the side.
BoundsExit bounds_exit(Aabb bounds, const Trajectory *path, real margin);

#endif
