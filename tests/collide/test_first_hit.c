// Flight and single bounces, against closed forms.
#include "harness/path.h"

#include <stdio.h>

#define EXACT 1e-12

static void check_bounce(double time, double vx, double vy, double vz) {
    NEAR(row_of(EVENT_BOUNCE, 0)->time, time, EXACT);
    NEAR_VECTOR(row_of(EVENT_BOUNCE, 0)->velocity, vx, vy, vz, EXACT);
}

Test(first_hit, a_plane_in_all_its_forms) {
    const char *const planes[] = {"1,1", "-2,-2,0", "1,1 at=7,-7", "3,3,0,0"};
    for (size_t i = 0; i < COUNT_OF(planes); i++) {
        RUN("plane %s|pos 2,1|vel -1,0,3", planes[i]);
        EVENTS_ARE("start bounce end");
        check_bounce(3, 0, 1, 3);
    }
}

Test(first_hit, a_bar_has_two_sides_and_ends) {
    RUN("bar 0,0 90 2|pos 3,0|vel -1,0|radius 0.5");
    check_bounce(2.5, 1, 0, 0);
    RUN("bar 0,0 90 2|pos -3,0|vel 1,0|radius 0.5");
    check_bounce(2.5, -1, 0, 0);
    RUN("bar 0,0 90 2|pos -3,1.4|vel 1,0|radius 0.5"); // the normal is (-0.6, 0.8)
    check_bounce(2.7, 0.28, 0.96, 0);
    RUN("bar 0,0 90 2|pos -3,1.6|vel 1,0|radius 0.5|bounces 1");
    EVENTS_ARE("start escape");
}

Test(first_hit, a_parabola_meets_every_round_thing) {
    const char *const things[] = {"sphere 3.6,-0.8,0 0.7", "circle 3.6,-0.8 0.7", "arc 3.6,-0.8 0.7 100 170",
                                  "rod 3.6,-0.8,-1 3.6,-0.8,1 0.7", "rod 3.6,-0.8,0 9,-9,0 0.7"};
    for (size_t i = 0; i < COUNT_OF(things); i++) {
        RUN("%s|pos 0,5|vel 3,0|gravity 10|radius 0.3|bounces 1", things[i]);
        check_bounce(1, 3 - 2 * 9.8 * 0.6, -10 + 2 * 9.8 * 0.8, 0);
    }
}

Test(first_hit, the_face_edge_and_corner_of_a_box) {
    RUN("box 0,0,0 2,2,2|radius 0.7|pos 1,1,5|vel 0,0,-1");
    check_bounce(2.3, 0, 0, 1);
    cr_assert_eq(record_of(EVENT_BOUNCE, 0)->contact.face, 6);
    RUN("box 0,0,0 2,2,2|radius 1|pos 2.6,1,5|vel 0,0,-1");
    check_bounce(2.2, 0.96, 0, 0.28);
    RUN("box 0,0,0 2,2,2|radius 0.7|pos 2.2,2.3,5|vel 0,0,-1"); // the normal is (2, 3, 6) / 7
    check_bounce(2.4, 24.0 / 49, 36.0 / 49, 23.0 / 49);
    NEAR_VECTOR(record_of(EVENT_BOUNCE, 0)->contact.point, 2, 2, 2, EXACT);
}

Test(first_hit, a_triangular_orbit_inside_a_shell) {
    const char *const shells[] = {"circle 0,0 2.5", "sphere 0,0,0 2.5", "arc 0,0 2.5 10 370"};
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        RUN("%s|radius 0.5|pos 0,-1|vel 1,0|bounces 7", shells[i]);
        NEAR(row_at(-1)->time, 13 * sqrt(3), EXACT);
        NEAR_VECTOR(row_at(-1)->position, sqrt(3), -1, 0, EXACT);
    }
}

Test(first_hit, through_the_notch_of_a_plate) {
    const char *plate = "polygon 0,0,0 3,0,0 3,0,3 2,0,3 2,0,1 1,0,1 1,0,3 0,0,3|vel 0,-1|radius 0.2";
    RUN("%s|pos 1.5,1,2", plate);
    EVENTS_ARE("start end");
    RUN("%s|pos 2.5,1,2", plate);
    check_bounce(0.8, 0, 1, 0);
}

Test(first_hit, a_graze_is_no_bounce) {
    for (int tenths = 0; tenths < 2; tenths++) {
        const double radius = tenths / 10.0;
        RUN("circle 0,0 1|radius %g|pos -3,%.17g|vel 1,0", radius, 1 + radius);
        EVENTS_ARE("start end");
        RUN("circle 0,0 1|radius %g|pos -3,%.17g|vel 1,0", radius, 1 + radius - 1e-10);
        EVENTS_ARE("start bounce end");
        RUN("wall -9,5 9,5|radius %g|pos 0,%.17g|vel 1,10|gravity 10", radius, -radius);
        EVENTS_ARE("start end");
    }
}

