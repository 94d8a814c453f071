// Where a monotonic function takes a value.
#ifndef MATH_ROOT_H
#define MATH_ROOT_H

#include "math/real.h"

#include <stdbool.h>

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
