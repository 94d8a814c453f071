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
