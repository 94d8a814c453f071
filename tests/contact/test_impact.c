// Corners, seams, wedges and slots.
#include "contact/impact.h"
#include "harness/path.h"
#include "math/vec3.h"

#include <stdio.h>

#define EXACT 1e-12

static const double radii[] = {0, 0.25};

Test(impact, a_square_corner_uses_each_restitution) {
    RUN("plane 1,0,0,3 restitution=0.25|plane 0,1,0,3|plane 0,0,1,3 restitution=0.5|pos 0,0,0|vel 2,2,2|radius 1");
    EVENTS_ARE("start bounce end");
    NEAR_VECTOR(row_at(1)->velocity, -0.5, -2, -1, EXACT);
    cr_assert_eq(record_at(1)->surfaces.count, 3);
}

// p is the part of v along the crease, so v' = -E v + (1 + E) p.
Test(impact, into_a_wedge) {
    const char *const wedges[] = {"wall 8,2 0,0 8,-2", "plane 1,4|plane 1,-4"};
    for (size_t i = 0; i < COUNT_OF(wedges); i++) {
        RUN("%s|pos 4,0.5|vel -4,-0.5,1|restitution 0.5|bounces 1", wedges[i]);
        NEAR_VECTOR(row_at(1)->velocity, 2, 0.25, 1, EXACT);
    }
}

Test(impact, in_a_slot_the_velocity_across_is_dropped) {
    RUN("plane 0,1|plane 0,1,0,0.2|radius 0.1|pos 0,0.1|vel 3,1");
    EVENTS_ARE("start bounce end");
    NEAR_VECTOR(row_at(-1)->position, 30, 0.1, 0, EXACT);
}

Test(impact, on_a_seam_the_deader_side_counts) {
    RUN("wall -2,0 0,0|wall 0,0 2,0 restitution=0.25|vel 0,-1");
    NEAR(row_at(1)->velocity.y, 0.25, EXACT);
    cr_assert_eq(record_at(1)->surfaces.count, 2);
}

Test(impact, a_wall_met_while_sliding) {
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        RUN("box 0,0 4,3|radius %g|pos 2,%g|vel 1,0|gravity 10|restitution 0.5|time 3", radii[i], radii[i]);
        EVENTS_ARE("start slide bounce end");
        NEAR(row_at(2)->time, 2 - radii[i], EXACT);
        NEAR_VECTOR(row_at(2)->velocity, -0.5, 0, 0, EXACT);
    }
}

Test(impact, a_ramp_met_while_sliding_throws_the_ball) {
    RUN("plane 0,1|plane -1,1|pos -1,0|vel 2,0|gravity 10|time 0.6");
    EVENTS_ARE("start slide bounce leave end");
    NEAR_VECTOR(row_at(2)->velocity, 0, 2, 0, EXACT);
}

Test(impact, down_the_axis_of_a_cone_of_many_faces) {
    static char cone[40000];
    size_t length = 0;
    for (int i = 0; i < 200; i++) {
        const Vec3 from = angle_direction(1.8 * i), to = angle_direction(1.8 * (i + 1));
        length += (size_t)snprintf(cone + length, sizeof cone - length,
                                   "polygon 0,0,0 %.17g,1,%.17g %.17g,1,%.17g|", from.x, from.y, to.x, to.y);
    }
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        const double lowest = radii[i] * hypot(1, 1 / angle_direction(0.9).x);
        RUN("%sradius %g|pos 0,%.17g|gravity 10|restitution 0.5", cone, radii[i], 5 + lowest);
        cr_assert_eq(row_at(-1)->event, EVENT_REST);
        NEAR(row_at(-1)->time, 3, 1e-9);
    }
}

#define CUSHION                                                                                                     \
    "plane 0,1 restitution=0 friction=%g|wall 0.1,0.03675 0.2,0.03675 restitution=0.98 friction=%g|radius 0.02625|" \
    "pos 0,0.02625|vel 1,0|spin -1/0.02625|gravity 9.81|bounces 1"

// The floor bears what the wall pushes down, in both phases, so only the wall's push along it is left.
Test(impact, a_dead_floor_takes_nothing_from_a_leaning_wall) {
    RUN(CUSHION, 0.0, 0.0);
    NEAR_VECTOR(row_at(-1)->velocity, -0.98, 0, 0, EXACT);
    RUN("plane 0,1 restitution=0|plane -10,-1 at=1,0 restitution=0.8|radius 0.1|pos 0,0.1|vel 2,0|gravity 10|bounces 1");
    NEAR_VECTOR(row_at(-1)->velocity, -1.6, 0, 0, EXACT);
}

// Mathavan, Jackson and Parkin's model, with the nose at 7/5 of the radius, gives 0.911. It takes the
// restitution from energies and not from impulses.
Test(impact, a_snooker_cushion) {
    RUN(CUSHION, 0.212, 0.14);
    NEAR(row_at(-1)->velocity.x, -0.911, 0.03);
    NEAR(row_at(-1)->velocity.y, 0, EXACT);
}

