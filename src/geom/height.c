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

static void cut_before(Stretches *stretches, double s, double end) {
    if (s < end)
        stretches->end[stretches->count++] = s;
}

// A parabola that tops out by the centre is there so slowly that rounding in terms as large as its start
// would misplace the closest approach by more than a ghost. From the apex, all the terms are small.
static bool stretches_from_apex(const Arc *offset, double end, Stretches *stretches) {
    const double apex = arc_apex(offset);
    if (!(apex > 0))
        return false;
    const Vec3 top = arc_position(offset, apex), slope = arc_slope(offset, apex);
    if (!(vec3_largest(top) * FAR_AWAY < vec3_largest(offset->c[0])))
        return false;
    const Vec3 acceleration = vec3_scale(offset->c[2], 2);
    Arc half;
    Stretches before, after;
    arc_parabola(&half, top, vec3_scale(slope, -1), acceleration);
    arc_stretches_from_origin(&half, apex, &before);
    arc_parabola(&half, top, slope, acceleration);
    arc_stretches_from_origin(&half, larger(end - apex, 0), &after);
    stretches->count = 0;
    for (int i = before.count - 1; i >= 0; i--)
        cut_before(stretches, apex - stretch_span(&before, i).begin, end);
    for (int i = 0; i < after.count; i++)
        cut_before(stretches, apex + after.end[i], end);
    stretches->end[stretches->count++] = end;
    return true;
}

void height_stretches(const Height *height, double end, Stretches *stretches) {
    if (height->flat)
        poly_stretches(&height->poly, end, stretches);
    else if (!stretches_from_apex(&height->offset, end, stretches))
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
