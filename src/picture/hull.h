// A hull: a few balls of one radius, whose convex hull holds a surface in any pose.
#ifndef PICTURE_HULL_H
#define PICTURE_HULL_H

#include "scene/surface.h"

enum { HULL_POINTS_MAX = 24 };

typedef struct {
    Vec3 centres[HULL_POINTS_MAX];
    int count;
    real radius;
} Hull;

// In the surface's own frame, with a 2D surface at z = 0. It is the surface's own points where those will do,
// and else the corners of its box, or of a prism in that if it is revolved.
Hull hull_of(const Surface *surface);

// In the world. A plane's hull is the feet on it of the corners of the box.
Hull hull_in_pose(const Surface *surface, Hull hull, Pose pose, Aabb box);

// It is empty along the axes on which the surface has no end: those of a period, and z for a 2D surface.
Aabb hull_box(const Hull *hull, const Surface *surface, Vec3 period);

// The same, of a surface other than a plane, as it is at this time.
Aabb hull_box_at(const Surface *surface, real time, Vec3 period);

// The Hausdorff distance of the second's centres from the first's: zero if the surface looks the same.
real hull_gap(const Hull *from, const Hull *to);

#endif
