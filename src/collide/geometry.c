#include "collide/geometry.h"

static Tiling stored_copies(const Primitive *primitive, Vec3 period) {
    return tiling_of(period, primitive_aabb(primitive), period_box(period, STORED_PERIODS));
}

// Replaces each primitive by its copies. They get indices of their own, after those of its surface.
static void repeat(Primitives *list, const Surfaces *surfaces) {
    Primitives copies = {0};
    ARRAY_EACH(const Primitive, primitive, *list) {
        const Tiling tiling = stored_copies(primitive, surfaces->period);
        for (uint32_t i = 0; i < (uint32_t)tiling_count(&tiling); i++) {
            Primitive copy = *primitive;
            primitive_place(&copy, (Pose){.shift = tiling_shift(&tiling, i)});
            copy.index += i * (uint32_t)surface_primitive_count(&surfaces->list.items[copy.surface]);
            ARRAY_PUSH(copies, copy);
        }
    }
    free(list->items);
    *list = copies;
}

static bool layer_build(Layer *layer, const Surfaces *surfaces, bool sensors, Problem *problem) {
    const Surface *list = surfaces->list.items;
    if (!movers_build(&layer->movers, surfaces, sensors, problem))
        return false;
    Primitives finite[LAYER_BVHS] = {0};
    for (uint32_t i = 0; i < surfaces->list.count; i++) {
        Primitives *part = &finite[list[i].planar ? BVH_2D : BVH_3D];
        if (list[i].sensor == sensors && !surface_has_own_frame(&list[i]))
            primitives_add(list[i].kind == SURFACE_PLANE ? &layer->planes : part, list, i);
    }
    layer->size = layer->movers.size;
    for (int i = 0; i < LAYER_BVHS; i++) {
        if (!vec3_is_zero(surfaces->period))
            repeat(&finite[i], surfaces);
        layer->bvhs[i] = bvh_build(finite[i].items, finite[i].count);
        layer->size = larger(layer->size, finite[i].count > 0 ? aabb_largest(layer->bvhs[i].box) : 0);
        free(finite[i].items);
    }
    return true;
}

static void layer_free(Layer *layer) {
    free(layer->planes.items);
    movers_free(&layer->movers);
    for (int i = 0; i < LAYER_BVHS; i++)
        free(layer->bvhs[i].cells);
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

// True if a plane turns about another axis than this periodic one. It would then differ from copy to copy.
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
            if (decompose_surface(list, i, index, &primitive)) {
                const Tiling tiling = stored_copies(&primitive, surfaces->period);
                stored += tiling_count(&tiling);
            }
        if (stored > PRIMITIVES_MAX)
            return REFUSE(
                problem,
                "with the copies of %s the scene has more than %d pieces; use longer periods, or smaller surfaces",
                surface_name(&list[i], &(NameBuffer){0}), PRIMITIVES_MAX);
    }
    return true;
}

bool geometry_build(Geometry *geometry, const Surfaces *surfaces, Problem *problem) {
    *geometry =
        (Geometry){surfaces->list.items, .surface_count = surfaces->list.count, .period = surfaces->period};
    if (!geometry_repeats(geometry))
        find_enclosure(&geometry->enclosure, surfaces);
    else if (!check_period(surfaces, problem))
        return LOCATE(problem, "--periodic");
    ARRAY_EACH(const Surface, surface, surfaces->list) {
        geometry->has_friction |= !surface->sensor && material_has_friction(&surface->material);
        geometry->has_kicks |= surface->kick > 0;
        geometry->has_breaks |= surface->breaks > 0;
        geometry->moves |= surface_moves(surface);
        geometry->moves_for_ever |= surface_moves(surface) && movement_is_endless(surface->movement);
    }
    return layer_build(&geometry->solids, surfaces, false, problem) &&
           layer_build(&geometry->sensors, surfaces, true, problem);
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
    const Bvh *solids = geometry->solids.bvhs, *sensors = geometry->sensors.bvhs;
    Aabb box = aabb_union(solids[BVH_2D].box, sensors[BVH_2D].box);
    box = (Aabb){vec3_with(box.min, 2, INFINITY), vec3_with(box.max, 2, -INFINITY)};
    box = aabb_union(box, aabb_union(solids[BVH_3D].box, sensors[BVH_3D].box));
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

// The collider.

real collider_start_margin(const Collider *collider, real size, Vec3 position) {
    return START_TOUCH * larger(vec3_largest(position), collider->shape.radius) +
           TOUCH_TOLERANCES * ROUNDING * size;
}

real side_at_start(const Primitive *primitive, const Feature *feature, const Ball *ball, Vec3 gravity,
                   Vec3 velocity) {
    if (primitive->kind == PRIMITIVE_PLANE || !feature->two_sided)
        return 1;
    const SignedDistance distance = feature_distance(feature, ball->position);
    const real pull = vec3_dot_or_zero(distance.normal, gravity),
               speed = vec3_dot_or_zero(distance.normal, vec3_madd_or_zero(ball->velocity, velocity, -1));
    if (pull != 0)
        return pull < 0 ? 1 : -1;
    if (speed != 0)
        return speed > 0 ? 1 : -1;
    return distance.curvature > 0 ? -1 : 1; // the hollow side, or the front
}

static void face_ball(Collider *collider, const Primitive *primitive, Vec3 position, real margin) {
    Feature *plane = collider_plane(collider, primitive);
    primitive_feature(primitive, 0, plane);
    plane->two_sided = false;
    if (feature_distance(plane, position).value < -margin)
        plane->axis = vec3_scale(plane->axis, -1);
}

void collider_open(Collider *collider, const Geometry *geometry, const Shot *shot, BallShape shape) {
    const Layer *solids = &geometry->solids;
    const Movers *movers = &solids->movers;
    *collider =
        (Collider){geometry,
                   shape,
                   memory_resize(NULL, solids->planes.count + movers->unbounded.count, sizeof(Feature)),
                   shot->world.material,
                   geometry->has_friction || material_has_friction(&shot->world.material),
                   shot->schedule.time,
                   .frames = geometry_has_movers(geometry) ? memory_new(1, sizeof(FrameCache)) : NULL};
    const Vec3 start = shot->ball.position;
    const real margin = collider_start_margin(collider, collider_size(collider), start);
    ARRAY_EACH(const Primitive, plane, solids->planes)
        face_ball(collider, plane, start, margin);
    for (size_t i = 0; i < movers->unbounded.count; i++) {
        const Mover *mover = &movers->list.items[movers->unbounded.items[i]];
        const Pose pose = surface_pose(mover->surface, 0);
        if (mover_is_plane(mover))
            face_ball(collider, &mover->plane, pose_point_back(&pose, start),
                      margin + ROUNDING * vec3_largest(pose.shift));
    }
}

void collider_close(Collider *collider) {
    free(collider->planes);
    free(collider->frames);
}

Vec3 collider_velocity(const Collider *collider, const Primitive *primitive, Sum time, Vec3 point) {
    if (!primitive->mover)
        return VEC3_ZERO;
    const RigidMotion motion = frame_motion(collider_frame(collider, primitive, time), 0);
    return rigid_velocity(&motion, point);
}

Vec3 collider_carry(const Collider *collider, const Primitive *primitive, Vec3 point, Sum from, Sum to) {
    if (!primitive->mover)
        return point;
    point = pose_point_back(&collider_frame(collider, primitive, from)->pose, point);
    return pose_point(&collider_frame(collider, primitive, to)->pose, point);
}
