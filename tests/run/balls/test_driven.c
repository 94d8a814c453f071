// Several balls among surfaces that move and break.
#include "harness/path.h"
#include "support/ball_box.h"

#define EXACT 1e-12
#define STACK "gravity 10|radius 0.5|restitution 0.3|ball 0,0.5|ball 0,1.5|ball 0,2.5|"

Test(driven, a_paddle_starts_a_cradle) {
    RUN("plane 1,0 move=t,0|radius 0.5|ball 1.5,0|ball 6.5,0|time 3.5");
    NEAR(ball_row_of(1, EVENT_BOUNCE, 0)->time, 3, EXACT);
    NEAR(ball_row_of(1, EVENT_END, 0)->velocity.x, 2, EXACT);
    NEAR(ball_row_of(0, EVENT_REST, -1)->position.x, 5.5, EXACT);
    NEAR(ball_row_of(0, EVENT_END, 0)->position.x, 5.5, EXACT);
}

Test(driven, a_lift_wakes_a_stack_and_carries_it) {
    RUN("plane 0,1 move=0,0.1*max(0,t-5)^2|" STACK "time 8");
    cr_assert_lt(ball_row_of(2, EVENT_REST, 0)->time, 5);
    for (uint32_t ball = 0; ball < 3; ball++)
        NEAR(ball_row_of(ball, EVENT_END, 0)->position.y - ball, 1.4, 1e-9);
    cr_assert_lt(row_count(), 100);
}

Test(driven, a_floor_that_drops_away_leaves_no_ball_in_the_air) {
    RUN("wall -2,0 2,0 move=0,-100*max(0,t-5)|" STACK "time 6");
    for (uint32_t ball = 0; ball < 3; ball++)
        NEAR(ball_row_of(ball, EVENT_END, 0)->velocity.y, -10, EXACT);
}

Test(driven, a_stack_falls_as_one_when_its_brick_breaks) {
    RUN("wall -9,0 9,0 breaks=1|" STACK "ball 5,125.5|time 6");
    for (uint32_t ball = 0; ball < 3; ball++)
        NEAR(ball_row_of(ball, EVENT_END, 0)->velocity.y, -10, EXACT);
}

Test(driven, balls_share_a_brick_and_fall_when_it_breaks) {
    RUN("wall -9,0 9,0 breaks|gravity 10|radius 0.5|restitution 0|ball 0,0.5|ball 3,5.5|time 2");
    NEAR(ball_row_of(0, EVENT_END, 0)->position.y, -4.5, EXACT);
    NEAR(ball_row_of(1, EVENT_END, 0)->position.y, -4.5, EXACT);
}

Test(driven, a_piston_crushes_a_row) {
    for (int halves = 0; halves <= 2; halves++) {
        run_rows(
            ROWS_LAST,
            "plane 1,0|plane 1,0,0,10 move=-0.1*t,0|radius 0.5|ball 1,0 vel=1,0|ball 3,0|ball 6,0|time 100|restitution %g",
            halves / 2.0);
        for (uint32_t ball = 0; ball < 3; ball++)
            NEAR(ball_row_of(ball, EVENT_CRUSH, 0)->time, 70, 1e-6);
    }
}

Test(driven, a_moving_surface_repeats_with_the_scene) {
    RUN("periodic 4,0|wall 0,0 1,0 move=0,sin(t)|radius 0.1|pos 40.5,0.6|bounces 1");
    NEAR(row_at(-1)->time, PI / 6, EXACT);
    NEAR(row_at(-1)->velocity.y, sqrt(3), 1e-10);
}

// The slow seeds are left to the soak.
Test(driven, the_promises_hold_in_shakers) {
    static const uint64_t seeds[] = {1, 3, 4, 5, 9, 11, 12, 15, 16, 17, 18, 19, 21, 22, 23};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        Trial trial;
        BallBox box;
        ball_box_open(&trial, &box, true, seeds[i]);
        cr_assert(ball_box_audit(&trial, &box), "%s\n%s", trial.problem.text, box.room.text);
        trial_close(&trial);
    }
}

Test(driven, a_row_that_is_pushed_against_a_wall_is_crushed_and_not_shot_out) {
    RUN("gravity 9.81|restitution 0.5|friction 0.2|radius 0.1|plane 0,1|plane 1,0 at=2,0|"
        "box -2,0 -1,1 move=t/2,0|ball 0,0.1|ball 0.3,0.1|time 6");
    for (uint32_t ball = 0; ball < 2; ball++)
        NEAR(ball_row_of(ball, EVENT_CRUSH, 0)->time, (3 - 0.4) * 2, 1e-4);
}

// At x = -1.3 the disc touches a ball whose centre is 0.4 further on, and that touches one at the wall.
Test(driven, a_disc_crushes_only_if_it_leaves_less_than_no_room) {
    const char *const scene =
        "gravity 9.81|restitution 0.5|friction 0.2|rolling 0.05|radius 0.1|box -2,0 2,4|time 22|"
        "circle 0,0.4 0.4 move=%g*sin(2.43*max(0,t-20)),0|ball -0.52,0.1|ball -0.8,0.1";
    run_rows(ROWS_LAST, scene, 1.299);
    cr_assert_eq(count_of(EVENT_CRUSH), 0);
    run_rows(ROWS_LAST, scene, 1.31);
    NEAR(ball_row_of(0, EVENT_CRUSH, 0)->time, 20 + (PI + asin(1.3 / 1.31)) / 2.43, 1e-4);
}
