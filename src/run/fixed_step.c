// --stepped: the loop that a simple game runs, with all its faults. It uses nothing of the exact solver.
#include "observe/timeline.h"
#include "run/driver.h"

// Frames without an event or a time limit: a few seconds' work.
enum { QUIET_FRAMES_MAX = 10000000 };

// The state in one frame.
typedef struct {
    uint64_t number;
    real time;
    Vec3 position;
    Twist twist;
} Snapshot;

typedef struct {
    const Collider *collider;
    const Shot *shot;
    Sensors sensors;
    Report report;
    // Without a time limit the rows lag behind, since those after the last event must not be written.
    Snapshot frame, reported;
    Overlaps overlaps, overlaps_before;
} Game;

// Semi-implicit Euler: v += g dt, and then x += v dt.
static void move(Snapshot *frame, const Shot *shot) {
    frame->number++;
    frame->time = (real)frame->number * shot->schedule.dt;
    frame->twist.linear = vec3_madd(frame->twist.linear, shot->world.gravity, shot->schedule.dt);
    frame->position = vec3_madd(frame->position, frame->twist.linear, shot->schedule.dt);
}

static void catch_up(Game *game) {
    Snapshot *reported = &game->reported;
    while (reported->number < game->frame.number) {
        move(reported, game->shot);
        if (reported->number == game->frame.number)
            *reported = game->frame;
        report_jump(&game->report, reported->time, (Kinematics){reported->position, reported->twist});
    }
}

// At the present frame.
static void write_event(Game *game, const Event *event) {
    catch_up(game);
    report_event_at(&game->report, event, (Sum){game->frame.time, 0});
}

static void write_plain_event(Game *game, EventKind kind) {
    Event event;
    event_begin(&event, kind, game->frame.position, game->frame.twist);
    write_event(game, &event);
}

// A stop by the `stop` surfaces that the ball hits, or a bounce off the others: v -= (1 + e) (v . n) n. The
// event has no contact if the ball hits none. The ball is not pushed back out. Fails if a restitution has no
// value.
static bool collide(Game *game, EventKind kind, Event *event, Problem *problem) {
    Vec3 *velocity = &event->twist.linear;
    event_begin(event, kind, game->frame.position, game->frame.twist);
    ARRAY_EACH(const Overlap, overlap, game->overlaps) {
        const Primitive *primitive = overlap->primitive;
        const real opening = vec3_dot(overlap->normal, *velocity);
        const bool hits = primitive->kind == PRIMITIVE_PLANE
                              ? opening < 0
                              : !overlaps_of(&game->overlaps_before, primitive->surface);
        if (!hits || geometry_is_stop(game->collider->geometry, primitive) != (kind == EVENT_STOP))
            continue;
        if (!event->has_contact)
            event_touch(event, primitive, overlap->normal, overlap->distance, velocity);
        surface_set_add(&event->surfaces, primitive->surface);
        if (kind == EVENT_STOP)
            continue;
        const Coefficient coefficient = collider_material(game->collider, primitive).restitution;
        const real restitution = restitution_at(coefficient, fabs(opening));
        if (isnan(restitution))
            return restitution_fail(coefficient.formula, fabs(opening), problem);
        *velocity = vec3_madd_or_zero(*velocity, overlap->normal, -(1 + restitution) * opening);
    }
    return true;
}

// Writes the last crossing of each sensor that the step has crossed an odd number of times: a sensor that the
// ball went into and out of between two frames is not seen. `stops` chooses the `stop` sensors, or the
// others.
static void write_crossings(Game *game, bool stops) {
    ARRAY_EACH(const Crossing, crossing, game->sensors.crossings) {
        size_t times = 0, later = 0;
        ARRAY_EACH(const Crossing, other, game->sensors.crossings) {
            const bool is_same = other->primitive->surface == crossing->primitive->surface;
            times += is_same;
            later += is_same && other > crossing;
        }
        if (later > 0 || times % 2 == 0 ||
            geometry_is_stop(game->collider->geometry, crossing->primitive) != stops)
            continue;
        Event event;
        event_begin(&event, EVENT_CROSS, game->frame.position, game->frame.twist);
        crossing_event(&game->sensors, crossing, &event);
        write_event(game, &event);
    }
}

