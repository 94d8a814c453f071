#include "collide/geometry.h"

#include "collide/decompose.h"
#include "collide/moving/relative_path.h"

#include <stdlib.h>

static void layer_build(Layer *layer, const Surfaces *surfaces, bool sensors) {
    const Surface *list = surfaces->list.items;
    for (uint32_t i = 0; i < surfaces->list.count; i++) {
        Primitive plane;
        if (list[i].kind == SURFACE_PLANE && list[i].sensor == sensors && !surface_has_own_frame(&list[i]) &&
            decompose_surface(list, i, 0, &plane))
            ARRAY_PUSH(layer->planes, plane);
    }
    layer->size = layer->movers.size;
    for (int i = 0; i < LAYER_BVHS; i++) {
        bvh_build(&layer->bvhs[i], surfaces, sensors, i == BVH_2D);
        layer->size = larger(layer->size, aabb_largest(layer->bvhs[i].box));
    }
}

static void layer_free(Layer *layer) {
    free(layer->planes.items);
    movers_free(&layer->movers);
    for (int i = 0; i < LAYER_BVHS; i++)
        bvh_free(&layer->bvhs[i]);
}

bool layer_is_deep(const Layer *layer) {
    for (size_t i = 0; i < layer->planes.count; i++)
        if (layer->planes.items[i].flat.normal.z != 0)
            return true;
    return layer->bvhs[BVH_3D].cells || layer->movers.is_deep;
}

bool enclosure_contains(const Enclosure *enclosure, Vec3 point, real depth) {
    for (const Primitive *side = enclosure->sides; side < enclosure->sides + enclosure->side_count; side++)
        if (vec3_dot(side->flat.normal, vec3_sub(point, side->flat.corner[0])) < depth)
            return false;
    return enclosure->side_count > 0;
}

static void find_enclosure(Enclosure *enclosure, const Surfaces *surfaces) {
    const Surface *list = surfaces->list.items;
    real widest = 0;
    for (uint32_t i = 0; i < surfaces->list.count; i++) {
        if (list[i].kind != SURFACE_BOX || list[i].sensor || list[i].revolved || list[i].breaks > 0 ||
            surface_has_own_frame(&list[i]))
            continue;
        const Aabb box = aabb_between(list[i].points[0], list[i].points[1]);
        if (aabb_extent(box) <= widest)
            continue;
        Enclosure found = {list[i].planar ? 4 : 6, .primitive_count = surface_primitive_count(&list[i])};
        bool whole = true;
        for (uint32_t index = 0; whole && index < found.primitive_count; index++)
            whole = decompose_surface(list, i, index, &found.sides[list[i].planar ? index : index / 2]);
        if (whole)
            *enclosure = found, widest = aabb_extent(box);
    }
}

// Only a turn about that axis is the same in every copy.
static bool turns_off(const Surface *plane, Vec3 axis) {
    return plane->movement && coefficient_varies(plane->movement->turn) &&
           !vec3_is_zero(vec3_cross(plane->movement->axis, axis));
}

static bool check_plane_repeats(const Surface *plane, Vec3 period, Problem *problem) {
    const Pose pose = surface_pose(plane, 0);
    const Vec3 normal = pose_direction(&pose, plane->points[0]);
    for (int axis = 0; axis < 3; axis++)
        if (vec3_get(period, axis) > 0 && (vec3_get(normal, axis) != 0 || turns_off(plane, vec3_axis(axis))))
            return REFUSE(
                problem,
                "%s %s across the periodic axis %c; a plane must run along it, so give that axis a period of 0, or use a finite surface",
                surface_name(plane, &(NameBuffer){0}), vec3_get(normal, axis) != 0 ? "lies" : "turns",
                "xyz"[axis]);
    return true;
}