// A puck slips one way on the floor in compression and the other way in expansion. For each unit of the
// wall's impulse the floor bears sin A, so the puck is stopped by cos A + MU sin A and sent back by
// cos A - MU sin A.
Test(impact, friction_on_the_floor_is_solved_with_the_push_of_a_leaning_wall) {
    RUN("plane 0,1 restitution=0 friction=0.25|plane -4,-3 at=1,0 restitution=0.5|radius 0.1|inertia inf|pos 0,0.1|vel 2,0|bounces 1");
    const double cosine = 0.8, sine = 0.6, stopped_by_the_wall_alone = 2 / cosine;
    // At the end of the compression there is no slip, so Coulomb's law allows any friction within its bound.
    const double least = 2 / (cosine + 0.25 * sine), back = 0.5 * (cosine - 0.25 * sine);
    cr_assert(-row_at(-1)->velocity.x >= least * back - EXACT &&
              -row_at(-1)->velocity.x <= stopped_by_the_wall_alone * back + EXACT);
    NEAR(row_at(-1)->velocity.y, 0, EXACT);
}

// A frictionless wall that the ball only grazes changes nothing, but makes the solver take its general way.
Test(impact, the_law_for_several_surfaces_is_that_for_one) {
    for (int tenths = 1; tenths < 10; tenths += 4) {
        RUN("plane 0,1 friction=%g|plane 0,0,1,-0.1|radius 0.1|pos 0,0.1|vel 7,-4|spin 10|restitution 0.5|bounces 1",
            tenths / 10.0);
        const double impulse = fmin(tenths / 10.0 * 1.5 * 4, 8 / 3.5);
        NEAR_VECTOR(row_at(-1)->velocity, 7 - impulse, 2, 0, EXACT);
        NEAR(row_at(-1)->spin.z, 10 - impulse / 0.04, EXACT);
    }
}

Test(impact, a_symmetric_scene_gives_a_symmetric_run) {
    const char *const scenes[] = {
        "wall 2.1,0.05 3.1,0 4.1,0.05|friction 0.3",
        "wall 2.1,0.02 3.1,0 4.1,0.02|friction 0.8|vel 0,0,1",
        "wall 2.1,0.5 3.1,0 4.1,0.5|friction 0.8|spin 0,20,0",
        "circle 3,-0.5 0.5|circle 3.2,-0.5 0.5|friction 0.05",
        "circle 3,0 0.5|circle 3.2,0 0.5|friction 0.3|vel 0,0,1",
        "polygon 3.1,0,0 3.6,1,0 3.1,1,0.5|polygon 3.1,0,0 3.1,1,0.5 2.6,1,0|polygon 3.1,0,0 2.6,1,0 3.1,1,-0.5|polygon 3.1,0,0 3.1,1,-0.5 3.6,1,0",
    };
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        RUN("%s|pos 3.1,2|radius 0.15|gravity 9.81|restitution 0.95|time 20", scenes[i]);
        cr_assert_gt(count_of(EVENT_BOUNCE) + count_of(EVENT_REST), 1);
        for (long k = 0; k < (long)row_count(); k++)
            NEAR(row_at(k)->position.x, 3.1, EXACT);
    }
}

Test(impact, a_ball_comes_straight_back_from_the_tip_of_a_rough_pyramid) {
    char planes[1000];
    size_t length = 0;
    for (int i = 0; i < 5; i++) {
        const Vec3 out = vec3_scale(angle_direction(72 * i), 0.02);
        length +=
            (size_t)snprintf(planes + length, sizeof planes - length, "plane %.17g,1,%.17g|", out.x, out.y);
    }
    for (int spin = 0; spin <= 20; spin += 20) {
        RUN("%sradius 0.05|gravity 10|restitution 0.8|friction 2|spin 0,%d,0|bounces 10", planes, spin);
        cr_assert_eq(count_of(EVENT_BOUNCE), 10);
        NEAR(hypot(row_at(-1)->position.x, row_at(-1)->position.z), 0, EXACT);
    }
}

// With K R^2 = 1/4, the energy before is 2 and that after is 8.
Test(impact, a_gain_of_energy_is_scaled_away) {
    const Inertia inertia = {1, 4};
    const Twist before = {{0, -2, 0}, VEC3_ZERO}, after = {{0, 0, 0}, {0, 0, 8}};
    NEAR_VECTOR(without_energy_gain(before, after, inertia).angular, 0, 0, 4, EXACT);
    NEAR_VECTOR(without_energy_gain(after, before, inertia).linear, 0, -2, 0, EXACT);
}

Test(impact, mixed_restitutions_come_to_an_end) {
    const double slopes[] = {0.1, 0.3, 0.5, 2, 4};
    for (size_t i = 0; i < COUNT_OF(slopes); i++) {
        RUN("plane %g,1 restitution=0|plane %g,1 restitution=0.9|pos 0.02,1|radius 0.1|gravity 10|time 1e4",
            slopes[i], -slopes[i]);
        cr_assert_eq(row_at(-1)->event, EVENT_REST, "slope %g", slopes[i]);
        cr_assert_lt(row_count(), 10000);
    }
}
