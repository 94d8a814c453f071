// --random-bars: bars scattered over the bounds, the same for a seed on every machine.
#ifndef SCENE_RANDOM_BARS_H
#define SCENE_RANDOM_BARS_H

#include "math/aabb.h"
#include "scene/surface.h"

// Where bars may have their centres, and the ball that they must keep clear of.
typedef struct {
    Aabb bounds;
    Vec3 ball;
    real radius;
} BarField;

// Replaces each SURFACE_RANDOM_BARS by its bars, in its place in the list.
bool random_bars_scatter(Surfaces *surfaces, const BarField *field, Problem *problem);

#endif
