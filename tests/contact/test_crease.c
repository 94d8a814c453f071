// Friction on several surfaces at once.
#include "harness/path.h"

// The forces are constant.
#define CLOSE 1e-10

// They change, and are followed in steps.
#define STEPPED 1e-2

#define GROOVE "plane 3,4|plane -3,4|radius 0.4|pos 0,0.5|"
#define CORNER "plane 0,1|plane 1,0|radius 0.1|pos 0.1,0.1|gravity 10|"

// The ball rolls on a radius of 0.8 R, and each side bears 10 / 1.6.
Test(crease, down_a_groove) {
    RUN(GROOVE "gravity 0,-10,1|friction 0.5|time 2");
    EVENTS_ARE("start roll end");
    NEAR(row_at(-1)->velocity.z, 2 / (1 + 0.4 / 0.64), CLOSE);
    RUN(GROOVE "gravity 0,-10,1|friction 0.5|rolling 0.01|time 2");
    NEAR(row_at(-1)->velocity.z, 2 / (1 + 0.4 / 0.64) - 2 * 0.125, CLOSE);
    RUN(GROOVE "gravity 0,-10,5|friction 0.1|time 2");
    EVENTS_ARE("start slide end");
    NEAR(row_at(-1)->velocity.z, 2 * (5 - 1.25), CLOSE);
    RUN(GROOVE "gravity 0,-10,1|friction 0.1|inertia inf");
    EVENTS_ARE("start rest");
}

Test(crease, sliding_turns_into_rolling) {
    RUN(GROOVE "gravity 10|vel 0,0,6.5|friction 0.2");
    EVENTS_ARE("start slide roll end");
    NEAR(row_at(2)->velocity.z, 4, CLOSE);
    NEAR(row_at(2)->time, 1, CLOSE);
}

// The floor's friction presses the ball on the wall, whose friction bears some of the weight.
Test(crease, spin_dies_in_a_corner) {
    for (int tenths = 1; tenths <= 40; tenths *= 3) {
        const double mu = tenths / 10.0, torque = 10 * mu * (1 + mu) / (1 + mu * mu);
        RUN(CORNER "spin 100|friction %g", mu);
        EVENTS_ARE("start slide rest");
        NEAR(row_at(-1)->time, 0.4 * 10 / torque, CLOSE);
        NEAR_VECTOR(row_at(-1)->position, 0.1, 0.1, 0, CLOSE);
    }
}

Test(crease, a_smooth_wall_does_not_hinder_rolling) {
    RUN("plane 0,1 friction=0.5|plane 1,0|radius 0.1|pos 0.1,0.1|gravity -3,-10,1.4|time 2");
    EVENTS_ARE("start roll end");
    NEAR(row_at(-1)->velocity.z, 2, CLOSE);
}

// The wall bears v^2 / R, so v^2 + g R falls by the factor exp(-2 MU) in each radian.
Test(crease, a_puck_runs_round_a_rim) {
    RUN("plane 0,0,1|circle 0,0 1.1|radius 0.1|inertia inf|pos 1,0,0.1|vel 0,5|gravity 0,0,-10|friction 0.1");
    EVENTS_ARE("start slide rest");
    NEAR(row_at(-1)->distance, 5 * log(3.5), STEPPED);
}

Test(crease, a_bounce_in_a_corner_does_not_depend_on_the_order) {
    const char *const shot = "radius 0.1|pos 1.1,1.1|vel -2,-2,3|spin 9,-40,25|restitution 0.8|bounces 1";
    RUN("plane 0,1 friction=0.2|plane 1,0 friction=0.9|%s", shot);
    const Row first = *row_at(-1);
    cr_assert(first.velocity.x >= 0 && first.velocity.y >= 0 && first.energy < row_at(0)->energy);
    RUN("plane 1,0 friction=0.9|plane 0,1 friction=0.2|%s", shot);
    cr_assert(vec3_equal(row_at(-1)->velocity, first.velocity) && vec3_equal(row_at(-1)->spin, first.spin));
}
