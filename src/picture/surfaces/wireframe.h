// The triangles of a mesh and their edges, each once, without the edges that lie within a flat face.
#ifndef PICTURE_SURFACES_WIREFRAME_H
#define PICTURE_SURFACES_WIREFRAME_H

#include "picture/view.h"

typedef struct {
    Vec3 from, to;
    bool outline; // a crease, a border, or where the mesh turns away from the viewer
} Wire;

typedef struct {
    Vec3 corner[3];
} Facet;

typedef struct {
    ARRAY(Wire) wires;
    ARRAY(Facet) facets;
    bool coarse; // there were too many, so vertices have been merged
} Wireframe;

// Of the triangles that reach into the view, with at most so many edges.
void wireframe_build(Wireframe *frame, const Surface *mesh, const View *view, size_t most);
void wireframe_free(Wireframe *frame);

#endif