static bool play_frame(Game *game, Problem *problem) {
    const Snapshot before = game->frame;
    const Overlaps spare = game->overlaps_before;
    const Vec3 gravity = game->shot->world.gravity;
    game->overlaps_before = game->overlaps;
    game->overlaps = spare;
    move(&game->frame, game->shot);
    Trajectory step;
    trajectory_line(&step, before.position, game->frame.position);
    overlaps_find(&game->overlaps, game->collider, game->frame.position, game->shot->ball.radius);
    sensors_follow(&game->sensors, &step, (Sum){before.time, 0}, collider_size(game->collider));
    write_crossings(game, true);
    Event event;
    if (!collide(game, EVENT_STOP, &event, problem) ||
        (!event.has_contact && !collide(game, EVENT_BOUNCE, &event, problem)))
        return LOCATE(problem, "at t = %.12g", (double)game->frame.time);
    game->frame.twist = event.twist;
    if (event.has_contact)
        write_event(game, &event);
    else if (game->report.sink->apex && vec3_dot(before.twist.linear, gravity) < 0 &&
             vec3_dot(event.twist.linear, gravity) >= 0)
        write_plain_event(game, EVENT_APEX);
    write_crossings(game, false);
    if (!aabb_contains(game->shot->world.bounds, game->frame.position))
        write_plain_event(game, EVENT_EXIT);
    return true;
}

static bool heads_for(const Trajectory *path, const Feature *plane) {
    Poly height;
    const real side = feature_side_of(plane, path->c[0]);
    trajectory_above_plane(path, plane->origin, vec3_scale(plane->axis, side), &height);
    return height.degree > 0 && (height.c[1] < 0 || height.c[height.degree] < 0);
}

// The frames to come lie on a parabola, and the steps between them close to it.
static bool is_clear_for_good(const Game *game) {
    const Geometry *geometry = game->collider->geometry;
    const Vec3 gravity = game->shot->world.gravity;
    const real dt = game->shot->schedule.dt,
               reach = game->collider->shape.radius + vec3_length(gravity) * dt * dt;
    Trajectory path;
    trajectory_parabola(&path, game->frame.position, vec3_madd(game->frame.twist.linear, gravity, dt / 2),
                        gravity);
    for (size_t i = 0; i < geometry->solids.planes.count; i++)
        if (heads_for(&path, &game->collider->planes[i]))
            return false;
    for (size_t i = 0; i < geometry->sensors.planes.count; i++) {
        Feature plane;
        primitive_feature(&geometry->sensors.planes.items[i], 0, &plane);
        if (heads_for(&path, &plane))
            return false;
    }
    for (int i = 0; i < LAYER_BVHS; i++)
        if (bvh_intervals(&geometry->solids.bvhs[i], &path, reach).count > 0 ||
            bvh_intervals(&geometry->sensors.bvhs[i], &path, reach).count > 0)
            return false;
    return isinf(bounds_exit(game->shot->world.bounds, &path, 0).s);
}

static bool play(Game *game, Problem *problem) {
    const real limit = game->shot->schedule.time;
    while (!game->report.finished) {
        const real next = (real)(game->frame.number + 1) * game->shot->schedule.dt;
        if (vec3_is_zero(game->frame.twist.linear) && vec3_is_zero(game->shot->world.gravity)) {
            write_plain_event(game, EVENT_REST);
        } else if (next > limit && !same_time(next, limit)) {
            write_plain_event(game, EVENT_END);
        } else if (isinf(limit) && is_clear_for_good(game)) {
            game->frame = game->reported;
            write_plain_event(game, EVENT_ESCAPE);
        } else if (game->frame.number - game->reported.number > QUIET_FRAMES_MAX) {
            return FAIL(problem, "the ball goes on and on without a bounce; end the run with --time");
        } else if (!play_frame(game, problem)) {
            return false;
        }
        if (isfinite(limit))
            catch_up(game);
    }
    return true;
}

bool fixed_step_run(const DriverSetup *setup, Problem *problem) {
    const Shot *shot = setup->shot;
    const Snapshot first = {0, 0, shot->ball.position, {shot->ball.velocity, shot->ball.spin}};
    Model model;
    model_open(&model, setup->geometry, shot, proxy_shape(setup->geometry, &shot->ball));
    Game game = {&model.collider, shot, {.model = &model}, .frame = first, .reported = first};
    report_open(&game.report, setup->geometry, shot, setup->sink, model.collider.breakage, NULL);
    const bool ok = play(&game, problem);
    report_close(&game.report);
    sensors_free(&game.sensors);
    free(game.overlaps.items);
    free(game.overlaps_before.items);
    model_close(&model);
    return ok;
}
