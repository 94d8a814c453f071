// Hits on surfaces that move.
#include "harness/path.h"

#define EXACT 1e-12
#define FITTED 1e-10
#define PISTON "plane 1,0|plane 1,0,0,10 move=-0.1*t,0|radius 0.5|pos 1,0|vel 1,0|"

// The root of a function that changes sign once on the interval.
static double bisect(double (*function)(double), double low, double high) {
    for (int i = 0; i < 60; i++) {
        const double middle = (low + high) / 2;
        *((function(middle) < 0) == (function(low) < 0) ? &low : &high) = middle;
    }
    return low;
}

// Speed times room is the same at each hit on the piston, but for a part of the piston's own speed.
Test(moving, a_piston_adds_twice_its_speed_at_each_hit) {
    RUN(PISTON "bounces 2000");
    double room = 9 - 0.1 * 85 / 11, speed = 1.2;
    NEAR(row_of(EVENT_BOUNCE, 0)->time, 85.0 / 11, EXACT);
    for (size_t hit = 1; hit < 1000; hit++, speed += 0.2) {
        room *= (speed - 0.1) / (speed + 0.1);
        NEAR(row_of(EVENT_BOUNCE, 2 * hit)->time, 90 - 10 * room, EXACT);
        NEAR(row_of(EVENT_BOUNCE, 2 * hit)->velocity.x, -speed - 0.2, EXACT);
    }
}

Test(moving, a_thin_blade_at_a_million_does_not_pass_through) {
    RUN("wall 0,-1 0,1 move=1e6*t,0|radius 0.001|pos 500,0|bounces 1");
    NEAR(row_at(-1)->time * 1e6, 499.999, EXACT);
    NEAR(row_at(-1)->velocity.x, 2e6, EXACT);
    RUN("wall 0,-1 0,1 move=1e6*t,0|pos 50000,0|bounces 1");
    NEAR(row_at(-1)->time, 0.05, EXACT);
}

Test(moving, the_shallowest_touch_is_a_hit_and_a_near_miss_is_none) {
    RUN("plane 0,1 move=0,sin(t)|pos 0,1-1e-11|time 3");
    NEAR(row_of(EVENT_BOUNCE, 0)->time, PI / 2 - sqrt(2e-11), 1e-9);
    RUN("plane 0,1 move=0,sin(t)|pos 0,1+1e-11|time 30");
    EVENTS_ARE("start rest end");
}

static double gap_to_paddle(double time) {
    return (1 - 9.81 * time * time / 2) * cos(2 * time) - 0.7 * sin(2 * time) - 0.1;
}

Test(moving, a_turning_paddle_hits_with_the_speed_of_the_point_of_contact) {
    RUN("bar 0,0 0 4 turn=2*t*180/pi|radius 0.1|restitution 0.8|pos 0.7,1|gravity 9.81|bounces 1");
    const double time = bisect(gap_to_paddle, 0, 0.4),
                 arm = 0.7 * cos(2 * time) + (1 - 9.81 * time * time / 2) * sin(2 * time);
    const double gain = 1.8 * (2 * arm + 9.81 * time * cos(2 * time));
    NEAR(row_at(-1)->time, time, FITTED);
    NEAR_VECTOR(row_at(-1)->velocity, -gain * sin(2 * time), gain * cos(2 * time) - 9.81 * time, 0, FITTED);
}

// It leaves with g T / 2 if the plate then rises at (1 - E) / (1 + E) of that.
Test(moving, one_bounce_a_period_on_a_shaken_plate) {
    const double phase = acos(0.4905 / 3 / (0.003 * 20 * PI));
    RUN("plane 0,1 move=0,0.003*sin(20*pi*t+%.17g)|gravity 9.81|restitution 0.5|radius 0.01|pos 0,%.17g|vel 0,0.4905|bounces 10000",
        phase, 0.01 + 0.003 * sin(phase));
    NEAR(row_at(-1)->time, 1000, EXACT);
    NEAR(row_at(-1)->velocity.y, 0.4905, FITTED);
}

Test(moving, a_constant_pose_places_a_surface_and_makes_no_mover) {
    Trial trial;
    cr_assert(trial_open(&trial, "box -1,-1,-1 1,1,1 turn=45 move=5,0"));
    cr_assert_not(geometry_has_movers(&trial.geometry));
    trial_close(&trial);
    RUN("box -1,-1,-1 1,1,1 turn=45 move=5,0|pos 0,0.5,0|vel 1,0,0|bounces 2");
    EVENTS_ARE("start bounce escape");
    NEAR(row_at(1)->time, 5.5 - sqrt(2), EXACT);
    NEAR_VECTOR(row_at(1)->velocity, 0, 1, 0, EXACT);
}

Test(moving, a_flat_surface_can_be_tilted) {
    RUN("circle 0,0 1 turn=90 axis=1,0,0|pos 0,7,5|vel 0,0,-1|bounces 1");
    NEAR(row_at(-1)->time, 4, EXACT);
}

Test(moving, a_stop_catches_a_ball_at_rest) {
    RUN("sphere -5,0,0 1 move=t^2,0 stop|pos 0,0|radius 0.39");
    EVENTS_ARE("start rest stop");
    NEAR(row_at(-1)->time, 1.9, EXACT);
}

