// Friction at a bounce, and in lasting contact with one surface.
#include "harness/path.h"

#define EXACT 1e-12
#define CLOSE 1e-10

#define TABLE "plane 0,1|radius 0.1|pos 0,0.1|gravity 10|"
#define SLOPE "plane 3,4|radius 0.5|pos 0.3,0.4|gravity 10|" // 6 along it, 8 into it
#define DOME "sphere 0,0,0 0.9|radius 0.1|gravity 10|"

Test(friction, a_bounce_skids_or_grips) {
    const char *const shot = "plane 0,1|radius 0.1|vel 3,-2,4|restitution 0.5|bounces 1";
    RUN("%s|friction 0.1", shot);
    NEAR_VECTOR(row_at(-1)->velocity, 2.82, 1, 3.76, EXACT);
    NEAR_VECTOR(row_at(-1)->spin, 6, 0, -4.5, EXACT);
    RUN("%s|friction 2|inertia 2/3", shot);
    NEAR_VECTOR(row_at(-1)->velocity, 1.8, 1, 2.4, EXACT);
    NEAR_VECTOR(row_at(-1)->spin, 24, 0, -18, EXACT);
    NEAR(row_at(-1)->energy, (10 + 9 * 2 / 3.0) / 2, EXACT);
}

Test(friction, topspin_drives_the_ball_on_and_backspin_brings_it_back) {
    for (int spin = -210; spin <= 210; spin += 420) {
        RUN("plane 0,1|radius 0.1|vel 7,-9|friction 1|spin 0,5,%d|bounces 1", spin);
        NEAR(row_at(-1)->velocity.x, spin < 0 ? 11 : -1, EXACT);
        NEAR(row_at(-1)->spin.y, 5, EXACT);
    }
}

Test(friction, a_puck_and_a_point_keep_their_spin_to_themselves) {
    const char *const balls[] = {"radius 0.1|inertia inf", "radius 0"};
    for (size_t i = 0; i < COUNT_OF(balls); i++) {
        RUN("wall -9,0 9,0|vel 3,-2|friction 0.25|spin -500|bounces 1|%s", balls[i]);
        NEAR_VECTOR(row_at(-1)->velocity, 2, 2, 0, EXACT);
        NEAR(row_at(-1)->spin.z, -500, 0);
    }
}

Test(friction, sliding_turns_into_rolling_at_five_sevenths) {
    RUN(TABLE "vel 7,0|friction 0.2");
    EVENTS_ARE("start slide roll end");
    NEAR(row_at(2)->time, 1, EXACT);
    NEAR_VECTOR(row_at(2)->spin, 0, 0, -50, EXACT);
    NEAR(row_at(-1)->distance, 6 + 9 * 5, EXACT);
    NEAR(row_at(-1)->energy, 0.7 * 25 + 1, EXACT);
}

Test(friction, a_puck_stops_and_a_ball_rolls_to_rest) {
    RUN(TABLE "vel 3,0,4|friction 0.25|inertia inf");
    EVENTS_ARE("start slide rest");
    NEAR_VECTOR(row_at(-1)->position, 3, 0.1, 4, EXACT);
    RUN(TABLE "vel 2,0|spin 0,7,-20|friction 0.5|rolling 0.05");
    EVENTS_ARE("start roll rest");
    NEAR(row_at(-1)->time, 4, EXACT);
    NEAR_VECTOR(row_at(-1)->spin, 0, 7, 0, EXACT);
}

// In so short a way the bowl is a fixed slope, so the time to stop is proportional to the speed.
Test(friction, a_ball_that_barely_moves_in_a_bowl_comes_to_rest) {
    const double speeds[] = {1e-5, 1e-7, 1e-9};
    double first = 0;
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        RUN("sphere 0,0,0 5|radius 0.5|gravity 10|friction 1|rolling 0.2|spin-friction 0.02|pos 0.4,-sqrt(20),0.3|"
            "vel 3*%g,0,-4*%g",
            speeds[i], speeds[i]);
        cr_assert_eq(row_at(-1)->event, EVENT_REST);
        first = i == 0 ? row_at(-1)->time / speeds[i] : first;
        NEAR(row_at(-1)->time / speeds[i], first, 1e-4);
    }
}