static bool check_period(const Surfaces *surfaces, Problem *problem) {
    const Surface *list = surfaces->list.items;
    real stored = 0;
    for (uint32_t i = 0; i < surfaces->list.count; i++) {
        if (list[i].kind == SURFACE_PLANE && !check_plane_repeats(&list[i], surfaces->period, problem))
            return false;
        Primitive primitive;
        for (uint32_t index = 0; list[i].kind != SURFACE_PLANE && index < surface_primitive_count(&list[i]);
             index++)
            if (decompose_surface(list, i, index, &primitive))
                stored += primitive_copies(&primitive, surfaces->period);
        if (stored > PRIMITIVES_MAX)
            return REFUSE(
                problem,
                "with the copies of %s the scene has more than %d pieces; use longer periods, or smaller surfaces",
                surface_name(&list[i], &(NameBuffer){0}), PRIMITIVES_MAX);
    }
    return true;
}

static void note_surface(Geometry *geometry, const Surface *surface) {
    geometry->has_friction |= !surface->sensor && material_has_friction(&surface->material);
    geometry->has_kicks |= surface->kick > 0;
    geometry->has_breaks |= surface->breaks > 0;
    geometry->moves |= surface_moves(surface);
    geometry->moves_for_ever |= surface_moves(surface) && movement_is_endless(surface->movement);
}

bool geometry_build(Geometry *geometry, const Surfaces *surfaces, Problem *problem) {
    *geometry =
        (Geometry){surfaces->list.items, .surface_count = surfaces->list.count, .period = surfaces->period};
    if (!geometry_repeats(geometry))
        find_enclosure(&geometry->enclosure, surfaces);
    else if (!check_period(surfaces, problem))
        return LOCATE(problem, "--periodic");
    for (size_t i = 0; i < surfaces->list.count; i++)
        note_surface(geometry, &geometry->surfaces[i]);
    if (!movers_build(&geometry->solids.movers, surfaces, false, problem) ||
        !movers_build(&geometry->sensors.movers, surfaces, true, problem))
        return false;
    layer_build(&geometry->solids, surfaces, false);
    layer_build(&geometry->sensors, surfaces, true);
    return true;
}

static void note_primitive(void *is_clear, const Primitive *primitive) {
    (void)primitive;
    *(bool *)is_clear = false;
}

static bool layer_is_clear(const Layer *layer, Vec3 point, real reach) {
    bool is_clear = true;
    ARRAY_EACH(const Primitive, plane, layer->planes)
        is_clear &= fabs(vec3_dot(plane->flat.normal, vec3_sub(point, plane->flat.corner[0]))) > reach;
    for (int i = 0; is_clear && i < LAYER_BVHS; i++)
        bvh_query_point(&layer->bvhs[i], point, reach, note_primitive, &is_clear);
    return is_clear;
}

bool geometry_is_clear(const Geometry *geometry, Vec3 point, real reach) {
    const Vec3 image = period_wrap(geometry->period, point);
    return layer_is_clear(&geometry->solids, image, reach) &&
           layer_is_clear(&geometry->sensors, image, reach);
}

bool geometry_movers_keep_clear(const Geometry *geometry, const Trajectory *path, Sum time, real reach) {
    return (!layer_has_movers(&geometry->solids) ||
            movers_keep_clear(&geometry->solids.movers, path, time, reach)) &&
           (!layer_has_movers(&geometry->sensors) ||
            movers_keep_clear(&geometry->sensors.movers, path, time, reach));
}

Aabb geometry_box(const Geometry *geometry) {
    Aabb box = AABB_EMPTY;
    for (int i = 0; i < 2 * LAYER_BVHS; i++) {
        const Bvh *bvh = &(i < LAYER_BVHS ? &geometry->solids : &geometry->sensors)->bvhs[i % LAYER_BVHS];
        if (!bvh->cells)
            continue;
        const Aabb before = box;
        box = aabb_union(box, bvh->box);
        if (isinf(bvh->box.max.z))
            box.min.z = before.min.z, box.max.z = before.max.z;
    }
    for (int axis = 0; axis < 3; axis++) // copies have no end, and are drawn wherever the view is
        if (vec3_get(geometry->period, axis) > 0)
            box = (Aabb){vec3_with(box.min, axis, INFINITY), vec3_with(box.max, axis, -INFINITY)};
    return box;
}

void geometry_free(Geometry *geometry) {
    layer_free(&geometry->solids);
    layer_free(&geometry->sensors);
    *geometry = (Geometry){0};
}
