#include "collide/moving/mover.h"

#include "collide/decompose.h"
#include "math/angle.h"

#include <stdlib.h>

// The most copies of moving surfaces that a periodic scene may need.
enum { COPIES_MAX = 1000000 };

typedef ARRAY(Primitive) Primitives;

// A 2D box has its corners at z = 0.
static Vec3 corner_of(Aabb box, int bits) {
    const Vec3 corner = aabb_corner(box, bits);
    return isinf(corner.z) ? vec3_with(corner, 2, 0) : corner;
}

static real arm_of(Aabb box, const Movement *movement) {
    real arm = 0;
    for (int bits = 0; bits < AABB_CORNERS; bits++)
        arm = larger(arm, vec3_length(vec3_across(vec3_sub(corner_of(box, bits), movement->pivot),
                                                  vec3_unit(movement->axis))));
    return arm;
}

// Each corner keeps to its circle, and near to where the middle of the turn puts it.
static Aabb turned_box(Aabb box, const Movement *movement, Interval degrees) {
    const real spread = smaller((degrees.end - degrees.begin) / 2 * RADIANS_PER_DEGREE, 2);
    const Pose middle =
        movement_pose_with(movement, VEC3_ZERO, spread < 2 ? (degrees.begin + degrees.end) / 2 : 0);
    const Vec3 axis = middle.axis, square = vec3_times(axis, axis),
               width = {sqrt(square.y + square.z), sqrt(square.x + square.z), sqrt(square.x + square.y)};
    Aabb all = AABB_EMPTY;
    for (int bits = 0; bits < AABB_CORNERS; bits++) {
        const Vec3 corner = corner_of(box, bits), arm = vec3_across(vec3_sub(corner, middle.pivot), axis);
        const Vec3 centre = vec3_sub(corner, arm), reach = vec3_scale(width, vec3_length(arm)),
                   turned = pose_point(&middle, corner);
        all =
            aabb_union(all, (Aabb){vec3_larger(vec3_sub(centre, reach), vec3_madd(turned, reach, -spread)),
                                   vec3_smaller(vec3_add(centre, reach), vec3_madd(turned, reach, spread))});
    }
    return all;
}

static Aabb swept_box(const Surface *surface, Aabb box, Interval times) {
    const Envelope envelope = movement_envelope(surface->movement, times);
    if (!envelope.is_known || surface->kind == SURFACE_PLANE ||
        (surface->planar && movement_tilts(surface->movement)))
        return AABB_EVERYWHERE;
    box = turned_box(box, surface->movement, envelope.degrees);
    box = aabb_grown(box, START_TOUCH * aabb_largest(box));
    box =
        (Aabb){vec3_madd(vec3_add(box.min, envelope.shifts.min), vec3_abs(envelope.shifts.min), -START_TOUCH),
               vec3_madd(vec3_add(box.max, envelope.shifts.max), vec3_abs(envelope.shifts.max), START_TOUCH)};
    return surface->planar ? aabb_along_z(box) : box;
}

static bool is_bounded(const Mover *mover) {
    return aabb_largest(mover->swept) < FLOAT_RANGE &&
           (mover->surface->planar || isfinite(aabb_extent(mover->swept)));
}

static void list_primitives(Primitives *primitives, const Surfaces *surfaces, uint32_t index) {
    Primitive primitive;
    primitives->count = 0;
    for (uint32_t part = 0; part < surface_primitive_count(&surfaces->list.items[index]); part++)
        if (decompose_surface(surfaces->list.items, index, part, &primitive))
            ARRAY_PUSH(*primitives, primitive);
}

// The parts of one body are sought among so many movers before, which keeps the search linear.
enum { BODY_SEARCH = 256 };

static uint32_t body_of(const Movers *movers, const Movement *movement, Vec3 offset) {
    for (size_t i = movers->list.count; i-- > 0 && movers->list.count - i <= BODY_SEARCH;) {
        const Mover *other = &movers->list.items[i];
        if (vec3_equal(other->offset, offset) && movements_equal(other->surface->movement, movement))
            return other->plane.body;
    }
    return (uint32_t)movers->list.count + 1;
}

