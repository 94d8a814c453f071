#include "engine/fast_planes.h"

// Round more primitives than this the enclosure is seldom hit, and the BVH rules it out for less.
enum { ENCLOSED_MAX = 64 };

static void add_plane(FastPlanes *planes, const Model *model, const Primitive *primitive, Vec3 normal) {
    const Material material = fast_material(&model->collider, primitive);
    const Vec3 across = vec3_abs(normal), keep = vec3_sub((Vec3){1, 1, 1}, across);
    *planes->end++ = (FastPlane){normal,
                                 vec3_dot(normal, primitive->flat.corner[0]) + model->shot->ball.radius,
                                 vec3_dot_or_zero(normal, model->shot->world.gravity),
                                 material,
                                 vec3_zeros(normal) == 2 && !coefficient_varies(material.restitution),
                                 keep,
                                 vec3_madd(keep, across, -material.restitution.value),
                                 primitive};
}

// A ball that starts in the enclosure never gets out.
static void add_enclosure(FastPlanes *planes, const Model *model, Vec3 position) {
    const Enclosure *enclosure = &model->collider.geometry->enclosure;
    const Bvh *bvhs = model->collider.geometry->solids.bvhs;
    const size_t others =
        bvhs[BVH_3D].primitive_count + bvhs[BVH_2D].primitive_count - enclosure->primitive_count;
    if (others > ENCLOSED_MAX || !enclosure_contains(enclosure, position, model->collider.shape.radius / 2))
        return;
    for (int i = 0; i < enclosure->side_count; i++)
        add_plane(planes, model, &enclosure->sides[i], enclosure->sides[i].flat.normal);
    planes->enclosure = enclosure->sides->surface;
    planes->are_all = others == 0;
}

void fast_planes_make(FastPlanes *planes, const Model *model, Vec3 position) {
    const Geometry *geometry = model->collider.geometry;
    const Layer *solids = &geometry->solids;
    FastPlane *items =
        memory_resize(NULL, solids->planes.count + (size_t)geometry->enclosure.side_count, sizeof *items);
    *planes = (FastPlanes){items, items, UINT32_MAX, !layer_has_bvh(solids)};
    for (size_t i = 0; i < solids->planes.count; i++)
        add_plane(planes, model, &solids->planes.items[i], model->collider.planes[i].axis);
    add_enclosure(planes, model, position);
}
