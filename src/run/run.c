#include "run/run.h"

#include "base/random.h"
#include "collide/manifold.h"
#include "run/balls/pair_search.h"
#include "scene/period.h"

#include <stdio.h>

// A ball that is placed inside a surface, and the way out.

// A ball in a wedge is pushed off each side in turn, and gets only part of the way out each time.
enum { PUSHES_MAX = 256 };

// Of the margin within which a ball touches: pushes go on until they would not show in 12 digits.
#define PUSH_MARGIN_SHARE 0x1p-16

// Of the way to the start: too little to show in those digits, but more than rounding.
#define NUDGE_SHARE 1e-13

// The first surface that a ball is inside.
typedef struct {
    const Surface *surface; // NULL if it is clear
    real depth;
    Vec3 way_out;
    bool either_way; // the centre is on the surface, so the way out may be the opposite one
} Intrusion;

// It counts if it is deeper than so many margins of touching. Planes face the shot's start.
static Intrusion intrusion_find(const Geometry *geometry, const Shot *shot, Vec3 centre, real margins) {
    if (layer_is_empty(&geometry->solids))
        return (Intrusion){0};
    const real radius = shot->ball.radius;
    Collider collider;
    Overlaps overlaps = {0};
    collider_open(&collider, geometry, shot, proxy_shape(geometry, &shot->ball));
    overlaps_find(&overlaps, &collider, period_wrap(geometry->period, centre), radius);
    const real size = collider_size(&collider), margin = collider_start_margin(&collider, size, centre);
    Intrusion found = {0};
    for (size_t i = 0; !found.surface && i < overlaps.count; i++) {
        const Overlap *overlap = &overlaps.items[i];
        const real depth = radius - overlap->distance;
        if (depth > margins * margin_for(overlap->primitive, size, margin))
            found = (Intrusion){geometry_surface(geometry, overlap->primitive), depth, overlap->normal,
                                fabs(overlap->distance) <= FLATNESS * size};
    }
    free(overlaps.items);
    collider_close(&collider);
    return found;
}

// For a box, a circle or a sphere.
static bool encloses(const Surface *surface, Vec3 point) {
    const Vec3 first = surface->points[0];
    const Pose pose = surface_pose(surface, 0);
    point = pose_point_back(&pose, point);
    if (surface->planar || surface->kind == SURFACE_CIRCLE)
        point.z = first.z;
    return surface->kind == SURFACE_BOX ? aabb_contains((Aabb){first, surface->points[1]}, point)
                                        : vec3_distance(point, first) < surface->numbers[ROUND_RADIUS];
}

// True if the way out leads to the wrong side. The ball must stay on the start's side of a closed surface,
// and of an open one that its centre is on. On hilly ground, whose faces may face away from the start, the
// right side is the top.
static bool is_wrong_side(const Intrusion *intrusion, const Shot *shot, Vec3 centre) {
    const Surface *surface = intrusion->surface;
    const SurfaceKind kind = surface->kind;
    if (!surface->revolved && (kind == SURFACE_BOX || kind == SURFACE_CIRCLE || kind == SURFACE_SPHERE))
        return encloses(surface, shot->ball.position) !=
               encloses(surface, vec3_madd(centre, intrusion->way_out, intrusion->depth));
    if (!intrusion->either_way || kind == SURFACE_ROD)
        return false;
    const real fall = vec3_dot(intrusion->way_out, vec3_unit_or_zero(shot->world.gravity));
    if ((kind == SURFACE_MESH || kind == SURFACE_WALL || (surface->curve && kind != SURFACE_ELLIPSE)) &&
        fabs(fall) >= FLOOR_COSINE_MIN)
        return fall > 0;
    return vec3_dot(intrusion->way_out, vec3_sub(shot->ball.position, centre)) < 0;
}

