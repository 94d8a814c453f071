// The polynomial through values at Chebyshev's nodes on [0, 1].
#ifndef SIM_FIT_H
#define SIM_FIT_H

#include "geom/arc.h"

// An acceleration is fitted, and integrated twice to make an arc.
enum { FIT_DEGREE = ARC_DEGREE_MAX - 2, FIT_NODES = FIT_DEGREE + 1 };

// The integral from 0 to node k is the sum over j of fit_integral[k][j] x the value at node j.
extern const double fit_integral[FIT_NODES][FIT_NODES];

// The highest Chebyshev term is the sum over k of fit_highest[k] x the value at node k.
extern const double fit_highest[FIT_NODES];

// At the nodes, what begins at `start` and has these rates, for nodes that span this much time.
void fit_integrate(const Vec3 rates[FIT_NODES], Vec3 start, double time, Vec3 values[FIT_NODES]);

// The size of the two highest Chebyshev terms, which bounds the error.
double fit_error(const Vec3 values[FIT_NODES]);

// Turns the values into coefficients in place, three polynomials at a time.
void fit_in_place(Vec3 values[FIT_NODES]);

#endif
