#include "harness/path.h"

// Problem 2 of the SIAM hundred-digit challenge (Trefethen 2002). Doubles hold five digits of it.
Test(periodic, a_ray_in_a_lattice_of_mirrors) {
    run_rows(ROWS_LAST, "periodic 1,1|circle 0,0 1/3|pos 0.5,0.1|vel 1,0");
    cr_assert_eq(row_at(0)->bounces, 14);
    NEAR(vec3_length(row_at(0)->position), 0.99526291944335416, 1e-4);
}

Test(periodic, a_scene_is_the_same_as_its_copies) {
    const char *const ball =
        "plane 0,1|gravity 3|friction 0.1|radius 0.2|pos 20.3,2,0.1|vel 3,0,0.2|bounces 6|";
    char copies[4096];
    int length = 0;
    for (int i = -6; i <= 6; i++)
        length += snprintf(copies + length, sizeof copies - (size_t)length, "|bar %d,0.5 10 1.2", 20 + 2 * i);
    RUN("%s%s", ball, copies + 1);
    const Row want = *row_at(-1);
    RUN("%speriodic 2,0|bar -4,0.5 10 1.2", ball);
    cr_assert_eq(row_at(-1)->event, EVENT_BOUNCE);
    NEAR_VECTOR(row_at(-1)->position, want.position.x, want.position.y, want.position.z, 1e-11);
}

// It rolls from 5/7 of its speed, and rolling resistance then stops it.
Test(periodic, a_ball_rolls_from_copy_to_copy_with_no_row) {
    const char *const ball = "radius 0.1|pos 0.5,0.1|vel 3,0|gravity 9.81|friction 0.2|rolling 0.02|time 99|";
    RUN("%splane 0,1", ball);
    const double far = row_at(-1)->position.x;
    RUN("%speriodic 1,0|wall 0,0 1,0", ball);
    EVENTS_ARE("start slide roll rest");
    NEAR(row_at(-1)->position.x, far, 1e-12);
}

Test(periodic, sensors_repeat_and_bounds_do_not) {
    RUN("periodic 1,0|wall 0.5,-1 0.5,1 sensor|bounds -1,-1 3.25,1|pos 0,0|vel 1,0");
    EVENTS_ARE("start cross cross cross exit");
    NEAR(row_at(-2)->position.x, 2.5, 1e-15);
}

Test(periodic, a_ball_hits_a_copy_of_another) {
    RUN("periodic 10,0|radius 0.5|ball 3,0 vel=1,0|ball -19,0|time 8");
    NEAR(ball_row_of(0, EVENT_BOUNCE, 0)->time, 7, 1e-15);
    NEAR(ball_row_of(0, EVENT_BOUNCE, 0)->position.x, 10, 1e-15);
    NEAR(row_at(-1)->position.x, -18, 1e-15);
}

Test(periodic, a_ball_escapes_across_the_lattice_but_not_along_it) {
    RUN("periodic 1,0|circle 0,0 0.3|pos 0,1|vel 1,-1|bounces 9");
    EVENTS_ARE("start bounce escape");
    NEAR(row_at(-1)->time, row_at(-2)->time, 0);
    HOLDS(run_problem("periodic 1,1|circle 0,0 0.3|pos 0.5,0.5|vel 1,0|bounces 1")->text, "--time");
}

Test(periodic, balls_that_have_parted_for_good_escape) {
    static const char *const scenes[] = {"periodic 4,4|ball 0,0 vel=1,0|ball 0,2 vel=2,0",
                                         "periodic 4,0|ball 0,0 vel=1,1|ball 2,0 vel=0,-1",
                                         "periodic 4,4|ball 0,0 vel=1,2|ball 2,2 vel=1,2"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        RUN("radius 0.5|bounces 1|%s", scenes[i]);
        EVENTS_ARE("start escape start escape");
    }
    RUN("radius 0.5|bounces 1|periodic 4,0|ball 0,0 vel=1,0.001|ball 0,9");
    cr_assert_eq(count_of(EVENT_BOUNCE), 2);
}

Test(periodic, any_axis_may_be_the_only_one) {
    static const char *const scenes[] = {"periodic 3,0,0|sphere 0,1,0 1|pos 1,5,0|vel 2,-2,0",
                                         "periodic 0,3,0|sphere 0,0,1 1|pos 0,1,5|vel 0,2,-2",
                                         "periodic 0,0,3|sphere 1,0,0 1|pos 5,0,1|vel -2,0,2"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        RUN("%s", scenes[i]);
        NEAR(row_of(EVENT_BOUNCE, 0)->time, 2, 1e-12);
    }
}

