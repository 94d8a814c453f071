// The short cut through clean bounces gives what the event loop would.
#include "harness/path.h"
#include "support/lumpy.h"
#include "support/room.h"

#include <stdlib.h>

enum { ROOMS = 1500 };

static Records run_room(Trial *trial, RowChoice rows, double friction) {
    Records records;
    trial->request.shot.world.gravity = VEC3_ZERO;
    trial->request.shot.world.material.friction = friction;
    trial->request.shot.schedule.bounces = 4;
    cr_assert(trial_record(trial, rows, &records), "%s", trial->problem.text);
    return records;
}

// Friction too small to feel keeps the ball off the short cut. Half the rooms are full of exact ties.
Test(shortcut, agrees_with_the_event_loop) {
    size_t bounces = 0;
    for (uint64_t seed = 0; seed < ROOMS; seed++) {
        Trial trial;
        Room room;
        room_open(&trial, &room, ROOM_IDEAL, seed);
        const Records quick = run_room(&trial, ROWS_EVENTS, 0), slow = run_room(&trial, ROWS_EVENTS, 1e-100);
        for (size_t i = 1; i < quick.count && i < slow.count; i++, bounces++) {
            const Record *got = &quick.items[i], *want = &slow.items[i];
            if (want->row.event != EVENT_BOUNCE)
                break; // in lasting contact, friction of any size can press the ball on
            cr_assert(surface_set_equal(&got->surfaces, &want->surfaces) &&
                          got->contact.face == want->contact.face,
                      "%s", room.text);
            NEAR(got->row.time, want->row.time, 1e-9);
            NEAR(vec3_distance(got->row.velocity, want->row.velocity), 0, 1e-9);
            NEAR(vec3_distance(got->contact.point, want->contact.point), 0, 1e-9);
        }
        free(quick.items);
        free(slow.items);
        trial_close(&trial);
    }
    cr_assert_gt(bounces, ROOMS);
}

// In so large a tree, a long flight is searched several branches at a time.
Test(shortcut, agrees_with_the_event_loop_in_a_fine_mesh) {
    Trial trial;
    Records quick;
    cr_assert(trial_read(&trial, "pos 0,0,0\nvel 1,1.37,0.71\nradius 0.001\nbounces 2000") &&
              lumpy_add(&trial.request.surfaces, 200, 0.15, &trial.problem) && trial_build(&trial) &&
              trial_record(&trial, ROWS_EVENTS, &quick));
    cr_assert_eq(quick.count, 2001);
    for (const Record *got = quick.items + 1; got < quick.items + quick.count; got++) {
        trial.request.shot.ball.position = got[-1].row.position;
        trial.request.shot.ball.velocity = got[-1].row.velocity;
        const Records slow = run_room(&trial, ROWS_EVENTS, 1e-100);
        NEAR(vec3_distance(got->row.position, slow.items[1].row.position), 0, 1e-9);
        free(slow.items);
    }
    free(quick.items);
    trial_close(&trial);
}

static bool keep(void *context, const Row *row) {
    *(Row *)context = *row;
    return true;
}

static void check_unwatched(const char *table) {
    Trial trial;
    Row want;
    cr_assert(trial_open(&trial, table));
    cr_assert(run_shot(&trial.geometry, &trial.request.shot,
                       &(Sink){ROWS_LAST, .write = keep, .context = &want}, &trial.problem));
    trial_close(&trial);
    cr_assert_gt(want.bounces, 1000);
    run_rows(ROWS_ALL, "%splane 1,1 sensor|bounds -3,-3 3,3", table);
    cr_assert(vec3_equal(row_at(-1)->position, want.position) && row_at(-1)->bounces == want.bounces);
    cr_assert_gt(count_of(EVENT_CROSS), 100);
    NEAR(row_at(-1)->distance, 2000 * hypot(1, 0.37), 1e-12);
}

Test(shortcut, the_path_does_not_depend_on_what_is_watched) {
    check_unwatched("box -2,-2 2,2\ncircle 0.3,0 1\npos 1.5,1.5\nvel 1,0.37\ntime 2000\n");
    check_unwatched("plane 0,1,0,-1\nplane 1,0,0,-1\nplane 3,4,0,4\npos 0.1,0.2\nvel 1,0.37\ntime 2000\n");
}

Test(shortcut, both_ends_of_an_arc_at_almost_one_time) {
    for (int power = -12; power < -7; power++) {
        RUN("box -10,-10 10,10|arc 0,0 1 45 135|radius 1.1|pos 1e%d,-5|vel 0,1|bounces 3", power);
        cr_assert_eq(count_of(EVENT_BOUNCE), 3);
        NEAR(row_at(2)->time, row_at(1)->time, 1e-6);
    }
}

Test(shortcut, slanting_walls_do_not_wear_the_speed_away) {
    run_rows(ROWS_LAST,
             "plane 1,3,0,-5|plane 1,3,0,5|plane 7,-2,0,-9|plane 7,-2,0,9|vel 0.6,0.8|bounces 1e6");
    NEAR(vec3_length(row_at(-1)->velocity), 1, 1e-12);
}
