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
