// Bounces off curves, and lasting contact with them.
#include "harness/path.h"

#define BOUNCE 1e-11
#define FITTED 1e-10

// The product of the angular momenta about the foci, which are at x = -4 and 4.
static double invariant(const Row *row) {
    const Vec3 p = row->position, v = row->velocity;
    return ((p.x - 4) * v.y - p.y * v.x) * ((p.x + 4) * v.y - p.y * v.x);
}

Test(curve, an_ellipse_keeps_its_invariant) {
    const char *const starts[] = {"4.5,0.3", "2.5,0.3", "0,2.99"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        RUN("ellipse 0,0 5 3|pos %s|angle %d|speed 1|bounces 100000", starts[i], i < 2 ? 70 : 1);
        cr_assert_lt(fabs(invariant(row_at(-1)) - invariant(row_at(0))), 1e-8);
    }
}

Test(curve, a_ray_from_one_focus_passes_through_the_other) {
    for (int angle = 0; angle < 360; angle += 15) {
        RUN("ellipse 1,2 5 3|pos 5,2|angle %d|speed 1|time 10", angle);
        NEAR_VECTOR(row_at(-1)->position, -3, 2, 0, BOUNCE);
    }
}

Test(curve, a_ray_along_an_axis_stays_on_it) {
    RUN("ellipse 0,0 5 3|pos 0,0|vel 1,0|bounces 1000");
    NEAR_VECTOR(row_at(-1)->position, -5, 0, 0, 0);
    RUN("curve s,s^2 -1 2|pos 0,1|gravity 2|radius 0.1|bounces 1000");
    NEAR_VECTOR(row_at(-1)->position, 0, 0.1, 0, 1e-15);
}

Test(curve, a_parabola_and_a_paraboloid_have_a_focus) {
    for (int i = 0; i < 12; i++) {
        RUN("curve s,s^2/4 3 -3|pos %g,5|vel 0,-1|time 6", 0.5 * i - 2.75);
        NEAR_VECTOR(row_at(-1)->position, 0, 1, 0, BOUNCE);
        RUN("curve s,s^2/4 0 3 revolve|pos %g,5,%g|vel 0,-1|time 6", 0.2 * i - 1, 0.25 * i - 1.5);
        NEAR_VECTOR(row_at(-1)->position, 0, 1, 0, BOUNCE);
    }
}

// The ball is thrown so as to arrive at t = 1, one radius along the normal from the point at s.
Test(curve, a_ball_under_gravity_is_mirrored_in_the_normal) {
    for (int i = 0; i < 17; i++) {
        const double s = 0.37 * i - 3;
        const Vec3 normal = vec3_unit((Vec3){-cos(s) / 2, 1, 0}), arriving = {0.25, -6, 0};
        const Vec3 touch = vec3_madd((Vec3){s, sin(s) / 2, 0}, normal, 0.3);
        RUN("curve s,sin(s)/2 -4 4|radius 0.3|gravity 4|pos %.17g,%.17g|vel 0.25,-2|bounces 1",
            touch.x - 0.25, touch.y + 4);
        const Vec3 want = vec3_madd(arriving, normal, -2 * vec3_dot(normal, arriving));
        NEAR(row_at(-1)->time, 1, BOUNCE);
        NEAR_VECTOR(row_at(-1)->velocity, want.x, want.y, 0, BOUNCE);
    }
}

// From the cusp too, where a point is off by the size of its proxy and so by the root of that in time.
Test(curve, a_cycloid_takes_the_same_time_from_anywhere) {
    const double starts[] = {0, 0.01, 1, 3};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const double s = starts[i];
        RUN("curve s-sin(s),cos(s) 0 2*pi|gravity 4|restitution 0|pos %.17g,%.17g|time pi/2", s - sin(s),
            cos(s));
        EVENTS_ARE("start slide end");
        NEAR_VECTOR(row_at(-1)->position, PI, -1, 0, i == 0 ? 1e-5 : 1e-8);
    }
}

// On y = x^2, a ball of radius r > 1/2 touches at x^2 = r^2 - 1/4, with its centre at y = r^2 + 1/4.
Test(curve, a_ball_that_is_too_big_for_a_bend_rests_on_both_sides) {
    const double radii[] = {0.51, 0.6, 0.8, 1.5};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        RUN("curve s,s^2 -2 2.5|radius %g|pos 0.05,6|gravity 10|restitution 0.5|damping 1|time 1000",
            radii[i]);
        cr_assert_eq(row_at(-1)->event, EVENT_REST);
        NEAR_VECTOR(row_at(-1)->position, 0, radii[i] * radii[i] + 0.25, 0, BOUNCE);
    }
}

Test(curve, its_end_and_its_cusp_are_edges) {
    RUN("curve s,s^2 0 1|radius 0.5|pos -0.3,-2|vel 0,1|bounces 1");
    NEAR(row_at(-1)->time, 1.6, BOUNCE);
    NEAR_VECTOR(record_at(-1)->contact.normal, -0.6, -0.8, 0, BOUNCE);
    RUN("curve s^3,s^2 -1 1|radius 0.5|pos 0.3,-2|vel 0,1|bounces 1");
    NEAR_VECTOR(record_at(-1)->contact.normal, 0.6, -0.8, 0, BOUNCE);
}

