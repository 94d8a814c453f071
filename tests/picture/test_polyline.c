// The sampler, the thinner and the clipping that all lines share.
#include "harness/check.h"
#include "picture/polyline.h"

#include <stdint.h>

#define ERROR 1e-3

static Polyline line;

static void forget(void) {
    free(line.items);
    line = (Polyline){0};
}

TestSuite(polyline, .fini = forget);

static Tracer tracer_for(bool is_timed, size_t most) {
    forget();
    return (Tracer){&line, {ERROR, ERROR, ERROR}, AABB_EVERYWHERE, most, 3, .is_timed = is_timed};
}

static Waypoint cubic(const void *context, real s) {
    (void)context;
    return (Waypoint){s, .at = {s, s * s * s, 0}};
}

static Waypoint falling(const void *context, real s) {
    (void)context;
    return (Waypoint){s, .at = {0, -s * s, 0}};
}

static void sample(Tracer *tracer, Parametric curve, real from, real to) {
    tracer_add(tracer, curve(NULL, from));
    tracer_sample(tracer, curve, NULL, (Interval){from, to}, curve(NULL, from).at, curve(NULL, to));
}

Test(polyline, a_curve_that_crosses_its_chord_in_the_middle_is_followed) {
    Tracer tracer = tracer_for(true, SIZE_MAX);
    sample(&tracer, cubic, -1, 1);
    cr_assert(line.count > 20 && line.count < 100);
    for (size_t i = 1; i < line.count; i++) {
        const Waypoint middle = waypoint_between(line.items[i - 1], line.items[i], 0.5);
        cr_assert_leq(vec3_distance(middle.at, cubic(NULL, middle.time).at), 2 * ERROR);
    }
}

// A chord of duration h strays by h^2 / 4, so a fall of 1 needs 1 / (2 sqrt(error)) of them.
Test(polyline, a_straight_fall_needs_points_only_if_it_is_timed) {
    Tracer tracer = tracer_for(true, SIZE_MAX);
    sample(&tracer, falling, 0, 1);
    cr_assert_eq(line.count, 1 + (size_t)ceil(0.5 / sqrt(ERROR)));
    tracer = tracer_for(false, SIZE_MAX);
    sample(&tracer, falling, 0, 1);
    cr_assert_eq(line.count, 2);
}

// Both probes of this span are on its chord, and below its start.
Test(polyline, a_line_that_turns_back_along_its_chord_reaches_its_extreme) {
    Tracer tracer = tracer_for(false, SIZE_MAX);
    sample(&tracer, falling, -0.1, 1);
    NEAR(polyline_box(&line).max.y, 0, 2 * ERROR);
}

Test(polyline, corners_and_turning_points_stay) {
    Tracer tracer = tracer_for(false, SIZE_MAX);
    const double places[] = {0, 1, 2, 3, 4, 3, 2};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        tracer_add(&tracer, (Waypoint){.at = {places[i], 0, 0}, .corner = i == 2});
    cr_assert(line.count == 4 && line.items[1].at.x == 2 && line.items[2].at.x == 4);
}

Test(polyline, what_is_outside_the_range_takes_few_points) {
    Tracer tracer = tracer_for(true, SIZE_MAX);
    tracer.range = (Aabb){{-0.1, -1, -1}, {0.1, 1, 1}};
    sample(&tracer, cubic, -100, 100);
    cr_assert_lt(line.count, 12);
}

Test(polyline, too_many_points_are_coarsened_and_then_refused) {
    Tracer tracer = tracer_for(true, 12);
    sample(&tracer, falling, 0, 1);
    cr_assert(!tracer.is_full && tracer.doublings > 0 && line.count <= 12 && polyline_last(&line)->time == 1);
    tracer = tracer_for(true, 12);
    sample(&tracer, falling, 0, 100);
    cr_assert(tracer.is_full && line.count <= 12 && polyline_last(&line)->time < 100);
}

Test(polyline, a_box_cuts_a_line_into_parts_and_a_polygon_into_one) {
    const Vec3 corners[] = {{-2, 0, 0}, {2, 0, 0}, {0, 1.5, 0}, {-2, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        ARRAY_PUSH(line, ((Waypoint){(real)i, .at = corners[i]}));
    const Aabb box = {{-1, -1, -1}, {1, 2, 1}};
    Polyline parts = polyline_clipped(&line, box), polygon = polygon_clipped(&line, box);
    cr_assert(parts.count == 5 && parts.items[2].after_gap && parts.items[2].time == 1.5);
    cr_assert(polygon.count == 6 && vec3_equal(polygon.items->at, polyline_last(&polygon)->at));
    NEAR_VECTOR(polyline_box(&polygon).max, 1, 1.5, 0, 0);
    free(parts.items);
    free(polygon.items);
}
