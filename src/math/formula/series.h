// Arithmetic on Taylor series (Moore 1966). A result that is no polynomial of a trajectory's degree is cut
// short, and the span of time is lowered to where the terms that are left out are only rounding.
#ifndef MATH_FORMULA_SERIES_H
#define MATH_FORMULA_SERIES_H

#include "math/formula/formula.h"
#include "math/poly.h"
#include "math/sum.h"

// A function of the time since some instant.
typedef struct {
    Poly poly;
    // What rounding has dropped from the constant term (Dekker 1971). With it, a phase of a million radians
    // costs no digits.
    real dropped;
    real terms; // what the rounding of functions such as `sin` is relative to
} Series;

// The time for which all the series so far hold.
typedef struct {
    real convergence; // until the terms that were left out count
    real corner;      // until another branch applies
    real longest;     // for a polynomial above degree 2, which may not be endless
} Span;

static inline real span_end(const Span *span) {
    return smaller(span->convergence, span->corner);
}

static inline void series_constant(Series *series, real value) {
    series->poly.degree = 0;
    series->poly.c[0] = value;
    series->dropped = series->terms = 0;
}

static inline void series_of_variable(Series *series, Sum value) {
    series_constant(series, value.value);
    series->dropped = value.dropped;
    series->poly.c[series->poly.degree = 1] = 1;
}

// Quicker than an assignment, since it copies only the terms up to the degree.
static inline void series_copy(Series *copy, const Series *series) {
    for (int k = 0; k <= series->poly.degree; k++)
        copy->poly.c[k] = series->poly.c[k];
    copy->poly.degree = series->poly.degree;
    copy->dropped = series->dropped;
    copy->terms = series->terms;
}

// Each result replaces the first operand, as in all the arithmetic.
void series_negate(Series *a);
void series_add(Series *a, const Series *b, real sign);
void series_multiply(Series *a, const Series *b, Span *span);

// The argument may be the same as either result.
void series_sin_cos(const Series *a, Series *sine, Series *cosine, Span *span);

// A formula of the time as its Taylor series, which gives its derivatives and its corners too.
// At a corner it is the series of what follows. Where there is none, its constant term is not finite.
void formula_expand(const Formula *formula, Sum time, Series *series, Span *span);

// The same, where the variable is itself a series.
void formula_compose(const Formula *formula, const Series *variable, Series *series, Span *span);

#endif
