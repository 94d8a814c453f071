// The intervals on which a function that is no polynomial is monotonic. It is halved until a Chebyshev fit is
// good enough to show its turning points (Boyd, "Finding the zeros of a univariate equation", 2013).
#ifndef MATH_TURNING_POINTS_H
#define MATH_TURNING_POINTS_H

#include "math/poly.h"

typedef struct {
    ScalarFunction function;
    const void *context;
    Interval interval; // finite
    real tolerance;    // a rise or a fall of less is no turn
    real slope_bound;  // the size of the slope is never more
    real band;         // turns further than this from zero are of no interest, and may be left out
} TurningQuery;

// The first interval begins where the query does. If there are more than fit, the last ends before the query.
void turning_points(const TurningQuery *query, Partition *partition);

#endif
