// Lasting contact.
#include "harness/path.h"

#define EXACT 1e-12
#define CURVED 1e-10

static const double radii[] = {0, 0.25};

Test(active_set, down_a_slope_and_along_a_crease) {
    RUN("plane 5,12|pos 0,0|gravity 13|time 2");
    EVENTS_ARE("start slide end");
    NEAR_VECTOR(row_at(-1)->position, 120.0 / 13, -50.0 / 13, 0, EXACT);
    RUN("plane 1,2|plane -3,1|pos 0.1,2|gravity 0,-10,1|restitution 0.6|time 30");
    NEAR_VECTOR(row_at(-1)->position, 0, 0, 450, EXACT);
    cr_assert_eq(record_at(-2)->surfaces.count, 2);
}

Test(active_set, grooves_of_any_angle_end_in_rest) {
    for (int slope = 1; slope < 300; slope *= 3)
        for (int half = 0; half < 2; half++) {
            RUN("wall -9,%g 0,0 9,%g|pos 0.01,1|gravity 10|restitution %g|time 1e4", 0.9 * slope, 0.9 * slope,
                half / 2.0);
            cr_assert_eq(row_at(-1)->event, EVENT_REST);
            NEAR_VECTOR(row_at(-1)->position, 0, 0, 0, 1e-9);
        }
}

// It leaves where the cosine from the top is (2 + v^2 / gR) / 3.
Test(active_set, off_a_sphere_a_rod_and_an_edge) {
    const char *const humps[] = {"sphere 0,0,0 0.5|radius 0.5", "circle 0,0 1",
                                 "rod 0,0,-1 0,0,1 0.75|radius 0.25", "wall -5,0 0,0|radius 1",
                                 "polygon 0,0,0 -5,0,1 -5,0,-1|radius 1"};
    for (size_t i = 0; i < COUNT_OF(humps); i++) {
        RUN("%s|pos 0,1|vel 2,0|gravity 10|time 1", humps[i]);
        EVENTS_ARE("start slide leave end");
        NEAR_VECTOR(row_at(2)->position, 0.6, 0.8, 0, CURVED);
    }
}

// v^2 = g r^2 / depth.
Test(active_set, a_conical_pendulum) {
    RUN("sphere 0,0,0 5.5|radius 0.5|pos 3,-4,0|vel 0,0,6|gravity 16|time 20");
    NEAR_VECTOR(row_at(-1)->position, 3 * cos(40), -4, 3 * sin(40), CURVED);
}

// A pendulum of length 3, let go at 60 degrees: K(m = 1/4).
Test(active_set, along_the_crease_of_a_sphere_and_a_plane) {
    RUN("sphere 0,0,0 6|plane 0,0,1,3|radius 1|pos %.17g,-1.5,4|gravity 0,-12,-30|time %.17g", 1.5 * sqrt(3),
        1.6857503548125961);
    EVENTS_ARE("start slide end");
    NEAR_VECTOR(row_at(-1)->position, -1.5 * sqrt(3), -1.5, 4, CURVED);
}

Test(active_set, between_two_rails) {
    RUN("rod -0.6,0,-1 -0.6,0,50 0.5|rod 0.6,0,-1 0.6,0,50 0.5|radius 0.5|pos 0,0.8,0|gravity 0,-10,1|time 6");
    EVENTS_ARE("start slide end");
    NEAR_VECTOR(row_at(-1)->position, 0, 0.8, 18, EXACT);
}

// From the bottom, it leaves where the sine above the centre is (v^2 / gR - 2) / 3.
Test(active_set, too_slow_for_a_loop) {
    RUN("circle 0,0 1|pos 0,-1|vel %.17g,0|gravity 10|bounces 1", sqrt(38));
    EVENTS_ARE("start slide leave bounce");
    NEAR_VECTOR(row_at(2)->position, 0.8, 0.6, 0, CURVED);
}

Test(active_set, high_out_of_a_half_pipe_and_back_without_a_bounce) {
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        RUN("arc -1,2 2 180 270|wall -1,0 1,0|arc 1,2 2 270 360|radius %g|pos 0,%g|vel 40,0|gravity 10|time 60",
            radii[i], radii[i]);
        cr_assert(count_of(EVENT_BOUNCE) == 0 && count_of(EVENT_LEAVE) == 8);
        NEAR(row_at(-1)->energy, row_at(0)->energy, EXACT);
    }
}

Test(active_set, over_seams_without_a_bump_and_off_the_end) {
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        RUN("box 0,-1,0 1,0,3|polygon 1,0,0 2,0,0 2,0,3 1,0,3|wall 2,0 3,0 4,0|radius %g|pos 0.5,%g,0.5|vel 5,0,5|gravity 10|time 1",
            radii[i], radii[i]);
        EVENTS_ARE("start slide slide slide leave end");
        NEAR(row_of(EVENT_LEAVE, 0)->time, 0.7, EXACT);
        NEAR_VECTOR(row_at(-1)->position, 5.5, radii[i] - 0.45, 5.5, EXACT);
    }
}

// Angular momentum is kept.
Test(active_set, bounces_pile_up_inside_a_circle) {
    RUN("circle 0,0 2|pos 0,-0.5|vel 4,0|restitution 0.7|time 100");
    cr_assert_eq(count_of(EVENT_SLIDE), 1);
    NEAR(vec3_length(row_at(-1)->velocity), 1, CURVED);
}

// It rebounds at E times sqrt(6), and leaves each side a hundred times more slowly, which is below --settle.
Test(active_set, a_ball_that_shoots_out_of_a_thin_wedge_has_not_settled) {
    RUN("plane 100,1|plane -100,1|vel 0,-2|gravity 1|restitution 0.5|settle 0.05|time 1");
    EVENTS_ARE("start bounce end");
    NEAR_VECTOR(row_at(1)->velocity, 0, sqrt(6) / 2, 0, EXACT);
}
