#include "run/fixed_step.h"

#include "collide/overlap.h"
#include "observe/bounds.h"

#include <stdlib.h>

// Frames without an event or a time limit: a few seconds' work.
enum { QUIET_FRAMES_MAX = 10000000 };

typedef struct {
    uint64_t number;
    Vec3 position, velocity;
} Frame;

typedef struct {
    const Space *space;
    const Shot *shot;
    Sensors *sensors;
    Report *report;
    // Without a time limit the rows lag behind, since those after the last event must not be written.
    Frame frame, reported;
    Overlaps overlaps, overlaps_before;
} Game;

// What a frame's overlaps do to the ball.
typedef struct {
    SurfaceSet surfaces;
    ContactPoint contact; // with the first of them
    Vec3 velocity;
} Collision;

static void move(Frame *frame, const Shot *shot) {
    frame->number++;
    frame->velocity = vec3_step(frame->velocity, shot->world.gravity, shot->schedule.dt);
    frame->position = vec3_step(frame->position, frame->velocity, shot->schedule.dt);
}

static real time_of(uint64_t frame, const Shot *shot) {
    return (real)frame * shot->schedule.dt;
}

static void catch_up(Game *game) {
    Frame *reported = &game->reported;
    while (reported->number < game->frame.number) {
        move(reported, game->shot);
        if (reported->number == game->frame.number)
            *reported = game->frame;
        report_jump(game->report, time_of(reported->number, game->shot), reported->position,
                    reported->velocity);
    }
}

static void write_event(Game *game, EventKind event, const Collision *collision) {
    catch_up(game);
    Row row = report_row(game->report, event, 0);
    row.surfaces = collision ? &collision->surfaces : NULL;
    row.contact = collision ? &collision->contact : NULL;
    report_event(game->report, &row);
}

// With the `stop` surfaces, or with the others. False if it hits none of them.
static bool collide(const Game *game, bool stops, Collision *collision) {
    collision->surfaces.count = 0;
    collision->velocity = game->frame.velocity;
    for (size_t i = 0; i < game->overlaps.count; i++) {
        const Overlap *overlap = &game->overlaps.items[i];
        const Surface *surface = space_surface(game->space, overlap->primitive);
        const real opening = vec3_dot(overlap->normal, collision->velocity);
        const bool hits = overlap->primitive->kind == PRIMITIVE_PLANE
                              ? opening < 0
                              : !overlaps_of(&game->overlaps_before, overlap->primitive->surface);
        if (!hits || surface->stop != stops)
            continue;
        if (collision->surfaces.count == 0)
            collision->contact = (ContactPoint){
                overlap->normal, vec3_step(game->frame.position, overlap->normal, -overlap->distance),
                overlap->primitive->face, true, collision->velocity};
        surface_set_add(&collision->surfaces, overlap->primitive->surface);
        collision->velocity =
            vec3_step_or_zero(collision->velocity, overlap->normal,
                              -(1 + space_material(game->space, overlap->primitive).restitution) * opening);
    }
    return collision->surfaces.count > 0;
}

// A sensor that the ball went into and out of between two frames is not seen.
static void write_crossings(Game *game, bool stops) {
    const Crossing *crossings = game->sensors->crossings.items;
    const size_t count = game->sensors->crossings.count;
    for (size_t i = 0; i < count; i++) {
        size_t times = 0, last = i;
        for (size_t j = 0; j < count; j++)
            if (crossings[j].primitive->surface == crossings[i].primitive->surface)
                times++, last = j;
        if (last == i && times % 2 == 1 && space_is_stop(game->space, crossings[i].primitive) == stops) {
            catch_up(game);
            crossing_report(&crossings[i], game->space, game->report, 0);
        }
    }
}

static bool play_frame(Game *game) {
    const Frame before = game->frame;
    const Overlaps spare = game->overlaps_before;
    const Vec3 gravity = game->shot->world.gravity;
    game->overlaps_before = game->overlaps;
    game->overlaps = spare;
    move(&game->frame, game->shot);
    Trajectory step;
    trajectory_line(&step, before.position, game->frame.position);
    if (!overlaps_find(&game->overlaps, game->space, game->frame.position) ||
        !sensors_follow(game->sensors, &step))
        return false;
    write_crossings(game, true);
    Collision collision;
    if (collide(game, true, &collision)) {
        write_event(game, EVENT_STOP, &collision);
    } else if (collide(game, false, &collision)) {
        game->frame.velocity = collision.velocity;
        write_event(game, EVENT_BOUNCE, &collision);
    } else if (game->report->sink->apex && vec3_dot(before.velocity, gravity) < 0 &&
               vec3_dot(game->frame.velocity, gravity) >= 0) {
        write_event(game, EVENT_APEX, NULL);
    }
    write_crossings(game, false);
    if (!aabb_contains(game->shot->world.bounds, game->frame.position))
        write_event(game, EVENT_EXIT, NULL);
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
    const Geometry *geometry = game->space->geometry;
    const Vec3 gravity = game->shot->world.gravity;
    const real dt = game->shot->schedule.dt, reach = game->space->radius + vec3_length(gravity) * dt * dt;
    Trajectory path;
    trajectory_parabola(&path, game->frame.position, vec3_step(game->frame.velocity, gravity, dt / 2),
                        gravity);
    for (size_t i = 0; i < geometry->solids.planes.count; i++)
        if (heads_for(&path, &game->space->planes[i]))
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
    while (!game->report->finished) {
        const real next = time_of(game->frame.number + 1, game->shot);
        if (vec3_is_zero(game->frame.velocity) && vec3_is_zero(game->shot->world.gravity)) {
            write_event(game, EVENT_REST, NULL);
        } else if (next > limit && !same_time(next, limit)) {
            write_event(game, EVENT_END, NULL);
        } else if (isinf(limit) && is_clear_for_good(game)) {
            game->frame = game->reported;
            write_event(game, EVENT_ESCAPE, NULL);
        } else if (game->frame.number - game->reported.number > QUIET_FRAMES_MAX) {
            return FAIL(problem, "the ball goes on and on without a bounce; end the run with --time");
        } else if (!play_frame(game)) {
            return OUT_OF_MEMORY(problem);
        }
        if (isfinite(limit))
            catch_up(game);
    }
    return true;
}

bool stepped_run(const Space *space, Sensors *sensors, Report *report, Problem *problem) {
    const Frame first = {0, report->shot->ball.position, report->shot->ball.velocity};
    Game game = {space, report->shot, sensors, report, .frame = first, .reported = first};
    const bool ok = play(&game, problem);
    free(game.overlaps.items);
    free(game.overlaps_before.items);
    return ok;
}
