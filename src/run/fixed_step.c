// --stepped: the loop that a simple game runs, with all its faults. It uses nothing of the exact solver.
#include "collide/manifold.h"
#include "observe/timeline.h"
#include "run/driver.h"

#include <stdlib.h>

// Frames without an event or a time limit: a few seconds' work.
enum { QUIET_FRAMES_MAX = 10000000 };

typedef struct {
    uint64_t number;
    Vec3 position, velocity;
} Snapshot;

typedef struct {
    const Collider *collider;
    const Shot *shot;
    Sensors sensors;
    Report report;
    // Without a time limit the rows lag behind, since those after the last event must not be written.
    Snapshot frame, reported;
    Overlaps overlaps, overlaps_before;
    Problem *problem;
    bool failed; // a restitution had no value
} Game;

static void move(Snapshot *frame, const Shot *shot) {
    frame->number++;
    frame->velocity = vec3_madd(frame->velocity, shot->world.gravity, shot->schedule.dt);
    frame->position = vec3_madd(frame->position, frame->velocity, shot->schedule.dt);
}

static real time_of(uint64_t frame, const Shot *shot) {
    return (real)frame * shot->schedule.dt;
}

static Twist twist_of(const Game *game, const Snapshot *frame) {
    return (Twist){frame->velocity, game->shot->ball.spin};
}

static void catch_up(Game *game) {
    Snapshot *reported = &game->reported;
    while (reported->number < game->frame.number) {
        move(reported, game->shot);
        if (reported->number == game->frame.number)
            *reported = game->frame;
        report_jump(&game->report, time_of(reported->number, game->shot),
                    (Kinematics){reported->position, twist_of(game, reported)});
    }
}

// At the present frame.
static void write_event(Game *game, const Event *event) {
    catch_up(game);
    const real time = smaller(time_of(game->frame.number, game->shot), game->shot->schedule.time);
    report_event(&game->report, &(TimedEvent){0, time, event_ends_the_run(event->kind), *event});
}

static void write_plain_event(Game *game, EventKind kind) {
    Event event;
    event_begin(&event, kind, game->frame.position, twist_of(game, &game->frame));
    write_event(game, &event);
}

static real restitution_of(Game *game, const Primitive *primitive, real speed) {
    const Coefficient coefficient = collider_material(game->collider, primitive).restitution;
    const real restitution = restitution_at(coefficient, speed);
    if (isnan(restitution))
        game->failed = !restitution_fail(coefficient.formula, speed, game->problem);
    return restitution;
}

// A stop by the `stop` surfaces that the ball hits, or a bounce off the others. False if it hits none.
static bool collide(Game *game, EventKind kind, Event *event) {
    Vec3 velocity = game->frame.velocity;
    event_begin(event, kind, game->frame.position, twist_of(game, &game->frame));
    for (size_t i = 0; i < game->overlaps.count; i++) {
        const Overlap *overlap = &game->overlaps.items[i];
        const Primitive *primitive = overlap->primitive;
        const real opening = vec3_dot(overlap->normal, velocity);
        const bool hits = primitive->kind == PRIMITIVE_PLANE
                              ? opening < 0
                              : !overlaps_of(&game->overlaps_before, primitive->surface);
        if (!hits || geometry_is_stop(game->collider->geometry, primitive) != (kind == EVENT_STOP))
            continue;
        if (!event->has_contact)
            event_touch(event, primitive, overlap->normal, overlap->distance, &velocity);
        surface_set_add(&event->surfaces, primitive->surface);
        if (kind == EVENT_BOUNCE)
            velocity = vec3_madd_or_zero(velocity, overlap->normal,
                                         -(1 + restitution_of(game, primitive, fabs(opening))) * opening);
    }
    event->twist.linear = velocity;
    return event->has_contact;
}

// A sensor that the ball went into and out of between two frames is not seen.
static void write_crossings(Game *game, bool stops) {
    const Crossing *crossings = game->sensors.crossings.items;
    const size_t count = game->sensors.crossings.count;
    for (size_t i = 0; i < count; i++) {
        size_t times = 0, last = i;
        for (size_t j = 0; j < count; j++)
            if (crossings[j].primitive->surface == crossings[i].primitive->surface)
                times++, last = j;
        if (last == i && times % 2 == 1 &&
            geometry_is_stop(game->collider->geometry, crossings[i].primitive) == stops) {
            Event event;
            event_begin(&event, EVENT_CROSS, game->frame.position, twist_of(game, &game->frame));
            crossing_event(&game->sensors, &crossings[i], &event);
            write_event(game, &event);
        }
    }
}

static bool play_frame(Game *game) {
    const Snapshot before = game->frame;
    const Overlaps spare = game->overlaps_before;
    const Vec3 gravity = game->shot->world.gravity;
    game->overlaps_before = game->overlaps;
    game->overlaps = spare;
    move(&game->frame, game->shot);
    Trajectory step;
    trajectory_line(&step, before.position, game->frame.position);
    overlaps_find(&game->overlaps, game->collider, game->frame.position, game->shot->ball.radius);
    sensors_follow(&game->sensors, &step, (Sum){time_of(before.number, game->shot), 0},
                   collider_size(game->collider));
    write_crossings(game, true);
    Event event;
    if (collide(game, EVENT_STOP, &event)) {
        write_event(game, &event);
    } else if (collide(game, EVENT_BOUNCE, &event)) {
        if (game->failed)
            return LOCATE(game->problem, "at t = %.12g", (double)time_of(game->frame.number, game->shot));
        game->frame.velocity = event.twist.linear;
        write_event(game, &event);
    } else if (game->report.sink->apex && vec3_dot(before.velocity, gravity) < 0 &&
               vec3_dot(game->frame.velocity, gravity) >= 0) {
        write_plain_event(game, EVENT_APEX);
    }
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
    trajectory_parabola(&path, game->frame.position, vec3_madd(game->frame.velocity, gravity, dt / 2),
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

static bool play(Game *game) {
    const real limit = game->shot->schedule.time;
    while (!game->report.finished) {
        const real next = time_of(game->frame.number + 1, game->shot);
        if (vec3_is_zero(game->frame.velocity) && vec3_is_zero(game->shot->world.gravity)) {
            write_plain_event(game, EVENT_REST);
        } else if (next > limit && !same_time(next, limit)) {
            write_plain_event(game, EVENT_END);
        } else if (isinf(limit) && is_clear_for_good(game)) {
            game->frame = game->reported;
            write_plain_event(game, EVENT_ESCAPE);
        } else if (game->frame.number - game->reported.number > QUIET_FRAMES_MAX) {
            return FAIL(game->problem, "the ball goes on and on without a bounce; end the run with --time");
        } else if (!play_frame(game)) {
            return false;
        }
        if (isfinite(limit))
            catch_up(game);
    }
    return true;
}

bool fixed_step_run(const DriverSetup *setup, Problem *problem) {
    const Shot *shot = setup->shot;
    const Snapshot first = {0, shot->ball.position, shot->ball.velocity};
    Model model;
    model_open(&model, setup->geometry, shot, proxy_shape(setup->geometry, &shot->ball));
    Game game = {&model.collider,   shot, {.model = &model}, .frame = first, .reported = first,
                 .problem = problem};
    report_open(&game.report, setup->geometry, shot, setup->sink, model.collider.breakage, NULL);
    const bool ok = play(&game);
    report_close(&game.report);
    sensors_free(&game.sensors);
    free(game.overlaps.items);
    free(game.overlaps_before.items);
    model_close(&model);
    return ok;
}
