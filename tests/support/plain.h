// A second opinion that shares no geometry with the program: the plain distance to each surface as
// the user gave it, in long double, and a slow way of flying that needs nothing else.
#ifndef SUPPORT_PLAIN_H
#define SUPPORT_PLAIN_H

#include "scene/shot.h"
#include "scene/surface.h"

typedef long double Precise;

typedef struct {
    Precise x, y, z;
} Point;

Point plain_point(Vec3 v);

// From the nearest point of the surface, or of a rod's axis.
Point plain_offset(const Surface *surface, Point point);

// Negative inside a rod.
Precise plain_distance(const Surface *surface, Point point);

// +1 or -1 for the two sides of a plane, circle, ellipse, sphere or box, and 0 for other surfaces.
int plain_side(const Surface *surface, Point point);

typedef struct {
    Precise time;
    Point position, velocity;
    size_t surface;
} PlainBall;

// Flies to the next bounce in steps that are too short to reach anything, and reflects. False if there is no
// bounce before the time limit.
bool plain_bounce(PlainBall *ball, const Shot *shot, const Surfaces *surfaces);

#endif
