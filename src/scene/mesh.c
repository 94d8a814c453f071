#include "scene/mesh.h"

#include <stdlib.h>

bool primitives_fit(double total, Problem *problem) {
    return total <= PRIMITIVES_MAX ||
           REFUSE(problem, "past the limit of 20 million bars, segments and triangles in a scene");
}

bool mesh_add_vertex(Mesh *mesh, Vec3 vertex, Problem *problem) {
    if (mesh->vertices.count >= 3 * (size_t)PRIMITIVES_MAX)
        return REFUSE(problem, "past the limit of 60 million vertices, three each for 20 million triangles");
    return ARRAY_PUSH(mesh->vertices, vertex) || OUT_OF_MEMORY(problem);
}

static PolygonResult triangulate(const Mesh *mesh, const uint32_t *vertices, size_t count,
                                 Triangle *triangles) {
    Vec3 *corners = malloc(count * sizeof *corners);
    if (!corners)
        return POLYGON_NO_MEMORY;
    for (size_t i = 0; i < count; i++)
        corners[i] = mesh->vertices.items[vertices[i]];
    PolygonResult result = polygon_triangulate(corners, count, triangles);
    free(corners);
    return result;
}

bool mesh_add_face(Mesh *mesh, const uint32_t *vertices, size_t count, Problem *problem) {
    size_t total = mesh->triangles.count + count - 2;
    if (!primitives_fit((double)(mesh->primitives_before + total), problem))
        return false;
    if (!ARRAY_RESERVE(mesh->triangles, total))
        return OUT_OF_MEMORY(problem);
    Triangle *added = mesh->triangles.items + mesh->triangles.count;
    PolygonResult result = triangulate(mesh, vertices, count, added);
    if (result == POLYGON_NO_MEMORY)
        return OUT_OF_MEMORY(problem);
    if (result == POLYGON_TOO_HARD)
        return REFUSE(
            problem, "a face of %zu corners has too many notches to cut up; give it as smaller faces", count);
    for (size_t i = 0; i < count - 2; i++)
        for (int k = 0; k < 3; k++)
            added[i].corner[k] = vertices[added[i].corner[k]];
    mesh->triangles.count = total;
    mesh->tangled |= result == POLYGON_TANGLED;
    return true;
}

void mesh_free(Mesh *mesh) {
    if (!mesh)
        return;
    free(mesh->vertices.items);
    free(mesh->triangles.items);
    free(mesh->path);
    free(mesh);
}
