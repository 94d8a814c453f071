// The polynomial through values at Chebyshev's nodes on [0, 1].
#ifndef SIM_FIT_H
#define SIM_FIT_H

#include "geom/arc.h"

// An acceleration is fitted, and integrated twice to make an arc.
enum { FIT_DEGREE = ARC_DEGREE_MAX - 2, FIT_NODES = FIT_DEGREE + 1 };

// (1 - cos(k pi / FIT_DEGREE)) / 2, from 0 to 1.
extern const double fit_node[FIT_NODES];

// Turns the values into coefficients in place, three polynomials at a time. Returns the size of the two
// highest Chebyshev terms, which bounds the error.
double fit_in_place(Vec3 values[FIT_NODES]);

#endif
