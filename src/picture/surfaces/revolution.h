// How the round surfaces are drawn: arcs, circles, spheres, rods and surfaces of revolution.
#ifndef PICTURE_SURFACES_REVOLUTION_H
#define PICTURE_SURFACES_REVOLUTION_H

#include "picture/surfaces/pen.h"
#include "picture/surfaces/polyline.h"

// In the xy plane, and all along z. The angles are in degrees.
void round_arc(Pen *pen, Vec3 centre, real radius, real from, real degrees);

// A sphere if the ends are one. One that holds the ball is seen from within.
void round_capsule(Pen *pen, Vec3 bottom, Vec3 top, real radius, Vec3 ball);

// The pen's surface, with at most `detail` facets. The polyline is to work in.
void revolution_draw(Pen *pen, Polyline *profile, size_t detail);

#endif