Test(periodic, the_last_bounce_of_a_ball_alone_is_its_last_row) {
    RUN("periodic 1,0|wall 0,0 1,0|gravity 10|restitution 0|radius 0.1|vel 1,0|bounces 1");
    EVENTS_ARE("start bounce");
}

// A ray in a lattice of discs, by the quadratic for each disc near its line. Returns the time to its next
// hit.
static double next_disc(Vec3 *position, Vec3 *velocity, double radius) {
    double soonest = INFINITY;
    Vec3 struck = VEC3_ZERO;
    for (int step = 0; step < soonest + 2; step++)
        for (int near = 0; near < 9; near++) {
            const Vec3 passed = vec3_madd(*position, *velocity, step);
            const int column = near % 3 - 1, line = near / 3 - 1;
            const Vec3 centre = {round(passed.x) + column, round(passed.y) + line, 0},
                       offset = vec3_sub(*position, centre);
            const double closing = -vec3_dot(offset, *velocity), miss = vec3_cross(offset, *velocity).z,
                         time = closing - sqrt(radius * radius - miss * miss);
            if (closing > 0 && time < soonest)
                soonest = time, struck = centre;
        }
    *position = vec3_madd(*position, *velocity, soonest);
    const Vec3 normal = vec3_unit(vec3_sub(*position, struck));
    *velocity = vec3_madd(*velocity, normal, -2 * vec3_dot(normal, *velocity));
    return soonest;
}

// Each flight is checked from the row before it, since the path is chaotic. Among the smallest discs a flight
// passes hundreds of copies, and some are too long for the fast path.
Test(periodic, every_flight_in_a_lattice_ends_on_the_first_disc_in_its_way) {
    static const double radii[] = {0.45, 0.3, 0.02, 0.0005};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        RUN("periodic 1,1|circle 0,0 %g|pos 0.5,0.1|angle 37|speed 1|time 1e9|bounces 200", radii[i]);
        cr_assert_eq(count_of(EVENT_BOUNCE), 200);
        for (int k = 0; k < 200; k++) {
            Vec3 position = row_at(k)->position, velocity = row_at(k)->velocity;
            NEAR(row_at(k + 1)->time - row_at(k)->time, next_disc(&position, &velocity, radii[i]), 1e-7);
            NEAR(vec3_distance(row_at(k + 1)->position, position), 0, 1e-7);
        }
    }
}

// The effort counts the stepper's searches, of which the fast path makes none.
Test(periodic, a_ball_in_a_lattice_takes_the_fast_path) {
    cr_assert_lt(
        effort_of("periodic 1,1\ncircle 0,0 0.3\npos 0.4,0.1\nangle 37\nspeed 1\ntime 10000").features, 1000);
}

// A Galton board that has no end, with bounds that do not repeat. Its copies are few enough to be listed.
Test(periodic, a_fall_through_a_lattice_is_that_through_its_copies) {
    const char *const ball =
        "gravity 1|friction 0.1|restitution 0.6|radius 0.05|pos 0.3,0.4|vel 3,1|bounces 6|"
        "bounds -7.5,-7.5 7.5,7.5";
    char copies[8192];
    int length = 0;
    for (int x = -8; x <= 8; x++)
        for (int y = -8; y <= 8; y++)
            length += snprintf(copies + length, sizeof copies - (size_t)length, "|circle %d,%d 0.1", x, y);
    RUN("%s%s", ball, copies);
    const Row want = *row_at(-1);
    RUN("%s|periodic 1,1|circle 0,0 0.1", ball);
    cr_assert(row_at(-1)->event == want.event && row_at(-1)->bounces == want.bounces);
    NEAR(vec3_distance(row_at(-1)->position, want.position), 0, 1e-8);
    run_rows(ROWS_LAST, "periodic 1,1|circle 0,0 0.01|pos 0.5,0.4|vel 7,0|bounds -9,-9 6.25,9");
    cr_assert_eq(row_at(-1)->event, EVENT_EXIT);
    NEAR(row_at(-1)->time, 5.75 / 7, 1e-15);
}

Test(periodic, skipped_bounces_end_where_written_ones_do) {
    const char *const scene =
        "periodic 0.7,1.1,1.3|sphere 0,0,0 0.25|pos 0.3,0.4,0.5|vel 1,1.4,1.7|time 1e9|bounces 500";
    RUN("%s", scene);
    const Row want = *row_at(-1);
    run_rows(ROWS_LAST, scene);
    cr_assert(row_at(0)->time == want.time && vec3_equal(row_at(0)->position, want.position));
}
