// Roots as in Yuksel, "High-performance polynomial root finding for graphics" (2022): those of the
// derivative cut the interval into monotonic stretches, each with one root at most.
#include "geom/poly.h"

#include "geom/vec3.h"

#include <float.h>

void poly_trim(Poly *poly) {
    while (poly->degree > 0 && poly->c[poly->degree] == 0)
        poly->degree--;
}

double poly_at(const Poly *poly, double s) {
    double value = poly->c[poly->degree];
    for (int k = poly->degree - 1; k >= 0; k--)
        value = value * s + poly->c[k];
    return value;
}

static Reading read_poly(const void *context, double s) {
    const Poly *poly = context;
    Reading at = {0, 0, 0};
    for (int k = poly->degree; k >= 0; k--) {
        at.slope = at.slope * s + at.value;
        at.value = at.value * s + poly->c[k];
        at.noise = at.noise * s + DBL_EPSILON * fabs(poly->c[k]);
    }
    return at;
}

// The root where the slope has this sign, by the formula that does not cancel.
static double solve_quadratic(double a, double b, double c, double sign) {
    double slope = sign * sqrt(larger(b * b - 4 * a * c, 0));
    return sign * b > 0 ? -2 * c / (slope + b) : (slope - b) / (2 * a);
}

double poly_solve(const Poly *poly, double level, Span span) {
    if (poly->degree > 2)
        return root_find(read_poly, poly, level, span);
    double root = (level - poly->c[0]) / poly->c[1];
    if (poly->degree == 2) {
        double sign = poly_at(poly, span.end) > poly_at(poly, span.begin) ? 1 : -1;
        root = solve_quadratic(poly->c[2], poly->c[1], poly->c[0] - level, sign);
    }
    return smaller(larger(root, span.begin), span.end);
}

static bool keeps_its_sign(const Poly *poly, double end) {
    double swing = 0;
    for (int k = poly->degree; k > 0; k--)
        swing = (swing + fabs(poly->c[k])) * end;
    return swing <= fabs(poly->c[0]);
}

void poly_cut_at_roots(const Poly *poly, double end, Stretches *stretches) {
    stretches->count = 0;
    if (!keeps_its_sign(poly, end)) {
        Stretches own;
        poly_stretches(poly, end, &own);
        double before = poly->c[0];
        for (int i = 0; i < own.count; i++) {
            double after = poly_at(poly, own.end[i]);
            if ((before < 0 && after >= 0) || (before > 0 && after <= 0))
                stretches->end[stretches->count++] = poly_solve(poly, 0, stretch_span(&own, i));
            before = after;
        }
    }
    stretches->end[stretches->count++] = end;
}

void poly_stretches(const Poly *poly, double end, Stretches *stretches) {
    if (poly->degree < 2) {
        stretches->count = 1;
        stretches->end[0] = end;
        return;
    }
    Poly slope;
    slope.degree = poly->degree - 1;
    for (int k = 0; k <= slope.degree; k++)
        slope.c[k] = (k + 1) * poly->c[k + 1];
    poly_cut_at_roots(&slope, end, stretches);
}

Span poly_first_dip(const Poly *poly, double depth, double end) {
    const double level = smaller(poly->c[0], 0) - depth;
    Stretches stretches;
    poly_stretches(poly, end, &stretches);
    for (int i = 0; i < stretches.count; i++) {
        Span fall = stretch_span(&stretches, i);
        if (poly_at(poly, fall.end) < level) {
            double begin = poly_at(poly, fall.begin) > 0 ? poly_solve(poly, 0, fall) : fall.begin;
            return (Span){begin, poly_solve(poly, level, fall)};
        }
    }
    return (Span){INFINITY, INFINITY};
}