static void add_copy(Movers *movers, Mover mover, Primitives *primitives, Vec3 offset) {
    const uint32_t body = body_of(movers, mover.surface->movement, offset);
    for (size_t i = 0; i < primitives->count; i++)
        primitives->items[i].mover = (uint32_t)movers->list.count + 1, primitives->items[i].body = body;
    mover.offset = offset;
    mover.plane = primitives->items[0];
    mover.slot = (uint32_t)movers->unbounded.count;
    mover.swept = (Aabb){vec3_add(mover.swept.min, offset), vec3_add(mover.swept.max, offset)};
    movers->box = aabb_union(movers->box, mover.swept);
    if (!is_bounded(&mover))
        ARRAY_PUSH(movers->unbounded, (uint32_t)movers->list.count);
    if (mover.surface->kind != SURFACE_PLANE)
        bvh_build_of(&mover.bvh, primitives->items, primitives->count);
    ARRAY_PUSH(movers->list, mover);
}

// A 2D surface is endless along z. One that tilts as time goes is allowed for up to so many of its sizes
// away.
#define TILT_SIZES 4

static void measure(Movers *movers, Mover *mover, Aabb box, real duration) {
    const Surface *surface = mover->surface;
    const Movement *movement = surface->movement;
    const bool is_plane = surface->kind == SURFACE_PLANE, tilts = movement_tilts(movement);
    mover->arm = is_plane || (surface->planar && tilts) ? INFINITY : arm_of(box, movement);
    mover->swept = swept_box(surface, box, (Interval){0, INFINITY});
    mover->drifts = !is_bounded(mover);
    if (mover->drifts)
        mover->swept = swept_box(surface, box, (Interval){0, duration});
    movers->is_deep |= tilts || !coefficient_is_zero(movement->shift[2]) ||
                       (is_plane ? surface->points[0].z != 0 : !surface->planar);
    if (is_plane)
        return;
    const Aabb start = swept_box(surface, box, (Interval){0, 0});
    movers->size =
        larger(larger(movers->size, aabb_largest(box)), aabb_is_everywhere(start) ? 0 : aabb_largest(start));
    const Envelope envelope = movement_envelope(movement, (Interval){0, duration});
    const Aabb shifts = envelope.shifts;
    movers->travel = larger(
        movers->travel,
        envelope.is_known ? vec3_largest(vec3_larger(vec3_abs(shifts.min), vec3_abs(shifts.max))) : INFINITY);
    if (isinf(mover->arm) && coefficient_varies(movement->turn))
        movers->travel = larger(movers->travel, TILT_SIZES * aabb_largest(box));
}

// A plane stands for all its copies.
static bool find_copies(const Movers *movers, const Mover *mover, Vec3 period, Tiling *tiling,
                        Problem *problem) {
    const Surface *surface = mover->surface;
    *tiling = tiling_of(surface->kind == SURFACE_PLANE ? VEC3_ZERO : period, mover->swept,
                        period_box(period, STORED_PERIODS));
    if (surface->kind == SURFACE_PLANE || vec3_is_zero(period))
        return true;
    bool is_endless = false;
    for (int axis = 0; axis < (surface->planar && !aabb_is_everywhere(mover->swept) ? 2 : 3); axis++)
        is_endless |=
            vec3_get(period, axis) > 0 && isinf(vec3_get(vec3_sub(mover->swept.max, mover->swept.min), axis));
    return (!is_endless && (real)movers->list.count + tiling_count(tiling) <= (real)COPIES_MAX) ||
           REFUSE(
               problem,
               "--periodic: %s may pass through more than %d copies of the scene; keep its move= within bounds, or give a shorter --time",
               surface_name(surface, &(NameBuffer){0}), COPIES_MAX);
}

