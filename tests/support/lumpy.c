#include "support/lumpy.h"

#include <stdlib.h>

static uint32_t vertex_at(uint32_t rings, uint32_t ring, uint32_t step) {
    return ring == 0 ? 0 : ring == rings ? 1 : 2 + (ring - 1) * 2 * rings + step % (2 * rings);
}

static bool fill(Mesh *mesh, uint32_t rings, double lump, Problem *problem) {
    bool ok =
        mesh_add_vertex(mesh, (Vec3){0, 1, 0}, problem) && mesh_add_vertex(mesh, (Vec3){0, -1, 0}, problem);
    for (uint32_t ring = 1; ring < rings; ring++)
        for (uint32_t step = 0; ok && step < 2 * rings; step++) {
            const double down = M_PI * ring / rings, round = M_PI * step / rings;
            const Vec3 direction = {sin(down) * cos(round), cos(down), sin(down) * sin(round)};
            ok = mesh_add_vertex(mesh, vec3_scale(direction, 1 + lump * sin(3 * down) * cos(5 * round)),
                                 problem);
        }
    // Those at the poles have no area, as in many real files.
    for (uint32_t ring = 0; ring < rings; ring++)
        for (uint32_t step = 0; ok && step < 2 * rings; step++) {
            const uint32_t a = vertex_at(rings, ring, step), b = vertex_at(rings, ring, step + 1);
            const uint32_t c = vertex_at(rings, ring + 1, step + 1), d = vertex_at(rings, ring + 1, step);
            ok = mesh_add_face(mesh, (uint32_t[]){a, b, c}, 3, problem) &&
                 mesh_add_face(mesh, (uint32_t[]){a, c, d}, 3, problem);
        }
    return ok;
}

bool lumpy_add(Surfaces *surfaces, uint32_t rings, double lump, Problem *problem) {
    Surface surface = surface_new(SURFACE_MESH);
    surface.mesh = memory_new(1, sizeof *surface.mesh);
    const bool ok = fill(surface.mesh, rings, lump, problem) && surfaces_add(surfaces, &surface, problem);
    surface_free(&surface);
    return ok;
}
