// Polynomials on [0, end], and the roots of functions. The end may be infinite up to degree 2.
#ifndef MATH_POLY_H
#define MATH_POLY_H

#include "math/real.h"

// The root nearer to zero of value + slope s + quadratic s^2. If there is none, or the noise in the value
// cannot tell two apart, the parabola's tip.
static inline real nearer_root(real value, real slope, real quadratic, real noise) {
    const real square = slope * slope - 4 * quadratic * value;
    if (square <= 4 * fabs(quadratic) * noise)
        return quadratic != 0 ? -slope / (2 * quadratic) : 0;
    return -2 * value / (slope + copysign(sqrt(square), slope));
}

typedef struct {
    real value, slope;
    real noise; // the rounding in value: no use in getting closer than this
} Evaluation;

typedef Evaluation (*ScalarFunction)(const void *context, real s);

typedef struct {
    real begin, end;
} Interval;

static inline bool interval_is_empty(Interval interval) {
    return !(interval.begin <= interval.end);
}

// The function is monotonic on the interval, which is finite, and passes the level within it.
real root_find(ScalarFunction function, const void *context, real level, Interval interval);

// Twice the digits take twice the terms, if a fit or a series is to last as long.
enum { POLY_DEGREE_MAX = BY_WIDTH(24, 48) };

typedef struct {
    int degree;
    real c[POLY_DEGREE_MAX + 1]; // c[0] + c[1] s + ...
} Poly;

// A partition into the intervals on which a function is monotonic, by their ends. The first begins at 0.
typedef struct {
    int count;
    real end[POLY_DEGREE_MAX + 1];
} Partition;

static inline Interval partition_interval(const Partition *partition, int i) {
    return (Interval){i > 0 ? partition->end[i - 1] : 0, partition->end[i]};
}

// Lowers the degree past leading zeros.
static inline void poly_trim(Poly *poly) {
    while (poly->degree > 0 && poly->c[poly->degree] == 0)
        poly->degree--;
}

static inline real poly_at(const Poly *poly, real s) {
    real value = poly->c[poly->degree];
    for (int k = poly->degree - 1; k >= 0; k--)
        value = value * s + poly->c[k];
    return value;
}

// Cuts [0, end] where the polynomial changes sign: the intervals of a function that has it for its slope.
void poly_cut_at_roots(const Poly *poly, real end, Partition *partition);

// The intervals on which the polynomial itself is monotonic.
void poly_partition(const Poly *poly, real end, Partition *partition);

// Where the polynomial has the value `level`, on a monotonic interval that passes that level.
real poly_solve(const Poly *poly, real level, Interval interval);

// The first fall to `depth` below zero, or below the starting value if that is less. It begins where it
// passes zero, or at its top if that is lower. Both ends are infinite if there is no such fall.
Interval poly_first_dip(const Poly *poly, real depth, real end);

#endif