static bool add_surface(Movers *movers, const Surfaces *surfaces, uint32_t index, Primitives *primitives,
                        Problem *problem) {
    Mover mover = {.surface = &surfaces->list.items[index]};
    Tiling tiling;
    list_primitives(primitives, surfaces, index);
    measure(movers, &mover, surface_own_box(mover.surface),
            surfaces->duration > 0 ? surfaces->duration : INFINITY);
    if (!find_copies(movers, &mover, surfaces->period, &tiling, problem))
        return false;
    for (int copy = 0; primitives->count > 0 && copy < (int)tiling_count(&tiling); copy++)
        add_copy(movers, mover, primitives, tiling_shift(&tiling, copy));
    return true;
}

// The diagonal of a box is a primitive that has just that box.
static void file_swept_boxes(Movers *movers, int which, Primitives *diagonals) {
    diagonals->count = 0;
    ARRAY_EACH(const Mover, mover, movers->list) {
        const Aabb box = mover->swept;
        if (!is_bounded(mover) || mover->surface->planar != (which == BVH_2D))
            continue;
        Primitive diagonal = which == BVH_2D
                                 ? primitive_line_segment(corner_of(box, 0), corner_of(box, 7))
                                 : (Primitive){.kind = PRIMITIVE_CAPSULE, .capsule = {{box.min, box.max}, 0}};
        diagonal.mover = mover->plane.mover;
        ARRAY_PUSH(*diagonals, diagonal);
    }
    bvh_build_of(&movers->swept[which], diagonals->items, diagonals->count);
}

bool movers_build(Movers *movers, const Surfaces *surfaces, bool sensors, Problem *problem) {
    *movers = (Movers){.box = AABB_EMPTY};
    Primitives primitives = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < surfaces->list.count; i++)
        if (surfaces->list.items[i].sensor == sensors && surface_has_own_frame(&surfaces->list.items[i]))
            ok = add_surface(movers, surfaces, i, &primitives, problem);
    for (int i = 0; ok && movers->list.count > 0 && i < LAYER_BVHS; i++)
        file_swept_boxes(movers, i, &primitives);
    free(primitives.items);
    return ok;
}

void movers_free(Movers *movers) {
    for (size_t i = 0; i < movers->list.count; i++)
        bvh_free(&movers->list.items[i].bvh);
    for (int i = 0; i < LAYER_BVHS; i++)
        bvh_free(&movers->swept[i]);
    free(movers->list.items);
    free(movers->unbounded.items);
}

typedef struct {
    const Movers *movers;
    MoverVisitor visit;
    void *context;
} MoverQuery;

static void visit_owner(void *context, const Primitive *diagonal) {
    const MoverQuery *query = context;
    query->visit(query->context, movers_owner(query->movers, diagonal));
}

void movers_query_point(const Movers *movers, Vec3 point, real reach, MoverVisitor visit, void *context) {
    for (size_t i = 0; i < movers->unbounded.count; i++) {
        const Mover *mover = &movers->list.items[movers->unbounded.items[i]];
        if (aabb_contains(aabb_grown(mover->swept, reach), point))
            visit(context, mover);
    }
    for (int i = 0; i < LAYER_BVHS; i++)
        bvh_query_point(&movers->swept[i], point, reach, visit_owner, &(MoverQuery){movers, visit, context});
}

const Frame *mover_frame(const Mover *mover, Sum time, FrameCache *cache) {
    for (int i = 0; i < CACHED_FRAMES; i++)
        if (cache->keys[i].mover == mover && cache->keys[i].time.value == time.value &&
            cache->keys[i].time.dropped == time.dropped)
            return &cache->frames[i];
    const unsigned place = cache->made++ % CACHED_FRAMES;
    Frame *frame = &cache->frames[place];
    cache->keys[place].mover = mover;
    cache->keys[place].time = time;
    frame_make(frame, mover->surface->movement, time);
    frame->pose.shift = vec3_add(frame->pose.shift, mover->offset);
    frame->shift_terms += vec3_largest(mover->offset);
    return frame;
}

bool mover_fail(MoverFault fault, Problem *problem) {
    return FAIL(problem,
                fault.status == FRAME_NOT_FINITE ? "the move= or turn= of %s has no finite value or speed"
                                                 : "the move= or turn= of %s changes too fast to follow",
                surface_name(fault.mover->surface, &(NameBuffer){0}));
}
