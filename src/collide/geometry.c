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

static bool layer_build(Layer *layer, const Layer *shared, const Surfaces *surfaces,
                        const SurfaceIndices *part, bool sensors, Problem *problem) {
    const Surface *list = surfaces->list.items;
    if (!movers_build(&layer->movers, &shared->movers, surfaces, part, sensors, problem))
        return false;
    Primitives finite[BVH_KINDS] = {0};
    ARRAY_APPEND(layer->planes, shared->planes);
    ARRAY_EACH(const uint32_t, i, *part) {
        Primitives *kind = &finite[list[*i].planar ? BVH_2D : BVH_3D];
        if (list[*i].sensor == sensors && !surface_has_own_frame(&list[*i]))
            primitives_add(list[*i].kind == SURFACE_PLANE ? &layer->planes : kind, list, *i);
    }
    layer->size = larger(layer->movers.size, shared->size);
    layer->bvh_count = layer_has_bvh(shared) ? LAYER_BVHS : BVH_KINDS;
    for (int i = 0; i < BVH_KINDS; i++) {
        if (!vec3_is_zero(surfaces->period))
            repeat(&finite[i], surfaces);
        layer->bvhs[i] = bvh_build(finite[i].items, finite[i].count);
        layer->bvhs[BVH_KINDS + i] = shared->bvhs[i];
        layer->primitive_counts[i] = finite[i].count + shared->primitive_counts[i];
        layer->size = larger(layer->size, finite[i].count > 0 ? aabb_largest(layer->bvhs[i].box) : 0);
        free(finite[i].items);
    }
    return true;
}

static void layer_free(Layer *layer) {
    free(layer->planes.items);
    movers_free(&layer->movers);
    for (int i = 0; i < BVH_KINDS; i++)
        free(layer->bvhs[i].cells);
}

bool layer_is_deep(const Layer *layer) {
    for (size_t i = 0; i < layer->planes.count; i++)
        if (layer->planes.items[i].flat.normal.z != 0)
            return true;
    return layer->primitive_counts[BVH_3D] > 0 || layer->movers.is_deep;
}

bool enclosure_contains(const Enclosure *enclosure, Vec3 point, real depth) {
    for (const Primitive *side = enclosure->sides; side < enclosure->sides + enclosure->side_count; side++)
        if (vec3_dot(side->flat.normal, vec3_sub(point, side->flat.corner[0])) < depth)
            return false;
    return enclosure->side_count > 0;
}

