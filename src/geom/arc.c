#include "geom/arc.h"

void arc_line(Arc *arc, Vec3 from, Vec3 to) {
    arc_parabola(arc, from, vec3_sub(to, from), VEC3_ZERO);
    arc->end = 1;
}

void arc_above_plane(const Arc *arc, Vec3 origin, Vec3 normal, Poly *height) {
    height->degree = arc->degree;
    height->c[0] = vec3_dot(normal, vec3_sub(arc->c[0], origin));
    for (int k = 1; k <= arc->degree; k++)
        height->c[k] = vec3_dot_or_zero(normal, arc->c[k]);
    poly_trim(height);
}

void arc_stretches_from_origin(const Arc *arc, double end, Stretches *stretches) {
    Poly rate; // position . slope
    rate.degree = arc->degree > 0 ? 2 * arc->degree - 1 : 0;
    for (int k = 0; k <= rate.degree; k++)
        rate.c[k] = 0;
    for (int i = 0; i <= arc->degree; i++)
        for (int j = 1; j <= arc->degree; j++)
            rate.c[i + j - 1] += j * vec3_dot(arc->c[i], arc->c[j]);
    poly_trim(&rate);
    poly_cut_at_roots(&rate, end, stretches);
}

// Gauss-Legendre quadrature of |slope| on five points.
static double estimate_length(const Arc *slope, Span span) {
    static const double node[] = {-0.90617984593866399, -0.53846931010568309, 0, 0.53846931010568309,
                                  0.90617984593866399};
    static const double weight[] = {0.23692688505618909, 0.47862867049936647, 0.56888888888888889,
                                    0.47862867049936647, 0.23692688505618909};
    double half = (span.end - span.begin) / 2, sum = 0;
    for (int i = 0; i < 5; i++)
        sum += weight[i] * vec3_length(arc_position(slope, span.begin + half * (1 + node[i])));
    return half * sum;
}

static double refine_length(const Arc *slope, Span span, double estimate, double tolerance) {
    double middle = (span.begin + span.end) / 2;
    Span first = {span.begin, middle}, second = {middle, span.end};
    double a = estimate_length(slope, first), b = estimate_length(slope, second);
    if (!(fabs(a + b - estimate) > tolerance))
        return a + b;
    return refine_length(slope, first, a, tolerance) + refine_length(slope, second, b, tolerance);
}

double arc_length(const Arc *arc, double s) {
    if (arc->degree < 2)
        return s * vec3_length(arc_slope(arc, 0));
    Arc slope = {.degree = arc->degree - 1};
    for (int k = 0; k <= slope.degree; k++)
        slope.c[k] = vec3_scale(arc->c[k + 1], k + 1);
    // The speed has a kink where the ball turns back, so each stretch is summed by itself.
    Stretches stretches;
    arc_stretches_from_origin(&slope, s, &stretches);
    double sum = 0, tolerance = ROUNDING * vec3_length(arc_reach(arc, s));
    for (int i = 0; i < stretches.count; i++) {
        Span span = stretch_span(&stretches, i);
        sum += refine_length(&slope, span, estimate_length(&slope, span), tolerance);
    }
    return sum;
}
