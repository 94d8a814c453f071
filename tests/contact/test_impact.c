// Corners, seams, wedges and slots.
#include "harness/path.h"
#include "math/angle.h"

#include <stdio.h>

#define EXACT 1e-12

static const double radii[] = {0, 0.25};

Test(impact, a_square_corner_uses_each_restitution) {
    RUN("plane 1,0,0,3 restitution=0.25|plane 0,1,0,3|plane 0,0,1,3 restitution=0.5|pos 0,0,0|vel 2,2,2|radius 1");
    EVENTS_ARE("start bounce end");
    NEAR_VECTOR(row_at(1)->velocity, -0.5, -2, -1, EXACT);
    cr_assert_eq(record_at(1)->surfaces.count, 3);
}

Test(impact, a_point_aimed_at_a_corner_bounces_once) {
    RUN("box 0,0,0 4,3,2|pos 1,1,1|vel 3,2,1|bounces 1");
    NEAR(row_at(1)->time, 1, 1e-15);
    NEAR_VECTOR(row_at(1)->position, 4, 3, 2, 1e-15);
    NEAR_VECTOR(row_at(1)->velocity, -3, -2, -1, EXACT);
}

Test(impact, a_point_aimed_at_an_end_comes_straight_back) {
    RUN("wall 0,0 2,0|pos -3,4|vel 0.6,-0.8|bounces 1");
    NEAR(row_at(1)->time, 5, 1e-15);
    NEAR_VECTOR(row_at(1)->velocity, -0.6, 0.8, 0, EXACT);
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

Test(impact, a_ball_that_fills_its_shell_cannot_move) {
    RUN("circle 0,0 1|radius 1|pos 0,0|vel 1,2,3|gravity 1");
    NEAR_VECTOR(row_at(-1)->position, 0, 0, 30, EXACT);
    RUN("circle 0,0 1|wall 0,-2 0,2|radius 0.5|pos -0.5,0|vel 0,4");
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
}

Test(impact, a_seam_is_not_felt) {
    const char *const floors[] = {"wall -2,0 0,0|wall 0,0 2,0", "polygon -2,0,-2 2,0,-2 2,0,2 -2,0,2",
                                  "plane 0,1|wall 0,0 0,-1", "box -2,-1 0,0|box 0,-2 2,0"};
    for (size_t i = 0; i < COUNT_OF(floors); i++)
        for (int k = 0; k < 8; k++) {
            const double radius = radii[k % 2], off_seam = (double[]){0, 1e-13, 1e-9, -3e-8}[k / 2];
            RUN("%s|radius %g|pos %.17g,%g|vel 1,-1|restitution 0.5", floors[i], radius, off_seam - 1,
                1 + radius);
            EVENTS_ARE("start bounce end");
            NEAR_VECTOR(row_at(1)->velocity, 1, 0.5, 0, EXACT);
        }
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

Test(start, touching_is_fine_and_overlapping_is_not) {
    RUN("plane 1,0|radius 1|pos 1.00000000001,0|vel -2,0|bounces 1");
    cr_assert(row_at(1)->time == 0 && row_at(1)->velocity.x == 2);
    RUN("sphere 0,0,0 1|radius 1|pos 1.99999999999,0|vel 2,0");
    EVENTS_ARE("start end");
    HOLDS(run_problem("wall 0,0 0,5 name=left|radius 1|pos 0.75,1")->text, "0.25 deep inside left");
    HOLDS(run_problem("rod 0,0,0 0,5,0 2")->text, "2 deep inside rod1");
    HOLDS(run_problem("bounds 1,1 2,2")->text, "outside --bounds");
}

Test(start, the_side_of_a_point_that_is_on_a_surface) {
    RUN("plane 0,-1|pos 0,0|vel 0,1|time 1"); // the normal's
    NEAR(row_at(-1)->position.y, -1, EXACT);
    RUN("wall -1,0 1,0|pos 0,0|vel 0,-1|gravity 1|time 1"); // where gravity presses it on
    NEAR(row_at(-1)->position.y, 0.5, EXACT);
    RUN("wall -1,0 1,0|pos 0,0|vel 0,-1|time 1"); // where it is heading
    EVENTS_ARE("start end");
    RUN("circle 0,0 1|pos 1,0|vel 0,1|time 1"); // inside
    NEAR_VECTOR(row_at(-1)->position, cos(1), sin(1), 0, 1e-10);
    RUN("wall 0,0 0,2 2,2 2,0 closed|pos 0,1|vel 0,1|time 2"); // inside, though it runs clockwise
    NEAR_VECTOR(row_at(-1)->position, 0, 1, 0, EXACT);
}

Test(impact, a_point_aimed_at_the_foot_of_a_ridge) {
    RUN("polygon -1,1,0 0,0,0 -1,0,1|polygon -1,1,0 0,0,0 -1,0,-1|plane 0,1|pos 0,5|gravity 10|time 1.5");
    EVENTS_ARE("start bounce end");
    NEAR_VECTOR(row_at(1)->velocity, 0, 10, 0, EXACT);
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

Test(start, a_distant_z_does_not_blur_a_2d_scene) {
    RUN("box 0,0 1,1|pos .5,.5,5e9|radius 0.1|vel 1,0|bounces 1");
    NEAR(row_at(1)->time, 0.4, EXACT);
}
