// Drag, damping, wind and the Magnus force.
#include "harness/path.h"

#define CLOSE 1e-10

#define GUSTS "gravity 9.81|drag 0.03|damping 0.1|magnus 0.002|wind -3,0.5,2|"

Test(air, a_fall_reaches_the_terminal_speed) {
    for (int time = 1; time <= 100; time *= 10) {
        RUN("pos 0,0|gravity 10|drag 0.025|time %d", time);
        NEAR(row_at(-1)->velocity.y, -20 * tanh(time / 2.0), CLOSE);
        NEAR(row_at(-1)->position.y, -40 * log(cosh(time / 2.0)), CLOSE);
    }
    RUN("pos 0,0|gravity 10|drag 0.025|time 1e12");
    NEAR(row_at(-1)->velocity.y, -20, CLOSE);
}

Test(air, a_vertical_throw_of_any_speed) {
    for (int power = -12; power <= 8; power++) {
        const double speed = ldexp(1, power), squared = 1 + speed * speed / 400;
        const double rise = 2 * atan(speed / 20);
        RUN("pos 0,0|vel 0,%.17g|gravity 10|drag 0.025|time %.17g # with apexes", speed, rise + 1);
        EVENTS_ARE("start apex end");
        NEAR(row_at(1)->time, rise, CLOSE);
        NEAR(row_at(-1)->position.y, 20 * log(squared) - 40 * log(cosh(0.5)), CLOSE);
        NEAR(row_at(-1)->distance, 20 * log(squared) + 40 * log(cosh(0.5)), CLOSE);
    }
}

Test(air, damping_in_a_wind) {
    RUN("pos 0,0|vel 4,6|gravity 10|damping 2|wind 1,0,3|time 1.5");
    const double faded = (1 - exp(-3)) / 2;
    NEAR_VECTOR(row_at(-1)->position, 1.5 + 3 * faded, -7.5 + 11 * faded, 4.5 - 3 * faded, CLOSE);
}

Test(air, the_magnus_force_alone_makes_a_circle) {
    RUN("pos 0,0|vel 2,0|spin 25|magnus 0.02|time 40");
    NEAR_VECTOR(row_at(-1)->position, 4 * sin(20), 4 - 4 * cos(20), 0, CLOSE);
    NEAR(row_at(-1)->distance, 80, CLOSE);
}

Test(air, all_of_it_in_flight_and_on_a_smooth_surface) {
    RUN(GUSTS "vel 25,12,-3|spin 20,60,-150|time 3");
    check_marches((Ground){MARCH_FLIGHT, VEC3_ZERO, 0}, row_at(0), row_at(-1));
    RUN(GUSTS "sphere 0,0,0 1.1|radius 0.1|pos 0.6,-0.8|vel 0,0,2|spin 20,60,-150|time 3");
    EVENTS_ARE("start slide end");
    check_marches((Ground){MARCH_SLIDE, VEC3_ZERO, -1}, row_at(0), row_at(-1));
}

Test(air, no_kind_of_surface_is_missed) {
    const char *const targets[] = {"plane 1,0,0,50",  "bar 50,0 90 1e-3",    "circle 50.001,0 0.001",
                                   "arc 49,0 1 -1 1", "box 50,-1 51,1",      "sphere 50.001,0,0 0.001",
                                   "wall 50,0 51,0",  "rod 51,0,0 52,0,0 1", "polygon 50,0,0 51,1,0 51,0,1"};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        for (int radius = 0; radius < 2; radius++) {
            RUN("%s|pos %d,0|radius %d|vel 1000,0|drag 0.1|bounces 1", targets[i], -radius, radius);
            EVENTS_ARE("start bounce");
            NEAR(row_at(-1)->time, expm1(5) / 100, CLOSE);
        }
}

Test(air, a_small_target_is_hit_from_afar) {
    RUN("sphere 0,0,0 0.001|pos -1e6,0.0006|vel 1e6,0|drag 1e-9|bounces 1");
    NEAR_VECTOR(row_at(-1)->position, -0.0008, 0.0006, 0, 1e-12);
}