// Takes the surface as the enclosure, if it can be one and is wider.
static void widen_enclosure(Enclosure *enclosure, const Surface *list, uint32_t i) {
    if (list[i].kind != SURFACE_BOX || list[i].sensor || list[i].revolved || list[i].breaks > 0 ||
        surface_has_own_frame(&list[i]))
        return;
    Enclosure found = {list[i].planar ? 4 : 6, .primitive_count = surface_primitive_count(&list[i]),
                       aabb_extent(aabb_between(list[i].points[0], list[i].points[1]))};
    bool fits = found.extent > enclosure->extent;
    for (uint32_t index = 0; fits && index < found.primitive_count; index++)
        fits = decompose_surface(list, i, index, &found.sides[list[i].planar ? index : index / 2]);
    if (fits)
        *enclosure = found;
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

static bool check_period(const Surfaces *surfaces, const SurfaceIndices *part, Problem *problem) {
    const Surface *list = surfaces->list.items;
    real stored = 0;
    ARRAY_EACH(const uint32_t, place, *part) {
        const uint32_t i = *place;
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

bool geometry_extend(Geometry *geometry, const Geometry *shared, const Surfaces *surfaces,
                     const SurfaceIndices *part, Problem *problem) {
    const Layer none = {.bvhs = {{.box = AABB_EMPTY}, {.box = AABB_EMPTY}}, .movers.box = AABB_EMPTY};
    *geometry = shared ? *shared : (Geometry){.period = surfaces->period};
    geometry->surfaces = surfaces->list.items;
    geometry->surface_count = surfaces->list.count;
    geometry->solids = geometry->sensors = (Layer){0};
    if (geometry_repeats(geometry) && !check_period(surfaces, part, problem))
        return LOCATE(problem, "--periodic");
    ARRAY_EACH(const uint32_t, i, *part) {
        const Surface *surface = &geometry->surfaces[*i];
        if (!geometry_repeats(geometry))
            widen_enclosure(&geometry->enclosure, geometry->surfaces, *i);
        geometry->has_friction |= !surface->sensor && material_has_friction(&surface->material);
        geometry->has_kicks |= surface->kick > 0;
        geometry->has_breaks |= surface->breaks > 0;
        geometry->moves |= surface_moves(surface);
        geometry->moves_for_ever |= surface_moves(surface) && movement_is_endless(surface->movement);
    }
    return layer_build(&geometry->solids, shared ? &shared->solids : &none, surfaces, part, false, problem) &&
           layer_build(&geometry->sensors, shared ? &shared->sensors : &none, surfaces, part, true, problem);
}

bool geometry_build(Geometry *geometry, const Surfaces *surfaces, Problem *problem) {
    SurfaceIndices all = {0};
    for (uint32_t i = 0; i < surfaces->list.count; i++)
        ARRAY_PUSH(all, i);
    const bool ok = geometry_extend(geometry, NULL, surfaces, &all, problem);
    free(all.items);
    return ok;
}

static void note_primitive(void *is_clear, const Primitive *primitive) {
    (void)primitive;
    *(bool *)is_clear = false;
}

static bool layer_is_clear(const Layer *layer, Vec3 point, real reach) {
    bool is_clear = true;
    ARRAY_EACH(const Primitive, plane, layer->planes)
        is_clear &= fabs(vec3_dot(plane->flat.normal, vec3_sub(point, plane->flat.corner[0]))) > reach;
    for (int i = 0; is_clear && i < layer->bvh_count; i++)
        bvh_query_point(&layer->bvhs[i], point, reach, note_primitive, &is_clear);
    return is_clear;
}

bool geometry_is_clear(const Geometry *geometry, Vec3 point, real reach) {
    const Vec3 image = period_wrap(geometry->period, point);
    return layer_is_clear(&geometry->solids, image, reach) &&
           layer_is_clear(&geometry->sensors, image, reach);
}

Aabb geometry_box(const Geometry *geometry) {
    Aabb box = AABB_EMPTY;
    for (int i = 0; i < LAYER_BVHS; i++) {
        const Aabb both = aabb_union(geometry->solids.bvhs[i].box, geometry->sensors.bvhs[i].box);
        box = aabb_union(box, i % BVH_KINDS == BVH_3D ? both
                                                      : (Aabb){vec3_with(both.min, 2, INFINITY),
                                                               vec3_with(both.max, 2, -INFINITY)});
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

// A cheap proof that a moving surface keeps clear of a path. The surface is held still in the middle of its
// envelope, and the ball's reach grows by as much as the surface can stray from there.

// A turn moves no point further than the diameter of its circle.
#define CHORD_MAX 2

static real approach_plane(const Mover *mover, const Trajectory *relative, real reach) {
    Poly gap;
    trajectory_above_plane(relative, mover->plane.flat.corner[0], mover->plane.flat.normal, &gap);
    const real side = copysign(1, gap.c[0]);
    for (int k = 0; k <= gap.degree; k++)
        gap.c[k] *= side;
    gap.c[0] -= reach;
    return gap.c[0] > 0 ? poly_first_dip(&gap, 0, relative->end).begin : 0;
}

// The part of a path on an interval, with an s that starts at 0.
static void cut_out(Trajectory *part, const Trajectory *path, Interval interval) {
    trajectory_copy(part, path);
    if (interval.begin > 0)
        trajectory_start_at(part, interval.begin);
    part->end = interval.end - interval.begin;
}

// The first s of a finite interval at which the mover may be within reach; infinite if there is none. `time`
// is that of the start of the path.
static real mover_approach(const Mover *mover, const Trajectory *path, Sum time, Interval interval,
                           real reach) {
    const Movement *movement = mover->surface->movement;
    const Envelope envelope = movement_envelope(movement, (Interval){time.value + interval.begin * path->unit,
                                                                     time.value + interval.end * path->unit});
    const Vec3 centre = aabb_centre(envelope.shifts);
    const real degrees = (envelope.degrees.begin + envelope.degrees.end) / 2;
    if (!envelope.is_known ||
        !(vec3_length(centre) + aabb_extent(envelope.shifts) + fabs(degrees) < RANGE_MAX))
        return interval.begin;
    const Pose middle = movement_pose_with(movement, vec3_add(centre, mover->offset), degrees);
    Trajectory relative;
    cut_out(&relative, path, interval);
    reach += FILLED_TOLERANCES * ROUNDING * (vec3_largest(middle.shift) + vec3_largest(relative.c[0]));
    trajectory_move_back(&relative, &middle);
    const Vec3 shift = vec3_sub(envelope.shifts.max, centre);
    real turn = 0;
    if (envelope.degrees.end > envelope.degrees.begin) {
        const real arm = vec3_length(vec3_across(vec3_sub(relative.c[0], middle.pivot), middle.axis)) +
                         vec3_length(trajectory_displacement_bound(&relative, relative.end)) +
                         vec3_length(shift) + reach;
        turn = smaller((envelope.degrees.end - degrees) * RADIANS_PER_DEGREE, CHORD_MAX) *
               smaller(arm, mover->arm);
    }
    if (!mover_is_plane(mover))
        return interval.begin + bvh_approach(&mover->bvh, &relative, reach + vec3_length(shift) + turn);
    const Vec3 normal = mover->plane.flat.normal; // along which alone a plane can stray
    reach = reach + vec3_dot_terms(pose_direction(&middle, normal), shift) +
            turn * vec3_length(vec3_cross(normal, middle.axis));
    return interval.begin + approach_plane(mover, &relative, reach);
}

typedef struct {
    const Trajectory *path;
    Sum time;
    real reach;
    bool is_clear;
} Clearing;

static void note_if_near(void *context, const Mover *mover) {
    Clearing *clearing = context;
    clearing->is_clear =
        clearing->is_clear && isinf(mover_approach(mover, clearing->path, clearing->time,
                                                   (Interval){0, clearing->path->end}, clearing->reach));
}

bool geometry_movers_keep_clear(const Geometry *geometry, const Trajectory *path, Sum time, real reach) {
    const Movers *const movers[] = {&geometry->solids.movers, &geometry->sensors.movers};
    const real around = reach + vec3_largest(trajectory_displacement_bound(path, path->end));
    Clearing clearing = {path, time, reach, true};
    for (int i = 0; i < 2; i++)
        if (aabb_contains(aabb_grown(movers[i]->box, around), path->c[0]))
            movers_query_point(movers[i], path->c[0], around, note_if_near, &clearing);
    return clearing.is_clear;
}

// The walk along a path. Where the frames begin depends on the path and the mover alone. The end of the
// search only cuts them off, so that a longer time limit does not change a run's rounding.

// The first window that is ruled out at once is so many frames long, and the factor itself grows by as much.
#define WINDOW_GROWTH 8

// With no time limit, what has not happened by this time never does.
#define HORIZON 1e50

typedef struct {
    const Collider *collider;
    const Movers *movers;
    const RelativeQuery *query;
    real until;
    RelativeEnd end;
} Walk;

// The first s from which the mover may be near, sought in ever longer windows. Infinite if there is none.
static real skip_ahead(const Walk *walk, const Mover *mover, Interval left, real window) {
    const RelativeQuery *query = walk->query;
    for (real growth = WINDOW_GROWTH; left.begin <= walk->until && left.begin * query->path->unit < HORIZON;
         growth *= WINDOW_GROWTH) {
        window *= growth;
        const Interval part = {left.begin, smaller(left.begin + window, left.end)};
        const real near = mover_approach(mover, query->path, query->time, part, query->reach);
        if (isfinite(near) || part.end == left.end)
            return near;
        left.begin = part.end;
    }
    return INFINITY;
}

// Visits the path in a frame that starts with the interval. Returns how much of the interval that covers.
static real visit_frame(Walk *walk, const Mover *mover, const Frame *frame, Interval interval) {
    const RelativeQuery *query = walk->query;
    const bool is_plane = mover_is_plane(mover);
    Trajectory rest;
    RelativePath relative;
    cut_out(&rest, query->path, interval);
    frame_carry(frame, &rest, &relative.path);
    relative.mover = mover;
    relative.shapes = (Shapes){&mover->plane, is_plane, &mover->bvh, !is_plane};
    relative.frame = *frame;
    relative.begin = interval.begin;
    relative.pace = relative.path.unit / query->path->unit;
    relative.terms = frame_terms(frame, trajectory_position(query->path, interval.begin));
    walk->end.frame_count++;
    if (frame->end < walk->end.shortest)
        walk->end.shortest = frame->end, walk->end.fastest = mover;
    if (query->visit)
        walk->until = smaller(walk->until, query->visit(query->context, &relative));
    return relative.path.end * relative.pace;
}

static void give_up(Walk *walk, real s, MoverFault fault) {
    walk->until = walk->end.s = s;
    walk->end.fault = fault;
}

static real follow_mover(Walk *walk, const Mover *mover, Interval interval) {
    const RelativeQuery *query = walk->query;
    real s = interval.begin;
    if (collider_is_gone(walk->collider, &mover->plane))
        return walk->until;
    if (isfinite(interval.end))
        s = mover_approach(mover, query->path, query->time, interval, query->reach);
    for (int frames = 0; s <= smaller(interval.end, walk->until) && isfinite(s); frames++) {
        if (frames == query->frames_max && frames > 0) {
            give_up(walk, s, (MoverFault){0});
            break;
        }
        const Sum time = s > 0 ? sum_plus(query->time, s * query->path->unit) : query->time;
        const Frame *frame = mover_frame(mover, time, walk->collider->frames);
        if (frame->status != FRAME_HOLDS) {
            give_up(walk, s, (MoverFault){mover, frame->status});
            break;
        }
        const real length = visit_frame(walk, mover, frame, (Interval){s, interval.end});
        if (!(s + length < smaller(interval.end, walk->until) * (1 - RESIDUE)))
            break;
        // A frame that ends at a corner may be shorter than the rounding of s.
        s = larger(s + length, s * (1 + RESIDUE));
        s = skip_ahead(walk, mover, (Interval){s, interval.end}, larger(length, ROUNDING * s));
    }
    return walk->until;
}

static bool runs_along_z(const Trajectory *path) {
    for (int k = 1; k <= path->degree; k++)
        if (path->c[k].x != 0 || path->c[k].y != 0)
            return false;
    return true;
}

static real follow_diagonal(void *context, const Primitive *diagonal, Interval interval,
                            const ThickLine *line) {
    (void)line;
    Walk *walk = context;
    const Trajectory *path = walk->query->path;
    const Mover *mover = movers_owner(walk->movers, diagonal);
    // A path that does not move along the axes of the box is near it for good.
    if (mover->drifts || path->degree == 0 || (primitive_is_planar(diagonal) && runs_along_z(path)))
        return follow_mover(walk, mover, (Interval){0, path->end});
    const BvhIntervals near = aabb_intervals(mover->swept, path, walk->query->reach);
    for (int i = 0; i < near.count; i++)
        if (near.interval[i].begin < interval.end && interval.begin < near.interval[i].end &&
            near.interval[i].begin <= walk->until)
            follow_mover(walk, mover, near.interval[i]);
    return walk->until;
}

RelativeEnd collider_walk(const Collider *collider, const Layer *layer, const RelativeQuery *query) {
    const Movers *movers = &layer->movers;
    Walk walk = {collider, movers, query, query->until, {INFINITY, .shortest = INFINITY}};
    if (query->visit) {
        RelativePath fixed; // not zeroed, since its frame is large and unused
        trajectory_copy(&fixed.path, query->path);
        fixed.mover = NULL;
        fixed.shapes =
            (Shapes){layer->planes.items, layer->planes.count, layer->bvhs, (size_t)layer->bvh_count};
        fixed.begin = fixed.terms = 0;
        fixed.pace = 1;
        walk.until = smaller(walk.until, query->visit(query->context, &fixed));
    }
    if (!layer_has_movers(layer))
        return walk.end;
    const real time_left = larger(collider->time_limit * (1 + 2 * SAME_TIME) - query->time.value, 0);
    walk.until = smaller(walk.until, time_left / query->path->unit);
    for (const Bvh *bvh = movers->swept; bvh < movers->swept + BVH_KINDS; bvh++) {
        const BvhIntervals near = bvh_intervals(bvh, query->path, query->reach);
        for (int i = 0; i < near.count && near.interval[i].begin <= walk.until; i++)
            bvh_query_trajectory(bvh, query->path, near.interval[i], query->reach, follow_diagonal, &walk);
    }
    for (size_t i = 0; i < movers->unbounded.count; i++)
        follow_mover(&walk, &movers->list.items[movers->unbounded.items[i]], (Interval){0, query->path->end});
    return walk.end;
}
