// The first bounces of random rooms agree with a separate method, and with the same room put another way.
#include "harness/check.h"
#include "support/plain.h"
#include "support/room.h"

#include <stdlib.h>

enum { BOUNCES = 4, ROOMS = 300 };

// A few bounces off curves magnify rounding by up to a million.
#define AGREE 1e-9

// Odd seeds, whose coordinates make no exact ties.
static Records open_and_run(Trial *trial, uint64_t index) {
    Room room;
    Records records;
    room_open(trial, &room, ROOM_IDEAL, 2 * index + 1);
    trial->request.shot.schedule.bounces = BOUNCES;
    cr_assert(trial_record(trial, ROWS_EVENTS, &records));
    return records;
}

Test(agreement, with_small_safe_steps_in_long_double) {
    size_t compared[2] = {0}; // of points, and of larger balls
    for (uint64_t index = 0; index < ROOMS; index++) {
        Trial trial;
        const Records records = open_and_run(&trial, index);
        const Shot *shot = &trial.request.shot;
        PlainBall ball = {0, plain_point(shot->ball.position), plain_point(shot->ball.velocity), 0};
        // The slow method can neither slide nor crawl away from a wall.
        for (size_t i = 1; i < records.count && records.items[i].row.event == EVENT_BOUNCE;
             i++, compared[shot->ball.radius > 0]++) {
            const Record *record = &records.items[i];
            cr_assert(plain_bounce(&ball, shot, &trial.request.surfaces));
            cr_assert_eq(record->surfaces.index[0], ball.surface);
            NEAR(record->row.time, (double)ball.time, AGREE);
            NEAR_VECTOR(record->row.velocity, (double)ball.velocity.x, (double)ball.velocity.y,
                        (double)ball.velocity.z, AGREE);
            if (vec3_dot(record->contact.normal, record->row.velocity) <
                0.02 * vec3_length(record->row.velocity))
                break;
        }
        free(records.items);
        trial_close(&trial);
    }
    cr_assert(compared[0] > ROOMS / 2 && compared[1] > ROOMS);
}

// A turn about z, a change of unit, and the surfaces in reverse order.
typedef struct {
    double degrees, scale;
    bool reversed;
} Change;

static Vec3 changed(Vec3 v, Change change) {
    const double radians = change.degrees * M_PI / 180;
    return vec3_scale(
        (Vec3){v.x * cos(radians) - v.y * sin(radians), v.x * sin(radians) + v.y * cos(radians), v.z},
        change.scale);
}

static void change_surface(Surface *surface, Change change) {
    for (size_t i = 0; i < surface->point_count; i++)
        surface->points[i] = changed(surface->points[i], change);
    for (size_t i = 0; surface->mesh && i < surface->mesh->vertices.count; i++)
        surface->mesh->vertices.items[i] = changed(surface->mesh->vertices.items[i], change);
    surface->at = changed(surface->at, change);
    double *number = surface->numbers;
    if (surface->kind == SURFACE_BAR)
        number[0] += change.degrees, number[1] *= change.scale;
    else
        number[0] *= surface->kind == SURFACE_PLANE ? change.scale * change.scale : change.scale;
    if (surface->kind == SURFACE_ARC)
        number[1] += change.degrees, number[2] += change.degrees;
}

static void change_room(Trial *trial, Change change) {
    Surface *list = trial->request.surfaces.list.items;
    const size_t count = trial->request.surfaces.list.count;
    for (size_t i = 0; i < count; i++)
        change_surface(&list[i], change);
    for (size_t i = 0; change.reversed && i < count / 2; i++) {
        const Surface first = list[i];
        list[i] = list[count - 1 - i];
        list[count - 1 - i] = first;
    }
    Shot *shot = &trial->request.shot;
    shot->ball.position = changed(shot->ball.position, change);
    shot->ball.velocity = changed(shot->ball.velocity, change);
    shot->ball.radius *= change.scale;
    shot->world.gravity = changed(shot->world.gravity, change);
    geometry_free(&trial->geometry);
    cr_assert(trial_build(trial));
}

static void check_same_run(Change change) {
    size_t compared = 0;
    for (uint64_t index = 0; index < ROOMS; index++) {
        Trial trial;
        Records before = open_and_run(&trial, index), after;
        if (change.degrees == 0 || trial.request.surfaces.of_kind[SURFACE_BOX] == 0) { // a box cannot turn
            change_room(&trial, change);
            cr_assert(trial_record(&trial, ROWS_EVENTS, &after));
            cr_assert_eq(after.count, before.count, "room %d", (int)(2 * index + 1));
            const Row *want = &before.items[before.count - 1].row, *got = &after.items[after.count - 1].row;
            NEAR(got->time, want->time, AGREE);
            NEAR(vec3_distance(got->position, changed(want->position, change)) / change.scale, 0, AGREE);
            free(after.items);
            compared++;
        }
        free(before.items);
        trial_close(&trial);
    }
    cr_assert_gt(compared, ROOMS / 10);
}

Test(agreement, when_rotated) {
    check_same_run((Change){37, 1, false});
}

Test(agreement, when_the_surfaces_are_reordered) {
    check_same_run((Change){0, 1, true});
}

Test(agreement, when_scaled) {
    check_same_run((Change){0, 1e-9, false});
    check_same_run((Change){0, 1e9, false});
}
