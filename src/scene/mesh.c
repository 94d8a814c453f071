#include "scene/mesh.h"

#include <stdlib.h>

enum { NAME_BYTES_MAX = 1 << 30 }; // of all the names of a mesh

bool primitives_fit(double total, Problem *problem) {
    return total <= PRIMITIVES_MAX ||
           REFUSE(problem, "past the limit of 20 million bars, segments and triangles in a scene");
}

bool mesh_add_vertex(Mesh *mesh, Vec3 vertex, Problem *problem) {
    if (mesh->vertices.count >= 3 * (size_t)PRIMITIVES_MAX)
        return REFUSE(problem, "past the limit of 60 million vertices, three each for 20 million triangles");
    ARRAY_PUSH(mesh->vertices, vertex);
    return true;
}

static PolygonResult triangulate(const Mesh *mesh, const uint32_t *vertices, size_t count,
                                 Triangle *triangles) {
    Vec3 *corners = memory_resize(NULL, count, sizeof *corners);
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
    ARRAY_RESERVE(mesh->triangles, total);
    Triangle *added = mesh->triangles.items + mesh->triangles.count;
    PolygonResult result = triangulate(mesh, vertices, count, added);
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

bool mesh_begin_new_part(Mesh *mesh, const char *name, size_t length, uint32_t *place, Problem *problem) {
    const size_t start = mesh->names.count, total = start + length + 1;
    *place = length > 0 ? (uint32_t)start : PART_UNNAMED;
    if (length > 0) {
        if (total > NAME_BYTES_MAX)
            return REFUSE(problem, "past the limit of 1 GiB for the names of a mesh's parts");
        ARRAY_RESERVE(mesh->names, total);
        memcpy(mesh->names.items + start, name, length);
        mesh->names.items[start + length] = '\0';
        mesh->names.count = total;
    }
    mesh_begin_part(mesh, *place);
    return true;
}

void mesh_begin_part(Mesh *mesh, uint32_t name) {
    const MeshPart part = {(uint32_t)mesh->triangles.count, name};
    if (mesh->parts.count > 0 && mesh->parts.items[mesh->parts.count - 1].first == part.first)
        mesh->parts.count--; // it has no faces
    ARRAY_PUSH(mesh->parts, part);
}

const char *mesh_part_name(const Mesh *mesh, uint32_t triangle) {
    size_t begun = 0; // how many parts begin at or before the triangle
    for (size_t most = mesh->parts.count; begun < most;) {
        const size_t middle = (begun + most) / 2;
        if (mesh->parts.items[middle].first <= triangle)
            begun = middle + 1;
        else
            most = middle;
    }
    const uint32_t name = begun > 0 ? mesh->parts.items[begun - 1].name : PART_UNNAMED;
    return name == PART_UNNAMED ? NULL : mesh->names.items + name;
}

void mesh_free(Mesh *mesh) {
    if (!mesh)
        return;
    free(mesh->vertices.items);
    free(mesh->triangles.items);
    free(mesh->parts.items);
    free(mesh->names.items);
    free(mesh->path);
    free(mesh);
}
