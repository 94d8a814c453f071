// Surfaces of revolution.
#include "harness/path.h"

#define BOUNCE 1e-11
#define FITTED 1e-10
#define CONE "wall 0,0 2,2 revolve|radius 0.1|gravity 9|"
#define GREEN                                                                                                \
    "wall 0,-0.1 0.054,-0.1 0.054,0 3,0 revolve|radius 0.02135|gravity 9.81|restitution 0|friction 1|time 0.4|"

Test(revolved, a_hoop_is_a_torus) {
    const double height = sqrt(0.13 * 0.13 - 0.08 * 0.08);
    RUN("circle 0.23,0 0.01 revolve move=0,3|radius 0.12|pos 0.09,4,0.12|vel 0,-1,0|bounces 1");
    NEAR(row_at(-1)->time, 1 - height, BOUNCE);
    NEAR_VECTOR(record_at(-1)->contact.normal, -0.6 * 0.08 / 0.13, height / 0.13, -0.8 * 0.08 / 0.13, BOUNCE);
    RUN("circle 0.23,0 0.01 revolve|radius 0.12|pos 0.0999,1,0|vel 0,-1,0");
    EVENTS_ARE("start end");
}

// At 45 degrees, a circle of radius 1 takes a speed of sqrt(g).
Test(revolved, a_cone_has_a_steady_orbit) {
    RUN(CONE "pos 1,1+0.1*sqrt(2),0|vel 0,0,3|restitution 0");
    EVENTS_ARE("start slide end");
    NEAR_VECTOR(row_at(-1)->position, cos(30), 1 + 0.1 * sqrt(2), sin(30), FITTED);
}

// Its angular momentum of 30.5 is kept, and the groove has a radius of 30.
Test(revolved, a_point_goes_round_the_groove_of_a_cusp_in_long_steps) {
#define GROOVE "curve 30+s^3,s^2 -2 2 revolve\npos 30.5,2,0\nvel 0,0,1\ngravity 10\nrestitution 0.6\n"
    RUN(GROOVE "time 100");
    NEAR(hypot(row_at(-1)->position.x, row_at(-1)->position.z), 30, FITTED);
    NEAR(vec3_length(row_at(-1)->velocity), 30.5 / 30, FITTED);
    cr_assert_lt(effort_of(GROOVE "time 2.3").force_samples, 10000);
}

Test(revolved, a_slide_keeps_its_energy_and_its_angular_momentum) {
    run_rows(ROWS_ALL, "curve s,s^2+cos(3*s)/9 0 3 revolve|pos 1,1+cos(3)/9,0|vel 0,0,1|gravity 10");
    for (long i = 0; i < (long)row_count(); i++) {
        NEAR(vec3_cross(row_at(i)->velocity, row_at(i)->position).y, 1, FITTED);
        NEAR(row_at(i)->energy, row_at(0)->energy, FITTED);
    }
}

Test(revolved, a_ball_on_the_axis_bounces_straight_up_from_the_whole_ring) {
    RUN(CONE "pos 0,2+0.1*sqrt(2),0|restitution 0.5");
    NEAR_VECTOR(row_of(EVENT_BOUNCE, 0)->velocity, 0, 3, 0, BOUNCE);
    NEAR(row_of(EVENT_REST, 0)->time, 2, 1e-9);
    RUN("wall 0.3,0 2,0 revolve|radius 0.5|gravity 9|pos 0,2.4,0|restitution 0.5");
    NEAR_VECTOR(row_of(EVENT_REST, 0)->position, 0, 0.4, 0, BOUNCE);
}