Test(friction, on_a_slope_a_ball_rolls_slips_or_holds) {
    const struct {
        const char *settings, *events;
        double acceleration;
    } cases[] = {{"friction 1", "start roll end", 30.0 / 7},
                 {"friction 3/14", "start roll end", 30.0 / 7},
                 {"friction 0.2", "start slide end", 4.4},
                 {"friction 1|rolling 0.5", "start roll end", 2.0 / 7},
                 {"friction 1|rolling 0.6", "start rest", 0},
                 {"friction 0.75|inertia inf", "start rest", 0},
                 {"friction 0.7|inertia inf", "start slide end", 0.4}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        RUN(SLOPE "%s|time 2", cases[i].settings);
        EVENTS_ARE(cases[i].events);
        NEAR(row_at(-1)->distance, 2 * cases[i].acceleration, EXACT);
    }
}

// With a pull D along the slope and a braking F, F |slip| + D . slip falls at the rate F^2 - D^2.
Test(friction, a_slip_across_a_slope_ends_at_its_exact_time) {
    for (int percent = 76; percent < 400; percent += 40) {
        const double braking = 8 * percent / 100.0, time = (braking * 5 - 6 * 3) / (braking * braking - 36);
        RUN(SLOPE "vel -2.4,1.8,4|friction %d/100|inertia inf|time 100", percent);
        NEAR(row_of(EVENT_REST, 0)->time, time, CLOSE);
        RUN(SLOPE "vel -2.4,1.8,4|friction %d/350|time 100", percent);
        NEAR(row_of(EVENT_ROLL, 0)->time, time, CLOSE);
    }
}

Test(friction, a_ball_that_rolls_off_a_dome_slips_before_it_leaves) {
    RUN(DOME "vel 1,0|spin -10|friction 0.5|time 1");
    EVENTS_ARE("start roll slide leave end");
    const Vec3 at = row_at(2)->position;
    const double squared_speed = 1 + 20 * (1 - at.y) / 1.4;
    NEAR(10 * at.x * 2 / 7, 0.5 * (10 * at.y - squared_speed), CLOSE);
    NEAR(vec3_dot(row_at(3)->velocity, row_at(3)->velocity), 10 * row_at(3)->position.y, CLOSE);
    check_marches((Ground){MARCH_ROLL, VEC3_ZERO, 1}, row_at(1), row_at(2));
}

Test(friction, a_slip_that_turns_as_it_begins) {
    run_rows(ROWS_ALL, DOME "vel 1,0|spin 0,30,-10|friction 0.3|drag 0.1|dt 0.02|time 1");
    EVENTS_ARE("start roll slide leave end");
    const Record *slide = record_of(EVENT_SLIDE, 0);
    check_marches((Ground){MARCH_ROLL, VEC3_ZERO, 1}, row_at(0), &slide->row);
    check_marches((Ground){MARCH_SLIDE, VEC3_ZERO, 1}, &slide[2].row, row_of(EVENT_LEAVE, 0));
}

Test(friction, with_air_on_a_slope_and_in_a_bowl) {
    const char *const rest = "drag 0.05|damping 0.1|magnus 0.003|wind 1,0,-2|rolling 0.02|time 1.5";
    const Vec3 normal = {0.6, 0.8, 0};
    RUN(SLOPE "vel 0,0,9|spin 5,-20,30|friction 0.25|%s", rest);
    check_marches((Ground){MARCH_SLIDE, normal, 0}, row_at(0), row_at(-1));
    RUN(SLOPE "vel 0,0,2|spin 3.2,-2.4,0|friction 1|%s", rest);
    check_marches((Ground){MARCH_ROLL, normal, 0}, row_at(0), row_at(-1));
    RUN("sphere 0,0,0 1.1|radius 0.1|gravity 10|pos 0.6,-0.8|vel 0,0,2|spin 40,0,90|friction 0.1|%s", rest);
    check_marches((Ground){MARCH_SLIDE, VEC3_ZERO, -1}, row_at(0), row_at(-1));
    RUN("sphere 0,0,0 1.1|radius 0.1|gravity 10|pos 0,-1|vel 1,0,2|spin 20,15,-10|friction 1|%s", rest);
    check_marches((Ground){MARCH_ROLL, VEC3_ZERO, -1}, row_at(0), row_at(-1));
}