Test(moving, a_sensor_sweeps_over_a_ball_at_rest) {
    RUN("wall 0,0 2,0 turn=90*t pivot=0,0 sensor|pos 1,1|time 10");
    EVENTS_ARE("start rest cross cross cross end");
    for (size_t turns = 0; turns < 3; turns++)
        NEAR(row_of(EVENT_CROSS, turns)->time, 0.5 + 4 * (double)turns, FITTED);
    RUN("box -1,-1,-1 1,1,1 move=2*sin(t),0 sensor|pos 2,0.5,0|time 3");
    NEAR(row_of(EVENT_CROSS, 0)->time, PI / 6, FITTED);
    NEAR(row_of(EVENT_CROSS, 1)->time, 5 * PI / 6, FITTED);
}

Test(moving, rest_is_no_last_row_and_there_is_no_escape_until_the_surfaces_stop) {
    RUN("plane 1,0 move=t,0|pos 2,0|time 5");
    EVENTS_ARE("start rest bounce end");
    RUN("plane 1,0 move=min(t,3),0|pos 2,0|bounces 5");
    EVENTS_ARE("start rest bounce escape");
    HOLDS(run_problem("plane 1,0 move=sin(t),0|pos 2,0|vel 1,0|bounces 5")->text, "--time");
}

Test(moving, a_longer_time_limit_does_not_change_the_path) {
    const char *const scene =
        "box -1,-1 1,1|circle 0,0 0.3 move=0.3*sin(2*t),0.01*t|bar 0,-0.7 0 0.5 turn=50*t|radius 0.05|pos 0.7,0.6|vel 2,1|gravity 1|time %d";
    RUN(scene, 20);
    const size_t last = count_of(EVENT_BOUNCE) - 1;
    const Row row = *row_of(EVENT_BOUNCE, last);
    RUN(scene, 33);
    cr_assert_geq(last, 30);
    cr_assert(vec3_equal(row_of(EVENT_BOUNCE, last)->position, row.position));
}

static void check_problem(const char *scene, Status status, const char *word, const char *other_word) {
    const Problem *problem = run_problem("%s", scene);
    cr_assert_eq(problem->status, status, "%s", scene);
    HOLDS(problem->text, word);
    HOLDS(problem->text, other_word);
}

Test(moving, a_wrong_motion_is_refused) {
    check_problem("plane 0,1 move=0,sin(tau)", STATUS_WRONG, "move", "'tau'");
    check_problem("plane 0,1 move=0,tau", STATUS_WRONG, "move", "'tau'");
    check_problem("plane 0,1 turn=t axis=0,0,0", STATUS_WRONG, "axis", "zero");
    check_problem("plane 0,1 move=0,1/t", STATUS_WRONG, "finite", "t = 0");
    check_problem("periodic 4,0|plane 0,1 turn=t axis=0,1,0", STATUS_WRONG, "plane1", "turns across");
}

static double time_of_failure(const char *scene, const char *surface) {
    check_problem(scene, STATUS_FAILED, surface, "at t = ");
    return strtod(strchr(run_problem("%s", scene)->text, '=') + 1, NULL);
}

Test(moving, one_that_fails_later_names_the_surface_and_the_time) {
    NEAR(time_of_failure("plane 0,1 move=0,-2-sqrt(1-t) name=lift|time 2", "lift"), 1, FITTED);
    NEAR(time_of_failure("wall 5,5 6,6 move=0,log(3-t) sensor name=gate|time 4", "gate"), 3, FITTED);
    check_problem("plane 0,1 move=0,1e-18*sin(1e9*t) name=plate|pos 0,0|vel 0,1e-9|gravity 10", STATUS_FAILED,
                  "plate", "hours");
}

// The fast path searches no feature.
Test(moving, a_paddle_far_away_leaves_the_ball_on_the_fast_path) {
    cr_assert_lt(
        effort_of(
            "box 0,0 9,9\ncircle 4,4 1\nbar 20,20 0 1 turn=99*t\nradius 0.1\npos 1,1\nvel 1,1.37\nbounces 1000")
            .features,
        50);
}

Test(moving, a_surface_that_sets_off_after_a_long_wait_hits_a_point_beside_it) {
    RUN("plane 0,1|wall 0,-1 0,1 move=3*max(0,t-10000),0|pos 1e-6,1|gravity 9.81|restitution 0|time 10001");
    NEAR(row_at(-1)->position.x, 3, 1e-10);
}

// One rounding of the wait moves the wall by 3e-10, which is far more than the size of the point's proxy.
Test(moving, a_wall_that_sets_off_after_a_very_long_wait_does_not_pass_through_a_point) {
    RUN("wall 0,-1 0,1 move=3*max(0,t-1000000),0|pos 0.77,0|time 1000001");
    EVENTS_ARE("start rest bounce end");
    NEAR(row_of(EVENT_BOUNCE, 0)->time, 1000000 + 0.77 / 3, EXACT);
    NEAR_VECTOR(row_at(-1)->position, 0.77 + 6 * (1 - 0.77 / 3), 0, 0, 1e-9);
}
