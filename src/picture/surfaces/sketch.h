// How each kind of surface is drawn.
#ifndef PICTURE_SURFACES_SKETCH_H
#define PICTURE_SURFACES_SKETCH_H

#include "picture/surfaces/pen.h"
#include "picture/surfaces/polyline.h"
#include "picture/surfaces/wireframe.h"
#include "scene/period.h"

enum { SIMPLE_MESH = 200 }; // triangles: few enough to draw every edge

typedef struct {
    Pen pen;
    Vec3 ball;     // where it starts. Of a plane, a box or a sphere, only what faces it is shaded.
    size_t detail; // the most lines for one wall, curve or mesh
    const Wireframe *wireframe; // NULL, or that of the mesh, made once for all its poses
    Polyline polyline;          // of the latest curve
} Sketch;

// The same faces are shaded in every pose: those that face the ball at the start.
void sketch_surface(Sketch *sketch, const Surface *surface, Pose pose);

// The same in another cell of a periodic scene.
void sketch_copy(Sketch *sketch, const Surface *surface, Pose pose, Vec3 shift);

// The copies that may be in a region. A plane is its own.
Tiling sketch_tiling(const Surface *surface, Pose pose, Vec3 period, Aabb region);

void sketch_bounds(Sketch *sketch, Aabb bounds);

void sketch_free(Sketch *sketch);

#endif
