// Drag and lift that depend on the speed and the spin.
#include "harness/path.h"

#define CLOSE 1e-10

#define GOLF                                                                                                 \
    "radius 0.02135|gravity 9.81|drag 0.0187*(0.245+0.201*r*w/u)|magnus 0.0187*0.369*r/(0.094+r*w/u)|"

static const Ground in_flight = {MARCH_FLIGHT, {0, 0, 0}, 0};

Test(air_formula, a_golf_ball_in_a_wind) {
    RUN(GOLF "vel 52,15,3|spin 50,120,746|wind -4,0,3|time 6");
    check_marches(in_flight, row_at(0), row_at(-1));
}

Test(air_formula, on_the_ground_it_follows_the_changing_spin) {
    RUN(GOLF "plane 0,1|pos 0,0.02135|vel 9,0,1|spin 50,120,300|friction 0.2|wind 0,0,-3|time 0.5");
    EVENTS_ARE("start slide end");
    check_marches((Ground){MARCH_SLIDE, {0, 1, 0}, 0}, row_at(0), row_at(-1));
}

Test(air_formula, drag_over_the_speed_is_damping_even_from_rest) {
    RUN("pos 0,0|gravity 10|drag 2/u|time 1.5");
    NEAR(row_at(-1)->position.y, -7.5 + 2.5 * (1 - exp(-3)), CLOSE);
    RUN("pos 0,0|vel 0,6|gravity 10|drag 2/u|time 1e9 # with apexes");
    NEAR(row_of(EVENT_APEX, 0)->time, log(11.0 / 5) / 2, CLOSE);
    NEAR(row_at(-1)->velocity.y, -5, CLOSE);
}

// The drag is a force of size k at any speed, so it jumps at the apex.
Test(air_formula, a_force_that_jumps_at_the_apex_does_not_hold_the_ball_there) {
    for (int i = 0; i < 7; i++) {
        const double k = 0.5 + 1.5 * i, rise = 5 / (10 + k), fall = 2 - rise;
        RUN("pos 0,0|vel 0,5|gravity 10|drag %g/u^2|time 2", k);
        NEAR(row_at(-1)->position.y, 2.5 * rise - (10 - k) * fall * fall / 2, CLOSE);
    }
}

Test(air_formula, unless_it_is_greater_than_the_weight) {
    RUN("pos 0,0|vel 0,5|gravity 10|drag 15/u^2|time 2");
    NEAR(row_at(-1)->position.y, 0.5, CLOSE);
}

// A fall is free up to a speed of 20, which takes 2. From there on, u' = 10 - 2 (u - 20).
Test(air_formula, a_corner_is_followed_even_where_there_is_no_drag_yet) {
    RUN("pos 0,0|gravity 10|drag 2*max(0,u-20)/u^2|time 3");
    NEAR(row_at(-1)->velocity.y, -25 + 5 * exp(-2), CLOSE);
    NEAR(row_at(-1)->position.y, -45 + 2.5 * (1 - exp(-2)), CLOSE);
}

Test(air_formula, a_force_that_would_be_zero_may_divide_by_zero) {
    RUN("vel 3,0|magnus 0.1*u/w|time inf");
    EVENTS_ARE("start escape");
    RUN("drag 1/u");
    EVENTS_ARE("start rest");
    RUN("pos 0,0|vel 2,0|spin 25|magnus 0.25*u/w|time 40");
    NEAR_VECTOR(row_at(-1)->position, 4 * sin(20), 4 - 4 * cos(20), 0, CLOSE);
    RUN("pos 0,0|vel 2,0|spin 25|magnus 0.25*u/w|time inf");
    EVENTS_ARE("start escape");
}

Test(air_formula, no_usable_value_is_a_failure_with_its_time) {
    const Problem *problem = run_problem("gravity 10|drag sqrt(20-u)/u^2");
    cr_assert_eq(problem->status, STATUS_FAILED);
    HOLDS(problem->text, "the drag sqrt(20-u)/u^2 has no value");
    NEAR(strtod(problem->text + strlen("at t = "), NULL), -2 * sqrt(20) - 20 * log(1 - sqrt(0.2)), 1e-6);
    HOLDS(run_problem("vel 3,0|drag 0.1-u")->text, "at t = 0: the drag 0.1-u is negative");
    HOLDS(run_problem("vel 3,0|spin 1|magnus 1/r")->text, "the magnus 1/r is not finite");
}