static bool push_clear(const Geometry *geometry, const Shot *shot, Vec3 *centre) {
    for (int i = 0; i < PUSHES_MAX; i++) {
        const Intrusion intrusion = intrusion_find(geometry, shot, *centre, PUSH_MARGIN_SHARE);
        if (!intrusion.surface)
            return true;
        const bool through = is_wrong_side(&intrusion, shot, *centre);
        *centre = vec3_madd_or_zero(*centre, intrusion.way_out,
                                    intrusion.depth - (through ? 2 * shot->ball.radius : 0));
    }
    return !intrusion_find(geometry, shot, *centre, 1).surface;
}

// Moves the centre to where the ball just touches what it was inside. False if there is no such place nearby.
// Right under a cushion's nose, the nose and the cloth only push the ball to and fro, until it is nudged.
static bool intrusion_undo(const Geometry *geometry, const Shot *shot, Vec3 *centre) {
    const Vec3 nudged = vec3_madd(*centre, vec3_sub(shot->ball.position, *centre), NUDGE_SHARE);
    if (push_clear(geometry, shot, centre))
        return true;
    *centre = nudged;
    return push_clear(geometry, shot, centre);
}

// --random-balls, by random sequential addition: each ball is tried at random places until it is clear. A
// seed gives the same balls on every machine.

// The share of a large box that the method fills before no gap is left (Zhang and Torquato 2013).
#define SATURATION_2D 0.5471
#define SATURATION_3D 0.3842

// With fewer balls, chance may do better than that.
enum { SATURATION_BALLS = 100 };

// Near saturation ever more places are tried in vain. These are a second or two of work.
enum { TRIES_PER_BALL = 40, TRIES_MORE = 2000000 };

enum { LARGE_MAX = 64 };

typedef struct {
    Balls *balls;
    const Geometry *geometry;
    Shot shot; // of the ball that is being placed
    CellList cells;
    ARRAY(uint32_t) large; // the balls that are too large for the cells
} Placer;

static bool is_planar(const RandomBalls *group) {
    return group->box.min.z == group->box.max.z;
}

static bool is_clear_of_balls(const Placer *placer, Vec3 position, real radius) {
    const Vec3 period = placer->geometry->period, at = period_wrap(period, position);
    const size_t count =
        placer->cells.reach > 0 ? cell_list_around(&placer->cells, cell_list_place(&placer->cells, at)) : 0;
    for (size_t i = 0; i < count + placer->large.count; i++) {
        const Ball *other =
            &placer->balls->list
                 .items[i < count ? placer->cells.found[i].ball : placer->large.items[i - count]];
        const Vec3 offset = period_wrap(period, vec3_sub(position, other->position));
        if (vec3_dot(offset, offset) < (radius + other->radius) * (radius + other->radius))
            return false;
    }
    return true;
}

static bool is_clear(Placer *placer, Vec3 position) {
    placer->shot.ball.position = position;
    return aabb_contains(placer->shot.world.bounds, position) &&
           is_clear_of_balls(placer, position, placer->shot.ball.radius) &&
           !intrusion_find(placer->geometry, &placer->shot, position, 1).surface;
}

// Scene files depend on the order of these draws, which are doubles whatever `real` is.
static Vec3 draw_point(Random *random, Aabb box) {
    const real x = random_between(random, (double)box.min.x, (double)box.max.x);
    const real y = random_between(random, (double)box.min.y, (double)box.max.y);
    const real z = random_between(random, (double)box.min.z, (double)box.max.z);
    return (Vec3){x, y, z};
}

// By rejection, since a sine is not the same on every machine.
static Vec3 draw_direction(Random *random, bool planar) {
    const Aabb cube = {{-1, -1, planar ? 0 : -1}, {1, 1, planar ? 0 : 1}};
    for (;;) {
        const Vec3 point = draw_point(random, cube);
        if (vec3_dot(point, point) <= 1 && !vec3_is_zero(point))
            return vec3_unit(point);
    }
}

static void file_ball(Placer *placer, uint32_t ball) {
    const Vec3 at = period_wrap(placer->geometry->period, placer->balls->list.items[ball].position);
    cell_list_insert(&placer->cells, cell_list_place(&placer->cells, at), ball);
}

