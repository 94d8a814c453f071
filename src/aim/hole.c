#include "aim/hole.h"

#include "collide/primitive.h"
#include "math/vec3.h"

#include <stdlib.h>

// The rays are about 0.1 degrees apart in a plane and 3 in space, much as the launches of a search.
enum { RAYS = 4096 };

#define GOLDEN_ANGLE 137.50776405

// A surface that moves is looked at so many times, up to the deadline or else for the usual length of a run.
enum { POSES = 4096, USUAL_TIME = 10 };

// Of the scene: more than counts as touching. A point on the floor is in a box that stands on it, and a start
// on an arena's wall is in the arena.
#define NUDGE 1e-8

// Where a point is as the surface was given, and by which of its periodic copies.
typedef struct {
    Vec3 point, copy;
} LocalPoint;

static LocalPoint local_point(const Aim *aim, const Surface *surface, Vec3 middle, Vec3 point, real time) {
    const Pose pose = surface_pose(surface, time);
    const Vec3 copy = period_shift(aim->geometry->period, vec3_sub(point, pose_point(&pose, middle)));
    const Vec3 lifted = vec3_madd(vec3_sub(point, copy), aim->floor.normal, NUDGE * aim->size);
    return (LocalPoint){pose_point_back(&pose, lifted), copy};
}

static bool count_crossing(void *count, const Row *row) {
    *(uint64_t *)count += row->event == EVENT_CROSS;
    return true;
}

// Every ray from inside a closed surface crosses it an odd number of times, and some ray from any other point
// does not. This holds for every kind, and for a mesh whatever its winding and its seams.
static bool rays_cross_oddly(const Geometry *alone, Vec3 point) {
    Shot ray = {.ball = {point, .inertia = INFINITY, .mass = 1},
                .world = {.bounds = AABB_EVERYWHERE},
                .schedule = {.time = INFINITY, .dt = 1, .settle = NAN}};
    for (int i = 1; i <= RAYS; i++) {
        const real z = alone->surfaces->planar ? 0 : 1 - (2 * (real)i - 1) / (real)RAYS;
        ray.ball.velocity =
            vec3_with(vec3_scale(angle_direction(GOLDEN_ANGLE * (real)i), sqrt(1 - z * z)), 2, z);
        uint64_t count = 0;
        Problem ignored;
        if (!run_shot(alone, &ray, &(Sink){ROWS_EVENTS, .write = count_crossing, &count}, &ignored) ||
            count % 2 == 0)
            return false;
    }
    return true;
}

static bool encloses(const Surface *surface, Vec3 point) {
    Surface sensor = *surface;
    sensor.stop = false, sensor.sensor = true, sensor.movement = NULL;
    const Surfaces one = {.list = {&sensor, 1, 1}, surface_primitive_count(surface)};
    Geometry alone;
    Problem ignored;
    const bool inside = geometry_build(&alone, &one, &ignored) && rays_cross_oddly(&alone, point);
    geometry_free(&alone);
    return inside;
}

// A stop that also holds the ball's start is an arena, whose walls must still end an attempt.
static bool is_hole(const Aim *aim, const Surface *surface) {
    if (surface->kind == SURFACE_PLANE || surface->kind == SURFACE_BAR || surface->kind == SURFACE_POLYGON)
        return false;
    const Aabb box = surface_own_box(surface);
    const Vec3 middle = default_pivot(surface);
    const real span = isfinite(aim->deadline) ? aim->deadline : (real)USUAL_TIME;
    const Vec3 from = aim_ball(aim)->position, way = vec3_unit_or_zero(vec3_sub(aim->goal.target, from));
    const LocalPoint start = local_point(aim, surface, middle, vec3_madd(from, way, NUDGE * aim->size), 0);
    for (int i = 0; i <= (surface_moves(surface) ? POSES : 0); i++) {
        const LocalPoint target =
            local_point(aim, surface, middle, aim->goal.target, span * (real)i / (real)POSES);
        if (aabb_contains(box, target.point) && encloses(surface, target.point))
            return !vec3_equal(start.copy, target.copy) || !encloses(surface, start.point);
    }
    return false;
}

bool holes_open(Geometry **opened, const Surfaces *surfaces, const Aim *aim, Problem *problem) {
    Surfaces copy = *surfaces;
    copy.list.items = NULL;
    for (size_t i = 0; i < copy.list.count; i++) {
        if (!surfaces->list.items[i].stop || (aim && !is_hole(aim, &surfaces->list.items[i])))
            continue;
        if (!copy.list.items)
            copy.list.items = memcpy(memory_new(copy.list.count, sizeof(Surface)), surfaces->list.items,
                                     copy.list.count * sizeof(Surface));
        copy.list.items[i].stop = false, copy.list.items[i].sensor = true;
    }
    *opened = copy.list.items ? memory_new(1, sizeof **opened) : NULL;
    return !*opened || geometry_build(*opened, &copy, problem);
}

void holes_free(Geometry *opened) {
    if (!opened)
        return;
    Surface *copies = (Surface *)opened->surfaces;
    geometry_free(opened);
    free(copies);
    free(opened);
}

typedef struct {
    const Aim *aim;
    real arrival;
    bool arrives;
} Drop;

static bool note_drop(void *context, const Row *row) {
    Drop *drop = context;
    const Aim *aim = drop->aim;
    if (row->ball != aim->goal.ball)
        return true;
    drop->arrives = vec3_distance(row->position, aim->goal.target) <= NUDGE * aim->size;
    for (int i = 0; row->event == EVENT_STOP && i < row->surfaces->count; i++) {
        const Surface *hole = &aim->geometry->surfaces[row->surfaces->index[i]];
        if (hole->stop || !hole->sensor)
            continue;
        const Vec3 middle = default_pivot(hole);
        const LocalPoint target = local_point(aim, hole, middle, aim->goal.target, drop->arrival);
        drop->arrives |=
            vec3_equal(target.copy, local_point(aim, hole, middle, row->position, row->time).copy) &&
            (!surface_moves(hole) || encloses(hole, target.point));
    }
    return true;
}

bool holes_let_arrive(const Aim *aim, const Geometry *scene, const Shot *launch) {
    Drop drop = {aim, launch->schedule.time, false};
    Problem ignored;
    run_shot(scene, launch, &(Sink){ROWS_LAST, .write = note_drop, &drop}, &ignored);
    return drop.arrives;
}
