#include "input/options/curve_text.h"

#include "collide/decompose.h"
#include "input/text/value.h"
#include "scene/curve/trace.h"

// Steps past one field and its divider. True if that is a comma.
static bool scan_field(Slice *text, Slice *field) {
    field->end = scan_outside_brackets(text, " :;,").end;
    scan_blanks(text);
    const bool has_comma = scan_take(text, ',');
    if (!has_comma && !scan_take(text, ':'))
        scan_take(text, ';');
    scan_blanks(text);
    return has_comma;
}

bool curve_text_read(Slice text, Surface *surface, Formula **formulas, Problem *problem) {
    Slice pair = text, ends[2];
    if (scan_field(&text, &pair))
        scan_field(&text, &pair);
    for (int i = 0; i < 2; i++)
        ends[i] = text, scan_field(&text, &ends[i]);
    if (slice_is_empty(ends[1]) || !slice_is_empty(text))
        return REFUSE(
            problem,
            "expected X,Y:FROM:TO, with X and Y as formulas of s that hold no blanks, such as s,s^2:-1:1");
    Coefficient point[3];
    real *range = surface->numbers;
    if (!value_coefficient_vector(pair, &(Variables){CURVE_VARIABLES, formulas}, point, problem) ||
        !(value_scalar(ends[0], RANGE_ANY, &range[CURVE_FROM], problem) || LOCATE(problem, "FROM")) ||
        !(value_scalar(ends[1], RANGE_ANY, &range[CURVE_TO], problem) || LOCATE(problem, "TO")))
        return false;
    surface->curve = memory_new(1, sizeof *surface->curve);
    surface->curve->formulas[0] = point[0];
    surface->curve->formulas[1] = point[1];
    if (range[CURVE_FROM] == range[CURVE_TO])
        return REFUSE(problem, "FROM and TO are the same; give the range of s");
    return coefficient_is_zero(point[2]) || REFUSE(problem, "a curve is 2D, so it has only X and Y");
}

// One piece for each line segment, so that they keep their numbers.
static void trace_line_segments(Surface *surface) {
    const Surface given = *surface;
    surface->curve = memory_new(1, sizeof *surface->curve);
    for (uint32_t i = 0; i < surface_primitive_count(&given); i++) {
        Primitive side;
        const bool exists = decompose_surface(&given, 0, i, &side);
        curve_append(surface->curve, exists ? piece_line(side.flat.corner[0], side.flat.corner[1])
                                            : piece_line(VEC3_ZERO, VEC3_ZERO));
    }
}

static bool trace_round(Surface *surface, Problem *problem) {
    const real *number = surface->numbers;
    const Vec3 radii = {number[ROUND_RADIUS],
                        number[surface->kind == SURFACE_ELLIPSE ? ELLIPSE_HALF_HEIGHT : ROUND_RADIUS], 0};
    const real from = surface->kind == SURFACE_ARC ? fmod(number[ARC_FROM], 360) : 0,
               extent = surface->kind == SURFACE_ARC ? surface_arc_extent(surface) : 360;
    surface->curve = memory_new(1, sizeof *surface->curve);
    return trace_ellipse(surface->curve, surface->points[0], radii, (Interval){from, from + extent}, problem);
}

static bool trace_surface(Surface *surface, Problem *problem) {
    if (surface->kind == SURFACE_CURVE)
        return trace_formulas(surface->curve,
                              (Interval){surface->numbers[CURVE_FROM], surface->numbers[CURVE_TO]}, problem);
    if (surface->kind == SURFACE_ELLIPSE || surface->kind == SURFACE_CIRCLE || surface->kind == SURFACE_ARC)
        return trace_round(surface, problem);
    trace_line_segments(surface);
    return true;
}

static bool revolve(Surface *surface, Problem *problem) {
    const Aabb box = curve_box(surface->curve);
    const real least = box.min.x, tolerance = ROUNDING * aabb_largest(box);
    if (least < -tolerance)
        return REFUSE(
            problem,
            "revolve: it reaches x = %.6g, across the y axis that it is turned about; give only the part with x >= 0",
            (double)least);
    curve_snap_to_axis(surface->curve, tolerance);
    surface->planar = false;
    return true;
}

bool curve_text_finish(Surface *surface, Problem *problem) {
    if (!surface->revolved)
        return (surface->kind != SURFACE_CURVE && surface->kind != SURFACE_ELLIPSE) ||
               trace_surface(surface, problem);
    if (!surface->planar)
        return REFUSE(problem, "revolve: only a 2D surface can be revolved; give the corners as X,Y");
    return trace_surface(surface, problem) && revolve(surface, problem);
}
