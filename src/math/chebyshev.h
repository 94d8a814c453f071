// The polynomial through values at Chebyshev's nodes on [0, 1], and the turning points that it reveals.
#ifndef MATH_CHEBYSHEV_H
#define MATH_CHEBYSHEV_H

#include "math/trajectory.h"

// An acceleration is fitted, and integrated twice to make a trajectory.
#define FIT_DEGREE (TRAJECTORY_DEGREE_MAX - 2)
#define FIT_NODES (FIT_DEGREE + 1)

// (1 - cos(k pi / FIT_DEGREE)) / 2, from 0 to 1.
extern const real chebyshev_node[FIT_NODES];

// The integral from 0 to node k is the sum over j of chebyshev_integral[k][j] x the value at node j.
extern const real chebyshev_integral[FIT_NODES][FIT_NODES];

// The highest Chebyshev term is the sum over k of chebyshev_highest[k] x the value at node k.
extern const real chebyshev_highest[FIT_NODES];

// values[k] = start + time x the integral of the rates from 0 to node k.
void chebyshev_integrate(const Vec3 rates[FIT_NODES], Vec3 start, real time, Vec3 values[FIT_NODES]);

// The size of the two highest Chebyshev terms, which bounds the error.
real chebyshev_error(const Vec3 values[FIT_NODES]);

// Where a polynomial can be between the nodes, given a box round its values at them.
Aabb chebyshev_range(Aabb values);

// Turns the values into coefficients in place, three polynomials at a time.
void chebyshev_interpolate(Vec3 values[FIT_NODES]);

typedef struct {
    ScalarFunction function;
    const void *context;
    Interval interval; // finite
    real tolerance;    // a rise or a fall of less is no turn
    real slope_bound;  // the size of the slope is never more
    real band;         // turns further than this from zero are of no interest, and may be left out
} TurningQuery;

// The intervals on which a function that is no polynomial is monotonic. It is halved until a Chebyshev fit is
// good enough to show its turning points (Boyd, "Finding the zeros of a univariate equation", 2013).
// The first interval begins where the query does. If there are more than fit, the last ends before the query.
void turning_points(const TurningQuery *query, Partition *partition);

#endif