// A few large balls would make the cells wide for all, so they are listed apart.
static void file_placed_balls(Placer *placer, const RandomBalls *group) {
    const Balls *balls = placer->balls;
    real widest = placer->shot.ball.radius;
    placer->large.count = 0;
    for (uint32_t i = 0; i < balls->list.count; i++)
        if (ball_is_placed(&balls->list.items[i]) &&
            balls->list.items[i].radius > 2 * placer->shot.ball.radius && placer->large.count < LARGE_MAX)
            ARRAY_PUSH(placer->large, i);
        else if (ball_is_placed(&balls->list.items[i]))
            widest = larger(widest, balls->list.items[i].radius);
    cell_list_close(&placer->cells);
    cell_list_open(&placer->cells, group->box, placer->geometry->period, widest + placer->shot.ball.radius,
                   balls->list.count, false);
    for (uint32_t i = 0; i < balls->list.count; i++)
        if (ball_is_placed(&balls->list.items[i]))
            file_ball(placer, i);
}

// How many there is room for, if they are many.
static real saturation_count(const RandomBalls *group, Vec3 period, real radius) {
    real count = is_planar(group) ? SATURATION_2D / M_PI : SATURATION_3D / (4 * M_PI / 3);
    for (int axis = 0; axis < (is_planar(group) ? 2 : 3); axis++) {
        const real extent = vec3_get(group->box.max, axis) - vec3_get(group->box.min, axis) + 2 * radius;
        count *= (vec3_get(period, axis) > 0 ? smaller(extent, vec3_get(period, axis)) : extent) / radius;
    }
    return count;
}

static bool refuse_crowd(const RandomBalls *group, real room, Problem *problem) {
    return REFUSE(
        problem,
        "%u balls do not fit: at random places there is room for about %.0f; ask for fewer or smaller ones, or give a larger box",
        (unsigned)group->count, (double)room);
}

static bool place_group(Placer *placer, const RandomBalls *group, Problem *problem) {
    Ball *const first = &placer->balls->list.items[group->first];
    const real room =
        first->radius > 0 ? saturation_count(group, placer->geometry->period, first->radius) : INFINITY;
    if (group->count > SATURATION_BALLS && group->count > room)
        return refuse_crowd(group, room, problem);
    placer->shot.ball = *first;
    file_placed_balls(placer, group);
    Random random = random_split((Random){group->seed}, (uint64_t)(group - placer->balls->random.items));
    uint32_t placed = 0;
    for (uint64_t tries = TRIES_PER_BALL * (uint64_t)group->count + TRIES_MORE;
         placed < group->count && tries > 0; tries--) {
        const Vec3 position = draw_point(&random, group->box);
        if (!is_clear(placer, position))
            continue;
        first[placed].position = position;
        first[placed].velocity =
            vec3_madd(VEC3_ZERO, draw_direction(&random, is_planar(group)), group->speed); // never -0
        file_ball(placer, group->first + placed++);
    }
    return placed == group->count || refuse_crowd(group, placed, problem);
}

bool random_balls_place(Balls *balls, const Geometry *geometry, const World *world, Problem *problem) {
    Placer placer = {balls, geometry, .shot.world = *world};
    bool ok = true;
    for (size_t i = 0; ok && i < balls->random.count; i++)
        ok = place_group(&placer, &balls->random.items[i], problem) || LOCATE(problem, "--random-balls");
    free(placer.large.items);
    cell_list_close(&placer.cells);
    return ok;
}

// Balls that have no room.

// Any wider, a ball could touch another and that one's copy at once.
static bool check_width(const Geometry *geometry, const Shot *shot, uint32_t ball, Problem *problem) {
    const real width = 2 * shot_ball(shot, ball)->radius;
    for (int axis = 0; axis < 3; axis++) {
        const real period = vec3_get(geometry->period, axis);
        if (period > 0 && width > period / 2)
            return REFUSE(
                problem,
                "%s is %g wide, which is more than half the period of %g along %c; use a smaller radius, or a longer --periodic",
                ball_name(shot->balls, ball, &(NameBuffer){0}), (double)width, (double)period, "xyz"[axis]);
    }
    return true;
}