// Without friction, from the top of y = -x^2/2 at speed v: the normal force is (g - v^2) / (1 + x^2)^1.5.
Test(curve, a_slide_over_a_parabola_never_leaves_it_or_leaves_at_once) {
    RUN("curve s,-s^2/2 -1 3|pos 0,0|vel 0.99,0|gravity 1|time 4");
    EVENTS_ARE("start slide leave end");
    NEAR_VECTOR(row_of(EVENT_LEAVE, 0)->position, 3, -4.5, 0, FITTED);
    RUN("curve s,-s^2/2 -1 3|pos 0,0|vel 1.01,0|gravity 1|time 4");
    EVENTS_ARE("start end");
}

Test(curve, a_sensor_is_crossed_once_at_a_joint_a_corner_or_anywhere) {
    for (int angle = 0; angle < 360; angle += 30) {
        RUN("ellipse 0,0 2 1 sensor|pos 0,0|angle %d|speed 1", angle);
        EVENTS_ARE("start cross end");
        NEAR(row_of(EVENT_CROSS, 0)->time, 1 / hypot(cos(angle * PI / 180) / 2, sin(angle * PI / 180)),
             BOUNCE);
    }
    RUN("box 0,0 1,1 revolve sensor|pos 0,0.5,0|vel 0.6,0.5,0.8");
    EVENTS_ARE("start cross end");
    RUN("wall 0,0 1,0 revolve sensor|pos 0,1,0|vel 0,-1,0");
    EVENTS_ARE("start cross end");
}

Test(curve, a_sensor_is_crossed_at_the_apex_of_a_flight) {
    for (int i = 1; i < 40; i++) {
        const double x = i / 16.0;
        RUN("curve s,s^2 -9 9 sensor|pos %.17g,%.17g|vel -1,10|gravity 10|time 1.01", x + 1, x * x - 5);
        EVENTS_ARE("start cross end");
        NEAR(row_of(EVENT_CROSS, 0)->time, 1, BOUNCE);
    }
}

Test(curve, two_square_roots_join_to_a_smooth_circle) {
    RUN("curve s,-sqrt(1-s^2) -1 1|curve s,sqrt(1-s^2) -1 1|radius 0.1|pos 0,-0.9|vel 0.9,0|restitution 0");
    cr_assert_eq(count_of(EVENT_BOUNCE) + count_of(EVENT_LEAVE), 0);
    NEAR_VECTOR(row_at(-1)->position, 0.9 * sin(10), -0.9 * cos(10), 0, FITTED);
}

// Each pair is one surface, given as the solver had it before curves and as a curve.
static const char *const twins[][2] = {
    {"circle 0,0 2", "ellipse 0,0 2 2"},
    {"circle 0,0 2", "curve 2*sin(s^2),2*cos(s^2) 1 sqrt(1+2*pi)"},
    {"arc 0,0 2 180 360", "curve s,-sqrt(4-s^2) -2 2"},
    {"sphere 0,0,0 2", "arc 0,0 2 -90 90 revolve"},
    {"sphere 0,0,0 2", "curve 2*sin(s),2*cos(s) 0 pi revolve turn=70 axis=1,2,3"},
    {"circle 0,0 2", "wall 2,-9 2,9 revolve turn=90 axis=1,0,0"},
    {"plane 0,1,0,-1", "wall 0,-1 1,-1 9,-1 revolve"},
    {"circle 0,0 2 move=0.1*sin(2*t),0 turn=20*t", "ellipse 0,0 2 2 move=0.1*sin(2*t),0 turn=20*t"},
    {"sphere 0,0,0 2 turn=40*t axis=1,1,0", "arc 0,0 2 -90 90 revolve turn=40*t axis=1,1,0"},
};

static const char *const balls[] = {
    "radius 0.2|restitution 0.9|drag 0.05",
    "radius 0.2|restitution 0.2|friction 0.3|spin 3,1,-2",
    "radius 0.5|restitution 0|friction 0.8|rolling 0.02|spin-friction 0.01|damping 0.1",
    "restitution 0|friction 0.05",
};

Test(curve, every_law_agrees_with_that_on_a_plain_surface) {
    for (size_t i = 0; i < COUNT_OF(twins) * COUNT_OF(balls); i++) {
        Row last[2];
        for (int which = 0; which < 2; which++) {
            RUN("%s|%s|pos 0.7,-0.3,0.2|vel 0.3,0,0.6|gravity 10|time 2", twins[i / COUNT_OF(balls)][which],
                balls[i % COUNT_OF(balls)]);
            last[which] = *row_at(-1);
        }
        cr_assert_lt(vec3_distance(last[0].position, last[1].position), FITTED, "case %zu", i);
        cr_assert_lt(vec3_distance(last[0].velocity, last[1].velocity), 10 * FITTED, "case %zu", i);
    }
}

Test(curve, it_repeats_in_a_periodic_scene) {
    RUN("periodic 1,1|circle 0,0 1/3|pos 0.5,0.1|vel 1,0|bounces 4");
    const Vec3 want = row_at(-1)->position;
    RUN("periodic 1,1|ellipse 0,0 1/3 1/3|pos 0.5,0.1|vel 1,0|bounces 4");
    NEAR_VECTOR(row_at(-1)->position, want.x, want.y, 0, BOUNCE);
}
