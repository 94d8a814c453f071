// A few balls that stand for a surface in any pose: those of its corners and round parts that reach furthest
// in 26 directions. Their convex hull falls short of a round mesh's by under a tenth of its radius.
#ifndef PICTURE_MOTION_HULL_H
#define PICTURE_MOTION_HULL_H

#include "scene/surface.h"

enum { HULL_DIRECTIONS = 26 };

typedef struct {
    Vec3 centre;
    real radius;
} HullBall;

// In the surface's own frame. A plane has none, and a 2D surface has its own at z = 0.
typedef struct {
    HullBall balls[HULL_DIRECTIONS];
    int count;
} Hull;

Hull hull_of(const Surface *surface);

Aabb hull_box(const Hull *hull, const Pose *pose);

// The Hausdorff distance of its centres in one pose from those in the other: zero if it looks the same.
real hull_gap(const Hull *hull, const Pose *from, const Pose *to);

#endif
