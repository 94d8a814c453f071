// The edges of a mesh, each once, without those that lie within a flat face.
#ifndef PICTURE_SURFACES_WIREFRAME_H
#define PICTURE_SURFACES_WIREFRAME_H

#include "scene/surface.h"

typedef struct {
    Vec3 from, to;
} Wire;

typedef struct {
    ARRAY(Wire) wires;
    bool coarse; // there were too many, so vertices have been merged
} Wireframe;

// False when memory runs out. The caller frees the wires either way.
bool wireframe_build(Wireframe *frame, const Surface *mesh, size_t most);

#endif
