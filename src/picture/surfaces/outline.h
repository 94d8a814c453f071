// The surfaces as lines and polygons within a view, in bounded number.
#ifndef PICTURE_SURFACES_OUTLINE_H
#define PICTURE_SURFACES_OUTLINE_H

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

// Draws a surface, moved by `shift` to another cell of a periodic scene. The same faces are shaded in every
// pose: those that face the ball at the start.
void sketch_copy(Sketch *sketch, const Surface *surface, Pose pose, Vec3 shift);

void sketch_free(Sketch *sketch);

// With the shot's bounds, and the sides of `cell`. When there are too many surfaces, those that were
// `touched`, if any, are the last to go.
void outline_build(Outline *outline, const Geometry *geometry, const bool *touched, const Shot *shot,
                   Aabb cell, const View *view);
void outline_free(Outline *outline);

// Far before near.
void outline_sort(Outline *outline);

#endif
