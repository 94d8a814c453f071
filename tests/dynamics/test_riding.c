// Lasting contact with surfaces that move.
#include "harness/path.h"

#define EXACT 1e-12
#define FITTED 1e-10
#define PLATE                                                                                                \
    "plane 0,1 move=0,%g*sin(20*pi*t)|gravity 9.81|restitution 0|radius 0.01|pos 0,0.01|vel 0,%g*20*pi|"
#define BALL "gravity 10|radius 0.1|pos 0,0.1|"

Test(riding, a_ball_leaves_a_plate_as_its_acceleration_passes_g) {
    RUN(PLATE "time 0.05", 0.005, 0.005);
    const double rate = 20 * PI, phase = asin(9.81 / (0.005 * rate * rate));
    NEAR(row_of(EVENT_LEAVE, 0)->time, phase / rate, EXACT);
    NEAR(row_of(EVENT_LEAVE, 0)->velocity.y, 0.005 * rate * cos(phase), FITTED);
    RUN(PLATE "time 10.025", 0.002, 0.002);
    EVENTS_ARE("start slide end");
    NEAR(row_at(-1)->position.y, 0.012, EXACT);
}

Test(riding, a_lift_that_stops_dead_throws_the_ball) {
    RUN("plane 0,1 move=0,2*min(t,1)|" BALL "restitution 0|vel 0,2|time 2");
    EVENTS_ARE("start slide leave bounce rest end");
    NEAR(row_of(EVENT_LEAVE, 0)->time, 1, EXACT);
    NEAR(row_of(EVENT_BOUNCE, 0)->time, 1.4, EXACT);
}

Test(riding, a_conveyor_gives_two_sevenths_of_its_speed) {
    RUN("plane 0,1 move=2*t,0|" BALL "friction 0.3");
    NEAR(row_of(EVENT_ROLL, 0)->time, 2 / (3.5 * 3), EXACT);
    NEAR(row_of(EVENT_ROLL, 0)->velocity.x, 4.0 / 7, EXACT);
    RUN("plane 0,1 move=2*t,0|" BALL "friction 0.3|rolling 0.1");
    NEAR(row_at(-1)->velocity.x, 2, EXACT);
}

// Weltner 1979. The second floor is a disc that is let into a fixed one.
Test(riding, a_ball_on_a_turntable_circles_at_two_sevenths_of_its_rate) {
    const char *const floors[] = {"plane 0,1,0", "plane 0,1,0|polygon -1,0,-1 1,0,-1 1,0,1 -1,0,1"};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        RUN("%s turn=7*t*180/pi axis=0,1,0|friction 0.5|gravity 9.81|radius 0.05|pos 0.3,0.05,0|vel 0,0,-0.2|spin 38,0,0",
            floors[i]);
        EVENTS_ARE("start roll end");
        NEAR_VECTOR(row_at(-1)->position, 0.2 + 0.1 * cos(20), 0.05, -0.1 * sin(20), FITTED);
    }
}

Test(riding, spin_friction_brings_the_ball_to_the_spin_of_a_turntable) {
    RUN("plane 0,1,0 turn=3*t*180/pi axis=0,1,0|" BALL "spin-friction 0.01|time 1");
    NEAR(row_at(-1)->spin.y, 0.01 * 10 / (0.4 * 0.1), FITTED);
    RUN("plane 0,1,0 turn=3*t*180/pi axis=0,1,0|" BALL "spin-friction 0.01|time 5");
    NEAR(row_at(-1)->spin.y, 3, FITTED);
}

// A bead on a rod that turns: r = r0 cosh(w t).
Test(riding, a_turning_wall_flings_a_point_outwards) {
    RUN("wall 0,0 9,0 turn=t*180/pi pivot=0,0|pos 1,0|vel 0,1|time 2");
    EVENTS_ARE("start slide end");
    NEAR_VECTOR(row_at(-1)->position, cosh(2) * cos(2), cosh(2) * sin(2), 0, FITTED);
}