// Rolling in this wind needs 2/7 of its push. So v' = 5/7 (10 - v) - 4 until v = 6.5, where that is all the
// friction that there is. The slip then keeps the resistance: v' = (10 - v) - 1 - 4, and the rim gains 2.5
// - 4.
Test(friction, a_slip_that_grows_out_of_a_roll_keeps_the_resistance) {
    RUN(TABLE "vel 7,0|spin -70|wind 10,0|damping 1|friction 0.1|rolling 0.4|time 2");
    EVENTS_ARE("start roll slide end");
    const double onset = 1.4 * log(2.6 / 2.1);
    NEAR(row_at(2)->time, onset, CLOSE);
    NEAR(row_at(-1)->velocity.x, 5 + 1.5 * exp(onset - 2), CLOSE);
    NEAR(-0.1 * row_at(-1)->spin.z, 6.5 - 1.5 * (2 - onset), CLOSE);
}

// The ball rolls from a rough slope onto one where it cannot, and gains 6 - 0.05 x 8 there.
Test(friction, a_slip_that_begins_abruptly_has_no_resistance) {
    RUN("wall -8,6 0,0 friction=1|wall 0,0 80,-60 friction=0.05|radius 0.5|pos -0.5,1|gravity 10|rolling 0.1|time 2");
    const Row *slide = row_of(EVENT_SLIDE, 0);
    NEAR(vec3_length(row_at(-1)->velocity), vec3_length(slide->velocity) + 5.6 * (2 - slide->time), CLOSE);
}

Test(friction, a_coin_funnel_drains) {
    RUN("curve s,-0.02/s 0.03 0.5 revolve|plane 0,1,0,-1 stop|gravity 9.81|radius 0.008|pos 0.45,-0.03|vel 0,0,0.6|"
        "friction 0.4|rolling 0.003|restitution 0.5|time 200");
    cr_assert_eq(row_at(-1)->event, EVENT_STOP);
    cr_assert_lt(row_count(), 100);
}

Test(friction, a_ball_let_go_at_the_rim_slides_before_it_rolls) {
    RUN("circle 0,0 1.1|radius 0.1|pos -1,0|gravity 10|friction 1|time 0.7");
    EVENTS_ARE("start slide roll end");
    cr_assert_lt(row_at(2)->energy, 0);
    NEAR(row_at(3)->energy, row_at(2)->energy, CLOSE);
}

Test(friction, each_surface_has_its_own_and_a_rougher_patch_counts) {
    const char *const floors[] = {"wall -1,0 2,0 friction=0|wall 2,0 5,0|wall 5,0 99,0 friction=0",
                                  "plane 0,1 friction=0|wall 2,0 5,0",
                                  "polygon 2,0,-1 5,0,-1 5,0,1 2,0,1|plane 0,1 friction=0"};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        RUN("%s|friction 0.15|radius 0.1|inertia inf|pos 0,0.1|vel 5,0|gravity 10", floors[i]);
        EVENTS_ARE("start slide slide slide end");
        NEAR(row_at(-1)->velocity.x, 4, EXACT);
    }
}

Test(friction, without_it_a_spinning_ball_is_never_at_rest) {
    RUN(TABLE "spin 3");
    EVENTS_ARE("start slide end");
    RUN(TABLE "spin 0,3,0");
    EVENTS_ARE("start rest");
}
