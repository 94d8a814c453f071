// The triangles of a mesh and their edges, each once, without the edges that lie within a flat face.
#ifndef PICTURE_WIREFRAME_H
#define PICTURE_WIREFRAME_H

#include "picture/polyline.h"
#include "scene/surface.h"

typedef struct {
    Vec3 from, to;
    Vec3 off[2];   // the ways in which its first two triangles lead off it
    bool is_sharp; // a crease or a border
} Wire;

typedef struct {
    Vec3 corner[3];
} Facet;

typedef struct {
    ARRAY(Wire) wires;
    ARRAY(Facet) facets;
    bool is_coarse; // there were too many, so vertices have been merged
} Wireframe;

// Of the triangles that reach into the range, with at most so many edges.
void wireframe_build(Wireframe *frame, const Surface *mesh, Aabb range, size_t most);
void wireframe_free(Wireframe *frame);

// True unless its triangles lie on opposite sides of it, when it is seen from the direction `near`.
bool wire_is_on_silhouette(const Wire *wire, Vec3 near);

#endif
