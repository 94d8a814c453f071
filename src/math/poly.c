// Roots as in Yuksel, "High-performance polynomial root finding for graphics" (2022): those of the
// derivative cut the interval into monotonic intervals, each with one root at most.
#include "math/poly.h"

// Enough to halve any interval down to nothing.
enum { STEPS_MAX = BY_WIDTH(2200, 33000) };

// A step of Newton's method must be no more than this share of the one before.
#define CONTRACTION_MAX 0.75

// Newton's method, which bisects whenever it would leave the bracket or stops gaining on it.
real root_find(ScalarFunction function, const void *context, real level, Interval interval) {
    real s = interval.begin, last_step = 2 * (interval.end - interval.begin);
    Evaluation at = function(context, s);
    const bool falling = at.value > level;
    for (int i = 0; i < STEPS_MAX; i++) {
        real miss = at.value - level;
        if ((miss > 0) == falling)
            interval.begin = s;
        else
            interval.end = s;
        real next = s - miss / at.slope;
        bool inside = next >= interval.begin && next <= interval.end;
        if (fabs(miss) <= at.noise)
            return inside ? next : s;
        if (!inside || fabs(next - s) > CONTRACTION_MAX * last_step)
            next = interval.begin + (interval.end - interval.begin) / 2;
        if (next == s)
            break;
        last_step = fabs(next - s);
        s = next;
        at = function(context, s);
    }
    return s;
}

static Evaluation evaluate_poly(const void *context, real s) {
    const Poly *poly = context;
    Evaluation at = {0, 0, 0};
    for (int k = poly->degree; k >= 0; k--) {
        at.slope = at.slope * s + at.value;
        at.value = at.value * s + poly->c[k];
        at.noise = at.noise * s + REAL_EPSILON * fabs(poly->c[k]);
    }
    return at;
}

// The root where the slope has this sign, by the formula that does not cancel.
static real solve_quadratic(real a, real b, real c, real sign) {
    real slope = sign * sqrt(larger(b * b - 4 * a * c, 0));
    return sign * b > 0 ? -2 * c / (slope + b) : (slope - b) / (2 * a);
}

real poly_solve(const Poly *poly, real level, Interval interval) {
    if (poly->degree > 2)
        return root_find(evaluate_poly, poly, level, interval);
    real root = (level - poly->c[0]) / poly->c[1];
    if (poly->degree == 2) {
        real sign = poly_at(poly, interval.end) > poly_at(poly, interval.begin) ? 1 : -1;
        root = solve_quadratic(poly->c[2], poly->c[1], poly->c[0] - level, sign);
    }
    return smaller(larger(root, interval.begin), interval.end);
}

// True if the sum of |c[k]| end^k over k > 0 is at most |c[0]|.
static bool keeps_its_sign(const Poly *poly, real end) {
    real swing = 0;
    for (int k = poly->degree; k > 0; k--)
        swing = (swing + fabs(poly->c[k])) * end;
    return swing <= fabs(poly->c[0]);
}

void poly_cut_at_roots(const Poly *poly, real end, Partition *partition) {
    partition->count = 0;
    if (!keeps_its_sign(poly, end)) {
        Partition own;
        poly_partition(poly, end, &own);
        real before = poly->c[0];
        for (int i = 0; i < own.count; i++) {
            real after = poly_at(poly, own.end[i]);
            if ((before < 0 && after >= 0) || (before > 0 && after <= 0))
                partition->end[partition->count++] = poly_solve(poly, 0, partition_interval(&own, i));
            before = after;
        }
    }
    partition->end[partition->count++] = end;
}

void poly_partition(const Poly *poly, real end, Partition *partition) {
    if (poly->degree < 2) {
        partition->count = 1;
        partition->end[0] = end;
        return;
    }
    Poly slope;
    slope.degree = poly->degree - 1;
    for (int k = 0; k <= slope.degree; k++)
        slope.c[k] = (k + 1) * poly->c[k + 1];
    poly_cut_at_roots(&slope, end, partition);
}

Interval poly_first_dip(const Poly *poly, real depth, real end) {
    const real level = smaller(poly->c[0], 0) - depth;
    Partition partition;
    poly_partition(poly, end, &partition);
    for (int i = 0; i < partition.count; i++) {
        Interval fall = partition_interval(&partition, i);
        if (poly_at(poly, fall.end) < level) {
            real begin = poly_at(poly, fall.begin) > 0 ? poly_solve(poly, 0, fall) : fall.begin;
            return (Interval){begin, poly_solve(poly, level, fall)};
        }
    }
    return (Interval){INFINITY, INFINITY};
}
