// A scene that moves steadily as a whole is the still scene, seen from another frame.
#include "harness/check.h"
#include "support/maker.h"

#include <string.h>

// A room is chaotic, so only its first events can agree.
enum { EVENTS = 5 };
#define TOLERANCE 1e-9

// The number of bounces that follow so short a hop is not fixed.
#define VANISHING_HOP 1e-3

static void open_moving(Trial *trial, Room still, const Shot *shot, Vec3 frame) {
    Room room = {.length = 0};
    Maker maker = {.room = &room};
    for (char *rest, *line = strtok_r(still.text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (room_line_is_surface(line))
            say(&maker, "%s move=%g*t,%g*t,%g*t\n", line, frame.x, frame.y, frame.z);
        else
            say(&maker, "%s\n", line);
    cr_assert(trial_open(trial, room.text), "%s", trial->problem.text);
    trial->request.shot.ball.velocity = vec3_add(shot->ball.velocity, frame);
    trial->request.shot.world.air.wind = frame;
}

static Records first_events(Trial *trial) {
    Records records;
    trial->request.shot.schedule.bounces = EVENTS;
    trial->request.shot.schedule.settle = 1e-5; // its default follows the speed
    cr_assert(trial_record(trial, ROWS_EVENTS, &records), "%s", trial->problem.text);
    return records;
}

// Up to lasting contact on several surfaces, which is followed in steps; and to rest, which is not the same
// in both.
static int compare(const Records *still, const Records *moving, Vec3 frame, const char *text) {
    int count = 0;
    for (size_t i = 0; i < still->count && i < moving->count && count <= EVENTS; i++, count++) {
        const Row *a = &still->items[i].row, *b = &moving->items[i].row;
        if (a->event == EVENT_REST ||
            (a->event == EVENT_BOUNCE && a->time - still->items[i - 1].row.time < VANISHING_HOP) ||
            still->items[i].surfaces.count > 1)
            break;
        cr_assert_eq(a->event, b->event, "row %zu of\n%s", i, text);
        const double error = fabs(a->time - b->time) +
                             vec3_distance(vec3_madd(a->position, frame, a->time), b->position) +
                             vec3_distance(vec3_add(a->velocity, frame), b->velocity) +
                             a->shot->ball.radius * vec3_distance(a->spin, b->spin);
        cr_assert_leq(error, TOLERANCE * (1 + a->time), "%g in row %zu of\n%s", error, i, text);
    }
    return count;
}

Test(relativity, a_room_that_moves_steadily_is_the_still_room) {
    int compared = 0;
    for (uint64_t seed = 1; seed < 600; seed += 2) {
        Trial still, moving;
        Room room;
        room_open(&still, &room, seed % 8 < 4 ? ROOM_IDEAL : ROOM_REAL, seed);
        const Vec3 frame = {0.75, -1.25, room.planar ? 0 : 0.5};
        open_moving(&moving, room, &still.request.shot, frame);
        const Records a = first_events(&still), b = first_events(&moving);
        compared += compare(&a, &b, frame, room.text);
        free(a.items), free(b.items);
        trial_close(&still), trial_close(&moving);
    }
    cr_assert_gt(compared, 1200);
}

Test(relativity, the_first_bounces_agree_to_twelve_digits) {
    const Room room = {
        .text =
            "box -4,-4,-4 4,4,4\nsphere 1,1,1 1\nradius 0.1\npos -2,0,0\nvel 3,1,1.3\ngravity 1\nfriction 0.2\nrestitution 0.9\ntime 20"};
    const Vec3 frame = {3, 2, -1};
    Trial still, moving;
    cr_assert(trial_open(&still, room.text));
    open_moving(&moving, room, &still.request.shot, frame);
    const Records a = first_events(&still), b = first_events(&moving);
    for (size_t i = 1; i <= 3; i++) {
        const Vec3 want = vec3_madd(a.items[i].row.position, frame, a.items[i].row.time);
        NEAR_VECTOR(b.items[i].row.position, want.x, want.y, want.z, 1e-12);
    }
    free(a.items), free(b.items);
    trial_close(&still), trial_close(&moving);
}
