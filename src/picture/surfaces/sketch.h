// How each kind of surface is drawn.
#ifndef PICTURE_SURFACES_SKETCH_H
#define PICTURE_SURFACES_SKETCH_H

#include "picture/surfaces/figure.h"
#include "picture/view.h"

typedef struct {
    Outline *outline;
    const View *view;
    size_t detail; // the most lines for one wall or mesh
    const Surface *surface;
    bool out_of_memory;
} Sketch;

void sketch_surface(Sketch *sketch, const Surface *surfaces, uint32_t index);
void sketch_bounds(Sketch *sketch, Aabb bounds);

#endif
