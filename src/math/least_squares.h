// Nonlinear least squares within bounds, by the method of Levenberg and Marquardt, and the standard errors of
// its result.
#ifndef MATH_LEAST_SQUARES_H
#define MATH_LEAST_SQUARES_H

#include "math/poly.h"

#include <stddef.h>

enum { UNKNOWNS_MAX = 16, SERIES_MAX = 6 };

// Values of the unknowns, and the sum of the squares of their residuals.
typedef struct {
    real at[UNKNOWNS_MAX];
    real cost;
} Estimate;

typedef struct {
    int unknowns;
    Interval range[UNKNOWNS_MAX];
    real spread; // the size of a residual that explains nothing
    // Sets the first so many residuals. False if the unknowns cannot have these values.
    bool (*model)(void *context, const real *unknowns, size_t count, real *residuals);
    void *context;
    // At the latest estimate. The caller gives the room: the Jacobian has a column of residuals for each
    // unknown.
    real *residuals, *spare, *jacobian;
    real step[UNKNOWNS_MAX]; // of the differences; it may start as 0
} LeastSquares;

// Moves the estimate to the nearest minimum for the first so many residuals. If `is_rough`, it takes only
// steps that gain more than noise would, so an unknown that these residuals hardly settle stays where it is.
// The cost is infinite if the model refuses the start. False if it was still going downhill at the limit of
// steps.
bool least_squares_descend(LeastSquares *problem, Estimate *estimate, size_t count, bool is_rough);

// An unknown that the residuals do not settle. If it has no mimics and no rival, it has no effect on them.
typedef struct {
    int unknown;
    unsigned mimics; // a bit for each other one that can undo a change of it
    real rival;      // a value, many errors away, that fits as well; or NAN
} Degeneracy;

// The standard errors at a minimum. `series` has for each residual which of a few kinds it is, each with its
// own noise. The model itself has fitted `hidden` more unknowns. An error is NAN if no residual is left over
// to show the noise.
bool least_squares_errors(LeastSquares *problem, const Estimate *estimate, size_t count, const int *series,
                          int hidden, real *errors, Degeneracy *degeneracy);

#endif