Test(first_hit, small_things_from_far_away) {
    RUN("sphere 0,0,0 0.01|pos -1e7,0.006|vel 1,0|bounces 1");
    NEAR_VECTOR(row_at(-1)->velocity, -0.28, 0.96, 0, 1e-9);
    RUN("box -1,-1,-1 1,1,1|pos 1e9,1e9,1e9|vel -1,-1,-1|bounces 1");
    NEAR_VECTOR(row_at(-1)->position, 1, 1, 1, 1e-9);
    RUN("wall -1,0 1,0|pos 0,0|vel 0,1e6|gravity 10|bounces 3");
    NEAR(row_at(-1)->time, 6e5, EXACT);
}

// The throw tops out 1e-10 past the end, and so meets it sqrt(2e-10 / g) before the apex.
Test(first_hit, a_point_that_only_just_reaches_the_end_of_a_wall_bounces) {
    for (int i = 0; i < 20; i++) {
        const double speed = 1.98 + 0.3 * i, end = speed * speed / 20 - 1e-10;
        RUN("wall 0,%.17g 0,9|pos 0,0|vel 0,%.17g|gravity 10|time 1", end, speed);
        cr_assert_eq(count_of(EVENT_BOUNCE), 1, "speed %g", speed);
        NEAR(row_of(EVENT_BOUNCE, 0)->time, speed / 10 - sqrt(2e-11), 1e-6);
    }
}

Test(first_hit, along_z_among_2d_and_3d_surfaces) {
    RUN("circle 5,5 1|sphere 0,1,-9 1|vel 0,0,-1");
    check_bounce(8, 0, 0, 1);
}

static double unfolded(long double start, long double travel, long double width) {
    const long double within = fmodl(start + travel, 2 * width);
    return (double)fminl(within, 2 * width - within);
}

static void check_a_million_bounces(const char *room, double radius) {
    const double velocity[] = {1, sqrt(2), sqrt(3)}, end = 440000;
    run_rows(ROWS_LAST, "%s|radius %g|pos .5,.5,.5|vel 1,%.17g,%.17g|time %g", room, radius, velocity[1],
             velocity[2], end);
    cr_assert_gt(row_at(0)->bounces, 1000000);
    for (int axis = 0; axis < 3; axis++)
        NEAR(vec3_get(row_at(0)->position, axis),
             radius + unfolded(0.5L - radius, (long double)velocity[axis] * end, axis + 1 - 2.0L * radius),
             1e-9);
}

Test(first_hit, a_million_bounces_among_planes) {
    check_a_million_bounces("plane 1,0|plane 1,0,0,1|plane 0,1|plane 0,1,0,2|plane 0,0,1|plane 0,0,1,3", 0.1);
}

Test(first_hit, a_million_bounces_of_a_point_in_a_box) {
    check_a_million_bounces("box 0,0,0 1,2,3", 0);
}

Test(first_hit, an_elastic_drop_keeps_time) {
    const char *const floors[] = {"plane 0,1", "wall -3,0 3,0"};
    for (size_t i = 0; i < COUNT_OF(floors); i++) {
        run_rows(ROWS_LAST, "%s|pos 0,3|gravity 9.81|bounces 50000", floors[i]);
        NEAR(row_at(0)->time, 99999 * sqrt(6 / 9.81), 1e-11);
        NEAR(row_at(0)->energy, 3 * 9.81, 1e-11);
    }
}

// Problem 2 of Trefethen's hundred-digit challenge (SIAM News, 2002). Chaos leaves a double six digits.
Test(first_hit, a_photon_among_round_mirrors) {
    static char mirrors[16000];
    size_t length = 0;
    for (int x = -10; x <= 10; x++)
        for (int y = -10; y <= 10; y++)
            length += (size_t)snprintf(mirrors + length, sizeof mirrors - length, "circle %d,%d 1/3|", x, y);
    RUN("%spos 0.5,0.1|vel 1,0", mirrors);
    NEAR(vec3_length(row_at(-1)->position), 0.9952629194, 2e-5);
}

// Each path runs exactly through the line of the edge, where the normal has no direction.
Test(first_hit, paths_through_a_slanted_edge) {
    for (int i = 0; i < 400; i++) {
        run_rows(ROWS_EVENTS, "polygon 3,3,0 4,2,0 4,3,-1|radius %g|pos 0,0|speed 5|angle 28+%d/25",
                 i % 2 ? 0.1 : 0, i);
        cr_assert_eq(count_of(EVENT_BOUNCE), 1, "shot %d", i);
    }
}