static bool check_pair(const Geometry *geometry, const Shot *shot, uint32_t first, uint32_t second,
                       Problem *problem) {
    const Ball *a = shot_ball(shot, first), *b = shot_ball(shot, second);
    const real touch = a->radius + b->radius,
               depth = touch - vec3_length(period_wrap(geometry->period, vec3_sub(a->position, b->position)));
    NameBuffer buffer, other;
    return depth <=
               START_TOUCH * larger(touch, smaller(vec3_largest(a->position), vec3_largest(b->position))) ||
           REFUSE(
               problem,
               "%s and %s start %.6g deep inside each other; move their centres at least %.12g apart, or use a smaller radius",
               ball_name(shot->balls, first, &buffer), ball_name(shot->balls, second, &other), (double)depth,
               (double)touch);
}

// All but the shot's own ball, among themselves.
static bool check_other_pairs(const Geometry *geometry, const Shot *shot, Problem *problem) {
    System system;
    system_open(&system, geometry, shot);
    pair_search_file_balls(&system);
    bool ok = true;
    for (uint32_t ball = 1; ok && system.reach > 0 && ball < system.count; ball++)
        for (size_t count = pair_search_neighbours(&system, ball), i = 0; ok && i < count; i++)
            ok = system.cells.found[i].ball <= ball ||
                 check_pair(geometry, shot, ball, system.cells.found[i].ball, problem);
    system_close(&system);
    return ok;
}

// The checks, with their advice.

enum { ADVICE_ROOM = 160 };

static bool refuse_intrusion(const Intrusion *intrusion, const char *subject, const char *verb,
                             const char *advice, Problem *problem) {
    return REFUSE(problem, "%s %s %.6g deep inside %s; %s, or use a smaller --radius", subject, verb,
                  (double)intrusion->depth, surface_name(intrusion->surface, &(NameBuffer){0}), advice);
}

static const char *subject_of(const Shot *shot, uint32_t ball, NameBuffer *buffer) {
    return shot_ball_count(shot) > 1 ? ball_name(shot->balls, ball, buffer) : "the ball";
}

static const char *option_that_places(const Shot *shot, uint32_t ball) {
    if (ball > 0)
        return "--ball";
    return shot->balls ? "--pos or --ball" : "--pos";
}

static bool check_bounds(const Shot *shot, uint32_t ball, Problem *problem) {
    const Vec3 at = shot_ball(shot, ball)->position;
    return aabb_contains(aabb_grown(shot->world.bounds, START_TOUCH * vec3_largest(at)), at) ||
           REFUSE(problem, "%s starts at %g,%g,%g, outside --bounds; move it in with %s",
                  subject_of(shot, ball, &(NameBuffer){0}), (double)at.x, (double)at.y, (double)at.z,
                  option_that_places(shot, ball));
}

// With `hints`, a refusal names the nearest start that is clear.
static bool check_clear(const Geometry *geometry, const Shot *shot, uint32_t ball, bool hints,
                        Problem *problem) {
    const Shot own = shot_alone(shot, ball);
    const Intrusion intrusion = intrusion_find(geometry, &own, own.ball.position, 1);
    if (!intrusion.surface)
        return true;
    char advice[ADVICE_ROOM];
    const char *option = option_that_places(shot, ball);
    Vec3 clear = own.ball.position;
    if (hints && intrusion_undo(geometry, &own, &clear))
        snprintf(advice, sizeof advice, "move it clear with %s " PLACE_FORMAT, option, PLACE(clear));
    else
        snprintf(advice, sizeof advice, "move it clear with %s", option);
    return refuse_intrusion(&intrusion, subject_of(shot, ball, &(NameBuffer){0}), "starts", advice, problem);
}

