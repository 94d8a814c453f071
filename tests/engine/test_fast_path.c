// The fast path gives what the stepper would.
#include "engine/fast_path.h"
#include "harness/path.h"
#include "harness/rig.h"
#include "support/lumpy.h"
#include "support/room.h"

#include <stdlib.h>

enum { ROOMS = 3000, BOUNCES = 4 };

// False if there is none within the time limit.
static bool step_to_next_bounce(Rig *rig, bool resolved) {
    const double limit = rig->model.shot->schedule.time;
    if (resolved)
        rig_advance(rig, limit);
    for (;; rig_advance(rig, limit)) {
        rig_look_ahead(rig);
        if (rig->resolution.has_event || rig->clock >= limit)
            return rig->resolution.has_event;
    }
}

// Returns how many bounces there were, which is the same for both.
static size_t check_against_the_stepper(Rig *rig, const Records *rows, const char *scene) {
    size_t count = 0;
    for (const Record *got = rows->items; got < rows->items + rows->count; got++) {
        if (got->row.event != EVENT_BOUNCE)
            continue;
        cr_assert(step_to_next_bounce(rig, count++ > 0), "a bounce too many in\n%s", scene);
        const Event *want = &rig->resolution.event;
        cr_assert(surface_set_equal(&got->surfaces, &want->surfaces) &&
                      got->contact.face == want->contact.face,
                  "%s", scene);
        NEAR(got->row.time, (double)rig->clock, 1e-9);
        NEAR(vec3_distance(got->row.velocity, want->twist.linear), 0, 1e-9);
        NEAR(rig->model.inertia.arm * vec3_distance(got->row.spin, want->twist.angular), 0, 1e-9);
        NEAR(vec3_distance(got->contact.point, want->contact.point), 0, 1e-9);
    }
    cr_assert(count == BOUNCES || !step_to_next_bounce(rig, count > 0), "a bounce too few in\n%s", scene);
    return count;
}

// Half the rooms are full of exact ties.
Test(fast_path, agrees_with_the_stepper) {
    size_t bounces = 0;
    for (uint64_t seed = 0; seed < ROOMS; seed++) {
        Rig rig;
        Room room;
        Records rows;
        (seed % 7 ? room_open : room_open_curved)(&rig.trial, &room, seed % 4 < 2 ? ROOM_IDEAL : ROOM_REAL,
                                                  seed);
        rig.trial.request.shot.world.air = (Air){0};
        rig.trial.request.shot.schedule.bounces = BOUNCES;
        cr_assert(trial_record(&rig.trial, ROWS_EVENTS, &rows), "%s", rig.trial.problem.text);
        rig_begin(&rig);
        bounces += check_against_the_stepper(&rig, &rows, room.text);
        free(rows.items);
        rig_close(&rig);
    }
    cr_assert_gt(bounces, ROOMS);
}

// The third hit is in the corner.
Test(fast_path, takes_clear_hits_and_leaves_the_rest) {
    Rig rig;
    FastPath path;
    Bounce last;
    Sum clock = {0, 0};
    rig_open(&rig, "box 0,0 4,3|pos 1,1|vel 11,2");
    rig_look_ahead(&rig);
    fast_path_open(&path, &rig.model, &rig.ball);
    cr_assert(rig.resolution.is_clear &&
              fast_path_enter(&path, &rig.ball, &rig.scratch.solver.manifold, &last));
    cr_assert_eq(fast_path_skip(&path, &last, &clock, 100, INFINITY), 2);
    NEAR(clock.value, 7.0 / 11, 1e-15);
    fast_path_close(&path);
    rig_close(&rig);
}

