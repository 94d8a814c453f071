// Restitution that depends on the speed, and tangential restitution.
#include "harness/path.h"

#define EXACT 1e-12

Test(restitution, follows_the_speed_into_the_surface) {
    const char *const floors[] = {"plane 0,1", "bar 0,0 0 200", "box -100,0 100,100",
                                  "polygon -99,0,-9 99,0,-9 0,0,99"};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        RUN("%s|pos 0,5|vel 3,0|gravity 10|restitution 0.96-0.02*v|bounces 12", floors[i]);
        double speed = 10;
        for (size_t bounce = 0; bounce < 12; bounce++) {
            speed *= 0.96 - 0.02 * speed;
            NEAR_VECTOR(row_of(EVENT_BOUNCE, bounce)->velocity, 3, speed, 0, EXACT);
        }
    }
}

Test(restitution, the_last_bounces_are_summed) {
    RUN("plane 0,1|pos 0,5|gravity 10|restitution 0.9-0.02*v|time 100");
    long double time = 1, speed = 10;
    for (int i = 0; i < 1000; i++) {
        speed *= 0.9L - 0.02L * speed;
        time += speed / 5;
    }
    NEAR(row_of(EVENT_REST, 0)->time, (double)time, 1e-9);
}

Test(restitution, is_held_to_its_range) {
    RUN("plane 0,1 restitution=2-v|vel 1,-0.5|bounces 1");
    NEAR(row_at(-1)->velocity.y, 0.5, 0);
    RUN("plane 0,1 restitution=2-v|vel 1,-3|bounces 1");
    NEAR(row_at(-1)->velocity.y, 0, 0);
}

Test(restitution, each_side_of_a_corner_has_its_own_speed) {
    RUN("plane 1,0,0,2|plane 0,1,0,4|pos 0,0|vel 2,4|restitution min(1,1/v,v)|bounces 1");
    NEAR_VECTOR(row_at(-1)->velocity, -1, -1, 0, EXACT);
}

Test(restitution, no_value_is_a_failure_with_its_time) {
    HOLDS(run_problem("box 0,0 2,2|pos 1,1|vel 1,0|restitution 0.5+0*sqrt(v-0.3)|time 99")->text,
          "at t = 13: the restitution 0.5+0*sqrt(v-0.3) has no value for v = 0.25");
    HOLDS(run_problem("plane 0,1|vel 0,-4|restitution sqrt(1-v)|stepped")->text,
          "at t = 0.3: the restitution");
}

// An overhang presses the ball on the floor at no speed, where this formula is 0/0.
Test(restitution, needs_no_value_at_a_speed_of_zero) {
    RUN("plane 0,1 restitution=0.5*v/v|plane -1,-1,0,-1 restitution=0.5|radius 0.1|pos 0,0.1|vel 2,0|bounces 1");
    NEAR_VECTOR(row_at(-1)->velocity, -1, 0, 0, EXACT);
}

Test(restitution, in_the_game_loop) {
    RUN("plane 0,1|vel 0,-4|restitution 1/v|stepped|bounces 1");
    NEAR(row_at(-1)->velocity.y, 1, EXACT);
}

// Garwin, "Kinematics of an ultraelastic rough ball", 1969: a solid ball without spin keeps 3/7 of its speed
// along the floor, and its next bounce gives back the rest and takes the spin.
Test(tangential, an_ultraelastic_ball_alternates) {
    RUN("plane 0,1|radius 0.1|pos 0,5.1|vel 7,0|gravity 10|friction 1|tangential 1|bounces 100");
    for (size_t i = 0; i < 100; i++) {
        NEAR(row_of(EVENT_BOUNCE, i)->velocity.x, i % 2 ? 7 : 3, EXACT);
        NEAR(row_of(EVENT_BOUNCE, i)->spin.z, i % 2 ? 0 : -100, 100 * EXACT);
    }
}

Test(tangential, the_slip_is_reversed_within_the_bound_of_friction) {
    for (int i = 0; i <= 8; i++) {
        const double restitution = i % 3 * 0.5, friction = 0.03 * (i + 1);
        RUN("plane 0,1 tangential=0.5|radius 0.1|vel 1.2,-3,1.6|restitution %g|friction %g|bounces 1",
            restitution, friction);
        const double slip = fmax(2 - 3.5 * friction * (1 + restitution) * 3, -1);
        const Row *row = row_at(-1);
        NEAR(row->velocity.x + 0.1 * row->spin.z, 0.6 * slip, EXACT);
        NEAR(row->velocity.z - 0.1 * row->spin.x, 0.8 * slip, EXACT);
    }
}

Test(tangential, acts_also_when_the_rebound_is_too_slow_to_follow) {
    const char *const dead[] = {"restitution 0", "restitution 1e-9", "restitution 0.1|settle 0.5"};
    for (size_t i = 0; i < COUNT_OF(dead); i++) {
        RUN("plane 0,1|radius 0.1|vel 7,0|gravity 10|friction 2|tangential 0.5|%s|bounces 1", dead[i]);
        NEAR(row_at(-1)->velocity.x, 7 - 1.5 * 2, EXACT);
    }
}

// The frictionless side takes no part but its own rebound, as long as the floor's friction does not turn the
// ball from it. So the floor must do as it does alone.
Test(tangential, on_several_surfaces_it_is_the_same_law) {
    for (int restitution = 0; restitution < 2; restitution++) {
        RUN("plane 0,1 friction=5 tangential=0.5|plane 0,0,1,-0.1|radius 0.1|vel 1,-3|restitution %d|bounces 1",
            restitution);
        NEAR_VECTOR(row_at(-1)->velocity, 4.0 / 7, 3 * restitution, 0, EXACT);
    }
}

// Along a groove each side has the slip v - w R / sqrt(2), and 1 + 1 / 2K = 2.25 is its inverse mass.
Test(tangential, both_sides_of_a_groove_spring_back) {
    RUN("plane 1,1|plane -1,1|radius 0.1|vel 0,-3,1|friction 0.9|tangential 0.5|restitution 0.8|bounces 1");
    NEAR(row_at(-1)->velocity.z, 1 - 1.5 / 2.25, 1e-10);
    NEAR(row_at(-1)->velocity.z - 0.1 * row_at(-1)->spin.x / M_SQRT2, -0.5, 1e-10);
}
