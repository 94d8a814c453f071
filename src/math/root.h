// Where a monotonic function takes a value, and the root of a quadratic that models a function near zero.
#ifndef MATH_ROOT_H
#define MATH_ROOT_H

#include "math/real.h"

#include <stdbool.h>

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

#endif
