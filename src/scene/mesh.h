// Triangles that share vertices: a mesh file, or a polygon cut up.
#ifndef SCENE_MESH_H
#define SCENE_MESH_H

#include "base/memory.h"
#include "base/problem.h"
#include "math/vec3.h"

#include <stdint.h>

typedef struct {
    uint32_t corner[3];
} Triangle;

// How far a polygon's corner may be off its plane, relative to its size: six typed digits pass.
#define FLATNESS 1e-5

// The vector area, doubled: along the normal, and as long as twice the area.
Vec3 polygon_area(const Vec3 *corners, size_t count);

// The most bars, segments and triangles in a scene.
#define PRIMITIVES_MAX 20000000

// A run of triangles that share a name, up to the next such run.
typedef struct {
    uint32_t first;
    uint32_t name; // its place in the mesh's names
} MeshPart;

typedef struct {
    ARRAY(Vec3) vertices;
    ARRAY(Triangle) triangles;
    ARRAY(MeshPart) parts;
    ARRAY(char) names;        // each with a terminating zero
    size_t primitives_before; // what the rest of the scene has used of PRIMITIVES_MAX
    bool tangled;             // a face crosses itself
    char *path;               // absolute; NULL for a polygon
} Mesh;

// Refuses a total past PRIMITIVES_MAX.
bool primitives_fit(double total, Problem *problem);

bool mesh_add_vertex(Mesh *mesh, Vec3 vertex, Problem *problem);

// A face of three or more vertices, by their places from 0.
bool mesh_add_face(Mesh *mesh, const uint32_t *vertices, size_t count, Problem *problem);

// Stands for the place of an empty name.
#define PART_UNNAMED UINT32_MAX

// The faces from here on have this name. Keeps a copy of it, and gives its place.
bool mesh_begin_new_part(Mesh *mesh, const char *name, size_t length, uint32_t *place, Problem *problem);

// The faces from here on have the name at that place.
void mesh_begin_part(Mesh *mesh, uint32_t name);

// The name of the part that holds a triangle, counted from 0; NULL if it has none.
const char *mesh_part_name(const Mesh *mesh, uint32_t triangle);

// Frees the mesh itself too. NULL is fine.
void mesh_free(Mesh *mesh);

#endif
