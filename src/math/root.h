// Where a monotonic function takes a value.
#ifndef MATH_ROOT_H
#define MATH_ROOT_H

#include "math/real.h"

typedef struct {
    real value, slope;
    real noise; // the rounding in value: no use in getting closer than this
} Evaluation;

typedef Evaluation (*Function)(const void *context, real s);

typedef struct {
    real begin, end;
} Interval;

// The function is monotonic on the span, which is finite, and passes the level within it.
real root_find(Function function, const void *context, real level, Interval interval);

#endif
