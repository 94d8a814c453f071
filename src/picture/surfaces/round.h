// How the round surfaces are drawn: arcs, circles, spheres and rods.
#ifndef PICTURE_SURFACES_ROUND_H
#define PICTURE_SURFACES_ROUND_H

#include "picture/surfaces/pen.h"

// In the xy plane, and all along z. The angles are in degrees.
void round_arc(Pen *pen, Vec3 centre, real radius, real from, real degrees);

// A sphere if the ends are one. One that holds the ball is seen from within.
void round_capsule(Pen *pen, Vec3 bottom, Vec3 top, real radius, Vec3 ball);

#endif
