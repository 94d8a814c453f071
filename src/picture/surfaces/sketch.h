// How each kind of surface is drawn.
#ifndef PICTURE_SURFACES_SKETCH_H
#define PICTURE_SURFACES_SKETCH_H

#include "picture/surfaces/pen.h"

typedef struct {
    Pen pen;
    Vec3 ball;     // where it starts. Of a plane, a box or a sphere, only what faces it is shaded.
    size_t detail; // the most lines for one wall or mesh
} Sketch;

void sketch_surface(Sketch *sketch, const Surface *surfaces, uint32_t index);
void sketch_bounds(Sketch *sketch, Aabb bounds);

#endif