Test(air, spin_lifts_a_ball_over_one_apex_after_another) {
    RUN("pos 0,0|gravity 10|spin 10|magnus 0.2|time 10 # with apexes");
    EVENTS_ARE("start apex apex apex end");
    NEAR(row_at(3)->time, 3 * M_PI, CLOSE);
}

Test(air, an_escape_has_the_state_of_the_last_event_and_no_samples_after_it) {
    const char *const airs[] = {
        "drag 0.1",           "damping 0.1",           "drag 0.1|gravity 0,0,1",
        "drag 0.1|wind -1,0", "magnus 0.1|spin 1,0,0", "magnus 0.1|spin 1,0,0|gravity 0,1"};
    for (size_t i = 0; i < COUNT_OF(airs); i++) {
        run_rows(ROWS_ALL, "plane 1,0,0,1|plane 0,1,0,-1e9|pos 0,0|vel 5,0|bounces 2|dt 0.15|%s", airs[i]);
        EVENTS_ARE("start bounce escape");
        cr_assert_eq(row_at(-2)->event, EVENT_BOUNCE);
        cr_assert(row_at(-1)->time == row_at(-2)->time &&
                  vec3_equal(row_at(-1)->velocity, row_at(-2)->velocity));
        cr_assert_eq(count_of(EVENT_SAMPLE), 1);
    }
}

Test(air, a_ball_that_stands_still_among_surfaces_has_not_escaped) {
    RUN("circle 0,0 1|gravity 9.81|pos 0.5,0|radius 0.1|restitution 0.5|damping 1|bounces 100");
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
    NEAR_VECTOR(row_at(-1)->position, 0, -0.9, 0, CLOSE);
    RUN("box -1,0 1,2|vel 3,0|damping 2|bounces 100");
    EVENTS_ARE("start bounce rest");
    NEAR_VECTOR(row_at(-1)->position, 0.5, 1, 0, CLOSE);
    RUN("circle 0,0 1|gravity 10|pos 0,-0.9|radius 0.1|spin 5|bounces 1");
    EVENTS_ARE("start rest");
    HOLDS(run_problem("circle 0,0 1|pos 0.9,0|radius 0.1|vel 0,1|drag 0.1|bounces 1")->text,
          "goes on and on");
    HOLDS(run_problem("box 0,0 1,2|pos 0.5,1|vel 1e29,3e28|drag 1|time inf|dt 1e30")->text, "goes on and on");
}

Test(air, what_is_reached_in_the_end_is_no_escape) {
    RUN("plane 1,0,0,40|pos 0,0|vel 1,0|drag 1|bounces 1");
    NEAR(row_at(-1)->time, expm1(40), CLOSE);
    RUN("plane 0,1,0,7.9|pos 0,0|vel 2,0|spin 25|magnus 0.02|bounces 1");
    NEAR(row_at(-1)->time, 2 * acos(-0.975), CLOSE);
    RUN("plane 0,1,0,8.1|pos 0,0|vel 2,0|spin 25|magnus 0.02|bounces 1");
    EVENTS_ARE("start escape");
}

Test(air, it_does_not_press_a_slow_ball_on_a_wall) {
    RUN("plane 1,0,0,50|pos 0,0|vel 3,0|drag 0.3|time inf");
    EVENTS_ARE("start bounce escape");
    NEAR(row_at(-1)->velocity.x / exp(-15), -3, CLOSE);
}

Test(air, damping_alone_never_quite_stops_a_ball) {
    RUN("pos 0,0|vel 3,0|damping 1000|time 1e6");
    EVENTS_ARE("start end");
    NEAR(row_at(-1)->position.x, 0.003, 1e-15);
    RUN("circle 0,0 1|pos 0.6,-0.8|gravity 10|damping 1|time 1e9");
    EVENTS_ARE("start slide end");
    NEAR_VECTOR(row_at(-1)->position, 0, -1, 0, CLOSE);
}
