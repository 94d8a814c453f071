#include "run/run.h"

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

bool run_starts_clear(const Geometry *geometry, const Shot *shot) {
    return !intrusion_find(geometry, shot, shot->ball.position, 1).surface;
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
    if (shot->schedule.stepped)
        return fixed_step_run(&setup, problem);
    if (sink->estimates.lyapunov || sink->estimates.uncertainty)
        return run_with_estimates(&setup, problem);
    Driver *driver = driver_open(&setup, problem);
    const bool ok = driver && driver->kind->run(driver, PAUSE_NEVER, problem);
    driver_close(driver);
    return ok;
}