Test(revolved, in_a_plane_through_the_axis_a_cone_is_a_vee) {
    const char *const shots[] = {"pos 0.5,1|gravity 9.81|restitution 0.3|time 2", "pos 0,2|vel 0,-1|time 3"};
    for (size_t i = 0; i < COUNT_OF(shots); i++) {
        RUN("wall -2,1 0,0 2,1 kick=%zu|radius 0.1|%s", i, shots[i]);
        const Vec3 want = row_at(-1)->position;
        RUN("wall 0,0 2,1 revolve kick=%zu|radius 0.1|%s", i, shots[i]);
        NEAR_VECTOR(row_at(-1)->position, want.x, want.y, 0, FITTED);
    }
}

Test(revolved, a_hit_on_the_tip_does_not_depend_on_the_heading) {
    for (int i = 0; i < 13; i++) {
        const double x = cos(i / 2.0) / 2, z = sin(i / 2.0) / 2;
        RUN("wall 0,0 2,1 revolve|pos %.17g,1,%.17g|vel %.17g,-1,%.17g|time 2", x, z, -x, -z);
        NEAR_VECTOR(row_at(-1)->position, x, 1, z, BOUNCE);
    }
}

Test(revolved, a_tilted_funnel_with_friction_takes_the_ball_too) {
    RUN("wall 0,0 2,2 revolve turn=10 pivot=0,0|pos 0.3,2,0.2|radius 0.1|gravity 9.81|restitution 0.5|friction 0.3|time 60");
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
    NEAR(vec3_length(row_at(-1)->position), 0.1 * sqrt(2), BOUNCE);
}

// It creeps along the limit of friction there, which must not make a row every few microseconds.
Test(revolved, a_coin_funnel_has_few_rows) {
    RUN("curve s,-1/s 0.1 3 revolve|pos 2,-0.3,0|vel 0,0,2|radius 0.05|gravity 9.81|restitution 0.3|friction 0.5|rolling 0.01|time 29");
    cr_assert_lt(row_count(), 100);
}

Test(revolved, whatever_slows_a_ball_brings_it_to_the_tip_of_a_funnel) {
    const char *const losses[] = {"damping 0.5", "drag 30", "friction 0.1|inertia inf",
                                  "friction 1|rolling 0.1"};
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        RUN(CONE "pos 1,2,0|vel 0,0,1|restitution 0.5|time 10000|%s", losses[i]);
        cr_assert_eq(row_at(-1)->event, EVENT_REST, "%s", losses[i]);
        NEAR_VECTOR(row_at(-1)->position, 0, 0.1 * sqrt(2), 0, BOUNCE);
        cr_assert_lt(row_count(), 1000);
    }
}

// Holmes, "Putting: how a golf ball and hole interact" (1991): the limit for a putt through the centre
// is 1.63 m/s.
Test(revolved, a_putt_drops_below_the_published_speed) {
    RUN(GREEN "pos -0.1,0.02135,0|vel 1.6,0,0|spin -1.6/0.02135");
    cr_assert_lt(row_at(-1)->position.y, 0);
    RUN(GREEN "pos -0.1,0.02135,0|vel 1.66,0,0|spin -1.66/0.02135");
    cr_assert_gt(row_at(-1)->position.x, 0.054);
}

Test(revolved, a_rougher_disc_on_a_floor_slows_a_puck) {
    RUN("plane 0,1|wall 0,0 1,0 revolve friction=0.1|radius 0.1|inertia inf|gravity 10|pos -3,0.1,0.6|vel 3,0|time 3");
    NEAR(row_at(-1)->velocity.x, sqrt(9 - 2 * 1.6), FITTED);
}

Test(revolved, a_ball_that_fills_a_tube_goes_round_it) {
    RUN("circle 2,0 1 revolve|radius 1|pos 2,0,0|vel 0,0,1|time 2");
    NEAR_VECTOR(row_at(-1)->position, 2 * cos(1), 0, 2 * sin(1), FITTED);
}

Test(revolved, a_side_on_the_axis_is_no_surface) {
    RUN("box 0,0 1,1 revolve|radius 0.1|pos -0.5,0.5,0|vel 1,0,0|bounces 1");
    NEAR(row_at(-1)->time, 1.4, BOUNCE);
}