bool run_check_other_balls(const Geometry *geometry, const Shot *shot, Problem *problem) {
    const uint32_t count = shot_ball_count(shot);
    bool ok = true;
    for (uint32_t ball = 1; ok && ball < count; ball++)
        ok = check_width(geometry, shot, ball, problem);
    ok = ok && (count == 1 || check_other_pairs(geometry, shot, problem));
    for (uint32_t ball = 1; ok && ball < count; ball++)
        ok = check_bounds(shot, ball, problem) && check_clear(geometry, shot, ball, true, problem);
    return ok;
}

static bool check_start(const Geometry *geometry, const Shot *shot, bool hints, Problem *problem) {
    const real size = geometry->solids.size;
    if (!check_bounds(shot, 0, problem))
        return false;
    if (size > 0 && size < 1 / RANGE_MAX)
        return REFUSE(problem, "the scene is only %g across; give it in a smaller unit", (double)size);
    bool ok = check_width(geometry, shot, 0, problem);
    for (uint32_t other = 1; ok && other < shot_ball_count(shot); other++)
        ok = check_pair(geometry, shot, 0, other, problem);
    return ok && check_clear(geometry, shot, 0, hints, problem);
}

bool run_check_start(const Geometry *geometry, const Shot *shot, Problem *problem) {
    return check_start(geometry, shot, false, problem);
}

bool run_check_start_with_hint(const Geometry *geometry, const Shot *shot, Problem *problem) {
    return check_start(geometry, shot, true, problem);
}

bool run_check_target(const Geometry *geometry, const Shot *shot, Vec3 target, Problem *problem) {
    Geometry fixed = *geometry; // moving surfaces may have made way by then, and a brick may have broken
    if (geometry->moves)
        fixed.solids.movers = (Movers){0};
    const Surface *first = intrusion_find(&fixed, shot, target, 1).surface;
    if (first && first->breaks > 0)
        return true;
    char advice[ADVICE_ROOM] = "move the target to where its centre can go";
    Vec3 clear = target;
    if (intrusion_undo(&fixed, shot, &clear))
        snprintf(advice, sizeof advice,
                 "the target is for its centre, so did you mean " PLACE_FORMAT "? Aim there", PLACE(clear));
    // Planes then face the target: one that is well behind a plane is only out of reach.
    Shot there = *shot;
    there.ball.position = target;
    const Intrusion intrusion = intrusion_find(&fixed, &there, target, 1);
    return !intrusion.surface || refuse_intrusion(&intrusion, "the ball", "would be", advice, problem);
}

// The run.

Driver *driver_open(const DriverSetup *setup, Problem *problem) {
    const DriverKind *kind = shot_ball_count(setup->shot) > 1 ? &many_balls_driver : &single_ball_driver;
    Driver *driver = memory_resize(NULL, 1, kind->size);
    *driver = (Driver){kind, .setup = *setup};
    if (setup->geometry->has_breaks)
        breakage_open(&driver->breakage, setup->geometry->surfaces, setup->geometry->surface_count);
    if (kind->open(driver, problem))
        return driver;
    driver_close(driver);
    return NULL;
}

void driver_close(Driver *driver) {
    if (!driver)
        return;
    driver->kind->close(driver);
    scratch_free(&driver->scratch);
    free(driver->breakage.wear);
    free(driver);
}

bool run_shot(const Geometry *geometry, const Shot *shot, const Sink *sink, Problem *problem) {
    const DriverSetup setup = {geometry, shot, .sink = sink};
    Problem ignored;
    problem = problem ? problem : &ignored;
    if (shot->schedule.stepped)
        return fixed_step_run(&setup, problem);
    if (sink->estimates.lyapunov || sink->estimates.uncertainty)
        return run_with_estimates(&setup, problem);
    Driver *driver = driver_open(&setup, problem);
    const bool ok = driver && driver->kind->run(driver, PAUSE_NEVER, problem);
    driver_close(driver);
    return ok;
}
