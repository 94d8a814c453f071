// Triangles that share vertices: a mesh file, or a polygon cut up.
#ifndef SCENE_MESH_H
#define SCENE_MESH_H

#include "base/array.h"
#include "base/problem.h"
#include "scene/polygon.h"

// The most bars, segments and triangles in a scene.
#define PRIMITIVES_MAX 20000000

typedef struct {
    ARRAY(Vec3) vertices;
    ARRAY(Triangle) triangles;
    size_t primitives_before; // what the rest of the scene has used of PRIMITIVES_MAX
    bool tangled;             // a face crosses itself
    char *path;               // absolute; NULL for a polygon
} Mesh;

// Refuses a total past PRIMITIVES_MAX.
bool primitives_fit(double total, Problem *problem);

bool mesh_add_vertex(Mesh *mesh, Vec3 vertex, Problem *problem);

// A face of three or more vertices, by their places from 0.
bool mesh_add_face(Mesh *mesh, const uint32_t *vertices, size_t count, Problem *problem);

// Frees the mesh itself too. NULL is fine.
void mesh_free(Mesh *mesh);

#endif