// The floor's acceleration is 6 t. A puck slips when that is MU g, and a held ball rolls when 5/7 of it is C
// g.
Test(riding, a_floor_that_speeds_up_shakes_the_ball_loose) {
    RUN("plane 0,1 move=t^3,0|" BALL "friction 0.3|inertia inf|time 1");
    NEAR(row_of(EVENT_SLIDE, 0)->time, 0.5, FITTED);
    NEAR(row_at(-1)->velocity.x, 0.75 + 1.5, FITTED);
    RUN("plane 0,1 move=t^3,0|" BALL "friction 1|rolling 0.1|time 1");
    const double loose = 7.0 / 30;
    NEAR(row_at(-1)->velocity.x, 3 * loose * loose + 6.0 / 7 * (1 - loose * loose) + (1 - loose), FITTED);
}

Test(riding, a_ball_that_is_pushed_against_rolling_resistance_stays_on_what_pushes_it) {
    RUN("plane 0,1|plane 1,0,0,-0.1 move=t,0|" BALL "restitution 0.5|friction 0.4|rolling 0.02");
    cr_assert_lt(row_count(), 50);
    NEAR_VECTOR(row_at(-1)->position, 10, 0.1, 0, EXACT);
    NEAR(row_at(-1)->spin.z, -10, FITTED);
    RUN("plane 0,1|bar 0,1 0 2.2 turn=10*t|" BALL "pos -0.3,0.1|restitution 0.5|friction 0.3|rolling 0.05");
    cr_assert_lt(row_count(), 50);
    cr_assert_lt(vec3_length(row_at(-1)->velocity), 0.3); // the tip of the bar has 0.19
}

// Only rolling resistance presses the ball on the wall, which is its third contact.
Test(riding, a_ball_that_is_pushed_along_a_trough_stays_on_what_pushes_it) {
    RUN("plane 1,1,0|plane -1,1,0|plane 0,0,1,-0.1 move=0,0,t friction=0|gravity 10|radius 0.1|pos 0,0.1*sqrt(2),0|"
        "restitution 0|friction 0.4|rolling 0.02|bounces 100|time 10");
    NEAR(row_at(-1)->time, 10, 0);
    NEAR(row_at(-1)->position.z, 10, EXACT);
}

// In a slow drum the ball settles where its weight balances the rolling resistance: 5/7 sin = C cos.
Test(riding, a_drum_carries_the_ball_up_to_the_angle_of_its_rolling_resistance) {
    RUN("circle 0,0 1 turn=20*t|" BALL "pos 0,-0.9|friction 1|rolling 0.1|damping 2|time 40");
    const double angle = atan(0.14);
    NEAR_VECTOR(row_at(-1)->position, 0.9 * sin(angle), -0.9 * cos(angle), 0, 1e-9);
}

Test(riding, a_ball_that_sticks_in_a_shaken_groove_takes_long_steps) {
    Trial trial;
    Effort effort;
    cr_assert(trial_open(
        &trial,
        "wall -1,1 0,0 1,1 move=0,0.001*sin(20*pi*t)\nradius 0.1\npos 0,0.1*sqrt(2)\nvel 0,0.02*pi\ngravity 10\nfriction 0.4\nrestitution 0"));
    cr_assert(run_shot(&trial.geometry, &trial.request.shot,
                       &(Sink){ROWS_LAST, .write = trial_ignore_row, .effort = &effort}, &trial.problem));
    trial_close(&trial);
    cr_assert_lt(effort.contact_pairs, 4UL * 628 * 16); // 16 steps a radian
}

Test(riding, a_belt_holds_a_ball_against_a_wall_after_a_last_bounce) {
    RUN("plane 0,1 move=t,0|plane 1,0 at=2,0|pos 0,0.1|radius 0.1|gravity 9.81|restitution 0.5|friction 0.3|time 100");
    cr_assert_lt(ball_row_of(0, EVENT_BOUNCE, -1)->time, 7);
    NEAR(row_at(-1)->position.x, 1.9, 1e-12);
}
