// The expanded square of a distance only finds the stretches. Values come from the position, since
// the square's rounding would swallow a small sphere seen from far away.
#include "geom/height.h"

#include <float.h>

void height_along(Height *height, const Feature *feature, const Arc *arc) {
    height->flat = feature->shape == FEATURE_FLAT;
    if (height->flat) {
        arc_above_plane(arc, feature->origin, feature->axis, &height->poly);
        return;
    }
    Arc *offset = &height->offset;
    height->radius = feature->radius;
    offset->degree = arc->degree;
    offset->c[0] = vec3_across(vec3_sub(arc->c[0], feature->origin), feature->axis);
    for (int k = 1; k <= arc->degree; k++)
        offset->c[k] = vec3_across(arc->c[k], feature->axis);
    arc_trim(offset);
}

double height_at(const Height *height, double s) {
    if (height->flat)
        return poly_at(&height->poly, s);
    return vec3_length(arc_position(&height->offset, s)) - height->radius;
}

void height_stretches(const Height *height, double end, Stretches *stretches) {
    if (height->flat)
        poly_stretches(&height->poly, end, stretches);
    else
        arc_stretches_from_origin(&height->offset, end, stretches);
}

static Reading read_distance(const void *context, double s) {
    const Arc *offset = context;
    Vec3 position = arc_position(offset, s);
    double distance = vec3_length(position);
    return (Reading){distance, vec3_dot(position, arc_slope(offset, s)) / distance,
                     DBL_EPSILON * vec3_largest(arc_terms(offset, s))};
}

// Half a chord before or after the closest approach.
static double solve_straight(const Arc *offset, double distance, Span span) {
    double speed_squared = vec3_dot(offset->c[1], offset->c[1]);
    double closest = -vec3_dot(offset->c[0], offset->c[1]) / speed_squared;
    double miss = vec3_length(arc_position(offset, closest));
    double half_chord = sqrt(larger((distance - miss) * (distance + miss), 0) / speed_squared);
    double root = span.begin + span.end < 2 * closest ? closest - half_chord : closest + half_chord;
    return smaller(larger(root, span.begin), span.end);
}

double height_solve(const Height *height, double level, Span span) {
    if (height->flat)
        return poly_solve(&height->poly, level, span);
    if (height->offset.degree == 1)
        return solve_straight(&height->offset, height->radius + level, span);
    return root_find(read_distance, &height->offset, height->radius + level, span);
}
