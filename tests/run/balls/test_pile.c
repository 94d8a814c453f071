#include "harness/path.h"
#include "support/ball_box.h"

#define ON_THE_FLOOR "plane 0,1|gravity 9.81|radius 0.5|"

Test(pile, a_collapse_ends_with_the_momentum_shared) {
    run_rows(ROWS_LAST, "radius 0.5|restitution 0.05|ball 0,0 vel=1,0|ball 1.5,0|ball 3,0");
    NEAR(row_at(0)->velocity.x + row_at(1)->velocity.x + row_at(2)->velocity.x, 1, 1e-12);
    for (long ball = 0; ball < 3; ball++)
        NEAR(row_at(ball)->velocity.x, 1 / 3.0, 1e-3);
}

Test(pile, a_dropped_ball_comes_to_rest_on_another_whatever_their_masses) {
    for (int power = -4; power <= 4; power += 2) {
        RUN(ON_THE_FLOOR "restitution 0.5|ball 0,0.5|ball 0,2.5 mass=1e%d|time inf", power);
        NEAR(ball_row_of(1, EVENT_REST, -1)->position.y, 1.5, 1e-6);
        cr_assert_lt(row_count(), 300);
    }
}

Test(pile, a_stack_at_rest_makes_no_bounce) {
    RUN(ON_THE_FLOOR "ball 0,0.5|ball 0,1.5|ball 0,2.5");
    cr_assert_eq(count_of(EVENT_BOUNCE) + count_of(EVENT_END), 0);
    NEAR(ball_row_of(2, EVENT_REST, -1)->position.y, 2.5, 1e-12);
}

// Friction keeps the angular momentum about the floor, 0.4 R^2 w = 2 (1.4 R v).
Test(pile, a_spinning_ball_pushes_another) {
    run_rows(ROWS_LAST, ON_THE_FLOOR
             "friction 0.2|ball-friction 0|restitution 0.5|ball 0,0.5 spin=-10|ball 1,0.5|time 3");
    NEAR(row_at(0)->velocity.x + row_at(1)->velocity.x, 10 / 7.0, 1e-6);
    NEAR(row_at(1)->velocity.x, 5 / 7.0, 1e-3);
}

Test(pile, a_resting_ball_falls_when_the_ball_under_it_is_knocked_away) {
    RUN(ON_THE_FLOOR "restitution 0.5|ball-restitution 1|ball 0,0.5|ball 0,1.5|ball -41,0.5 vel=20,0|time 9");
    cr_assert_lt(ball_row_of(1, EVENT_REST, 0)->time, 1);
    run_rows(ROWS_LAST,
             ON_THE_FLOOR "restitution 0.5|ball 0,0.5|ball 0,1.5|ball -41,0.5 vel=20,0 mass=9|time 9");
    NEAR(row_at(1)->position.y, 0.5, 1e-9);
}

Test(pile, a_slow_hit_on_a_resting_stack_is_exact) {
    RUN(ON_THE_FLOOR "ball 0,0.5|ball 0,1.5|ball -1.01,0.5 vel=0.001,0|time 10.01");
    NEAR(ball_row_of(0, EVENT_BOUNCE, 0)->time, 10, 1e-9);
    NEAR(ball_row_of(0, EVENT_BOUNCE, 0)->velocity.x, 0.001, 1e-9);
}

Test(pile, slow_elastic_blocks_on_a_floor_still_count_pi) {
    run_rows(ROWS_LAST, ON_THE_FLOOR "plane 1,0|ball 1,0.5|ball 3,0.5 vel=-0.001,0 mass=1e6|time 1e4");
    cr_assert_eq(row_at(0)->bounces, 3141);
}

Test(pile, a_row_that_fills_its_box_loses_only_its_motion_along_it) {
    RUN("box 0,0 3,5|radius 0.5|ball 0.5,1 vel=1,1|ball 1.5,1|ball 2.5,1|time 1");
    NEAR_VECTOR(ball_row_of(0, EVENT_END, 0)->velocity, 0, 1, 0, 1e-12);
    cr_assert_eq(count_of(EVENT_END), 1);
}

// The blow crosses a gap of 1e-6 and comes back, 5000 times in 0.01.
Test(pile, an_ideal_row_with_any_room_rattles_exactly) {
    run_rows(ROWS_LAST, "box 0,0 2.000001,5|radius 0.5|ball 0.5,1 vel=1,0|ball 1.5000005,1|time 0.01");
    NEAR(row_at(0)->energy + row_at(1)->energy, 0.5, 1e-12);
    NEAR((double)row_at(1)->bounces, 15000, 1e-3);
}

Test(pile, two_elastic_balls_climb_a_ramp_together_without_a_flood_of_rows) {
    RUN("wall -9,0 2,0|arc 2,2 2 270 360|gravity 9.81|radius 0.25|ball 0,0.25 vel=4,0|ball 0.5,0.25 vel=4,0|ball -3,0.25|time 3");
    cr_assert_lt(row_count(), 100);
}

Test(pile, discs_settle_in_a_box_and_none_floats) {
    enum { COUNT = 60 };
    run_rows(
        ROWS_LAST,
        "box 0,0 6,25|random-balls %d 0,0 6,25|radius 0.5|gravity 9.81|restitution 0.5|friction 0.3|rolling 0.02|time 300",
        COUNT);
    cr_assert_eq(count_of(EVENT_REST), COUNT);
    for (long i = 0; i < COUNT; i++) {
        const Vec3 at = row_at(i)->position;
        bool is_held_up = at.y < 0.5 + 1e-5;
        for (long j = 0; j < COUNT; j++) {
            const double apart = vec3_distance(at, row_at(j)->position);
            cr_assert(i == j || apart > 1 - 25e-9);
            is_held_up |= row_at(j)->position.y < at.y && apart < 1 + 1e-3;
        }
        cr_assert(is_held_up, "ball%ld floats", i + 1);
    }
}

// A slice of the soak, and boxes in which a ball is wedged, or a row is loaded or closes round a period. The
// slow seeds are left to the soak.
Test(pile, random_boxes_keep_the_promises) {
    static const uint64_t seeds[] = {1, 2, 3, 4, 5, 7, 8, 9, 11, 12, 13, 16, 64, 430, 432, 1982};
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        Trial trial;
        BallBox box;
        ball_box_open(&trial, &box, false, seeds[i]);
        cr_assert(ball_box_audit(&trial, &box), "box %d: %s", (int)seeds[i], trial.problem.text);
        trial_close(&trial);
    }
}

Test(pile, a_ball_does_not_rest_while_friction_slows_its_spin) {
    RUN(ON_THE_FLOOR "restitution 0.5|spin-friction 0.05|ball 0,0.5 spin=0,10,0|ball 0,1.5|time 99");
    cr_assert_gt(ball_row_of(0, EVENT_REST, 0)->time, 1);
    NEAR(vec3_length(ball_row_of(0, EVENT_REST, -1)->spin), 0, 0);
}