// In so large a BVH, a long flight is searched several branches at a time.
Test(fast_path, agrees_with_the_stepper_in_a_fine_mesh) {
    Rig rig;
    Trial *trial = &rig.trial;
    Records rows;
    cr_assert(trial_read(trial, "pos 0,0,0\nvel 1,1.37,0.71\nradius 0.001\nbounces 2000") &&
              lumpy_add(&trial->request.surfaces, 200, 0.15, &trial->problem) && trial_build(trial) &&
              trial_record(trial, ROWS_EVENTS, &rows));
    cr_assert_eq(rows.count, 2001);
    rig_begin(&rig);
    for (const Record *got = rows.items + 1; got < rows.items + rows.count; got++) {
        rig.ball.body = (Body){got[-1].row.position, .twist.linear = got[-1].row.velocity};
        cr_assert(step_to_next_bounce(&rig, false));
        NEAR(vec3_distance(got->row.position, rig.resolution.event.position), 0, 1e-9);
    }
    free(rows.items);
    rig_close(&rig);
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

Test(fast_path, the_path_does_not_depend_on_what_is_watched) {
    check_unwatched("box -2,-2 2,2\ncircle 0.3,0 1\npos 1.5,1.5\nvel 1,0.37\ntime 2000\n");
    check_unwatched("plane 0,1,0,-1\nplane 1,0,0,-1\nplane 3,4,0,4\npos 0.1,0.2\nvel 1,0.37\ntime 2000\n");
}

Test(fast_path, both_ends_of_an_arc_at_almost_one_time) {
    for (int power = -12; power < -7; power++) {
        RUN("box -10,-10 10,10|arc 0,0 1 45 135|radius 1.1|pos 1e%d,-5|vel 0,1|bounces 3", power);
        cr_assert_eq(count_of(EVENT_BOUNCE), 3);
        NEAR(row_at(2)->time, row_at(1)->time, 1e-6);
    }
}

Test(fast_path, slanting_walls_do_not_wear_the_speed_away) {
    run_rows(ROWS_LAST,
             "plane 1,3,0,-5|plane 1,3,0,5|plane 7,-2,0,-9|plane 7,-2,0,9|vel 0.6,0.8|bounces 1e6");
    NEAR(vec3_length(row_at(-1)->velocity), 1, 1e-12);
}

// Returns how many bounces it takes at one go, up to 1,000.
static uint64_t count_fast_bounces(const char *scene) {
    Rig rig;
    FastPath path;
    Bounce last;
    rig_open(&rig, scene);
    rig_look_ahead(&rig);
    fast_path_open(&path, &rig.model, &rig.ball);
    cr_assert(rig.resolution.is_clear &&
              fast_path_enter(&path, &rig.ball, &rig.scratch.solver.manifold, &last));
    const uint64_t count = fast_path_skip(&path, &last, &(Sum){0, 0}, 1000, INFINITY);
    fast_path_close(&path);
    rig_close(&rig);
    return count;
}

#define HEAVY "|radius 0.1|gravity 9.81|time inf|pos 0.3,0.4,0.5|vel 1,1.37"

Test(fast_path, takes_parabolas_and_friction) {
    const char *const scenes[] = {
        "plane 0,1|plane 1,0|plane 1,0,0,1" HEAVY,
        "box 0,0,0 1,2,3|friction 1e-6" HEAVY,
        "box -1,-1 1,1|circle 0,-0.5 0.3" HEAVY,
        "arc 0,0 1 180 360|wall -1,0 -1,2|wall 1,0 1,2" HEAVY,
        "sphere 0,0,0 1" HEAVY,
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        cr_assert_eq(count_fast_bounces(scenes[i]), 1000, "%s", scenes[i]);
}

// Each hop lasts 2, and the way along x is a folded line. Rounding makes a random walk of the energy, so the
// error in the height grows as the count to the power 1.5.
Test(fast_path, a_million_bounces_under_gravity) {
    run_rows(ROWS_LAST, "box 0,0 4,9|pos 1,5|vel 0.37,0|gravity 10|time 2000000.5");
    NEAR(row_at(-1)->position.x, 1.185, 1e-9);
    NEAR(row_at(-1)->position.y, 3.75, 1e9 * REAL_EPSILON);
}

Test(fast_path, a_point_hops_on_the_end_of_an_upright_wall) {
    RUN("plane 0,1,0,-9|wall 0,0 0,-1|pos 0,5|gravity 10|restitution 0.5|bounces 4");
    NEAR(row_at(-1)->time, 2.75, 1e-12);
    NEAR(row_at(-1)->position.y, 0, 1e-12);
}

Test(fast_path, a_parabola_leaves_the_bounds_between_two_bounces) {
    RUN("plane 0,1|bounds -9,-1 9,3.2|pos 0,1|vel 0,-8|gravity 10");
    EVENTS_ARE("start bounce exit");
    NEAR(row_at(-1)->velocity.y, sqrt(84 - 64.0), 1e-12);
}
