#include "math/least_squares.h"

#include <string.h>

// How far a finite difference moves the residuals, as shares of the spread. EFFECT_WANTED balances rounding
// against curvature. Less than EFFECT_MIN is rounding, and so no effect.
#define EFFECT_WANTED 1e-5
#define EFFECT_MIN 1e-11

// The longest step of a difference is this share of the unknown's size, or of 1 if that is more.
#define STEP_SHARE_MAX 1e-2

// One resizing changes a step by at most RESIZE_MAX. A step that the model refuses both ways shrinks by
// RESIZE_REFUSED. One that is within a factor of RESIZE_MIN of the wanted size will do.
#define RESIZE_MAX 1e3
#define RESIZE_REFUSED 1e-2
#define RESIZE_MIN 30

// A pivot is the squared sine of the angle between a column of the Jacobian and the span of others. Below
// PIVOT_MIN, differences cannot tell them apart. Those with a weight over MIMIC_MIN in that column mimic it.
#define PIVOT_MIN 1e-10
#define MIMIC_MIN 1e-3

// A step that gains this share of the variance of a residual moves the unknowns by 1e-6 of their errors.
#define GAIN_MIN 1e-12

// Marquardt's damping, relative to the diagonal.
#define DAMPING_FIRST 1e-3
#define DAMPING_MAX 1e8

enum { STEPS_MAX = 200, ROUGH_STEPS_MAX = 20, RESIZES_MAX = 4 };

typedef real Matrix[UNKNOWNS_MAX][UNKNOWNS_MAX];

static real dot(const real *a, const real *b, size_t count) {
    real sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static real clamped(real value, Interval range) {
    return smaller(larger(value, range.begin), range.end);
}

// The Jacobian.

// Sets the residuals with one unknown moved, and returns how far. If it cannot move, they are the estimate's.
static real probe(const LeastSquares *problem, Estimate moved, int unknown, real step, size_t count,
                  real *residuals) {
    const real from = moved.at[unknown];
    moved.at[unknown] = clamped(from + step, problem->range[unknown]);
    if (moved.at[unknown] != from && problem->model(problem->context, moved.at, count, residuals))
        return moved.at[unknown] - from;
    memcpy(residuals, problem->residuals, count * sizeof *residuals);
    return 0;
}

// A central difference. The unknowns have no natural units, so the step is resized until it has the wanted
// effect.
static void differentiate(LeastSquares *problem, const Estimate *estimate, int unknown, size_t count) {
    real *column = problem->jacobian + (size_t)unknown * count, *step = &problem->step[unknown];
    const real size = fabs(estimate->at[unknown]);
    const Interval steps = {ROUNDING * size, STEP_SHARE_MAX * larger(size, 1)};
    real effect = 0, width = 0;
    *step = clamped(*step > 0 ? *step : EFFECT_WANTED * larger(size, STEP_SHARE_MAX), steps);
    for (int resizes = 0; resizes <= RESIZES_MAX; resizes++) {
        width = probe(problem, *estimate, unknown, *step, count, column) -
                probe(problem, *estimate, unknown, -*step, count, problem->spare);
        for (size_t i = 0; i < count; i++)
            column[i] -= problem->spare[i];
        effect = sqrt(dot(column, column, count) / (real)count) / problem->spread;
        const real factor = width == 0
                                ? RESIZE_REFUSED
                                : clamped(EFFECT_WANTED / effect, (Interval){1 / RESIZE_MAX, RESIZE_MAX}),
                   before = *step;
        *step = clamped(*step * factor, steps);
        if (*step < RESIZE_MIN * before && before < RESIZE_MIN * *step)
            break;
    }
    for (size_t i = 0; i < count; i++)
        column[i] = effect > EFFECT_MIN ? column[i] / width : 0;
}

// The normal equations J'J d = -J'r, with each column of J scaled to a length of 1 or 0.
typedef struct {
    int size;
    Matrix matrix;
    real downhill[UNKNOWNS_MAX], length[UNKNOWNS_MAX];
} NormalEquations;

static NormalEquations linearise(LeastSquares *problem, const Estimate *estimate, size_t count) {
    NormalEquations normal = {.size = problem->unknowns};
    for (int i = 0; i < normal.size; i++) {
        real *column = problem->jacobian + (size_t)i * count;
        differentiate(problem, estimate, i, count);
        normal.length[i] = sqrt(dot(column, column, count));
        for (size_t k = 0; normal.length[i] > 0 && k < count; k++)
            column[k] /= normal.length[i];
        normal.downhill[i] = -dot(column, problem->residuals, count);
        for (int j = 0; j <= i; j++)
            normal.matrix[i][j] = normal.matrix[j][i] =
                dot(column, problem->jacobian + (size_t)j * count, count);
    }
    return normal;
}

// Gauss-Jordan elimination of one unknown of a symmetric matrix, in place: the sweep operator (Goodnight
// 1979). The block of the eliminated unknowns then holds its inverse, and the column of any other unknown
// holds its regression on them. False if the pivot is too small.
static bool eliminate(Matrix matrix, int size, int k) {
    const real pivot = matrix[k][k];
    if (!(pivot > PIVOT_MIN))
        return false;
    matrix[k][k] = 1;
    for (int j = 0; j < size; j++)
        matrix[k][j] /= pivot;
    for (int i = 0; i < size; i++) {
        const real factor = i == k ? 0 : matrix[i][k];
        matrix[i][k] -= factor;
        for (int j = 0; j < size; j++)
            matrix[i][j] -= factor * matrix[k][j];
    }
    return true;
}

// The descent.

// (J'J + damping I) d = -J'r, among the unknowns that have an effect and are not pressed against a bound.
static Estimate damped_step(const LeastSquares *problem, NormalEquations normal, Estimate estimate,
                            real damping) {
    bool is_free[UNKNOWNS_MAX];
    for (int i = 0; i < normal.size; i++) {
        const real bound = normal.downhill[i] < 0 ? problem->range[i].begin : problem->range[i].end;
        normal.matrix[i][i] += damping;
        is_free[i] =
            normal.length[i] > 0 && estimate.at[i] != bound && eliminate(normal.matrix, normal.size, i);
    }
    for (int i = 0; i < normal.size; i++) {
        real change = 0;
        for (int j = 0; j < normal.size; j++)
            change += is_free[j] ? normal.matrix[i][j] * normal.downhill[j] : 0;
        if (is_free[i])
            estimate.at[i] = clamped(estimate.at[i] + change / normal.length[i], problem->range[i]);
    }
    return estimate;
}

static void measure(const LeastSquares *problem, Estimate *estimate, size_t count, real *residuals) {
    estimate->cost = problem->model(problem->context, estimate->at, count, residuals)
                         ? dot(residuals, residuals, count)
                         : INFINITY;
}

bool least_squares_descend(LeastSquares *problem, Estimate *estimate, size_t count, bool is_rough) {
    const real rounding = (real)count * (ROUNDING * problem->spread) * (ROUNDING * problem->spread);
    real damping = DAMPING_FIRST;
    measure(problem, estimate, count, problem->residuals);
    for (int steps = 0; isfinite(estimate->cost) && estimate->cost > rounding; steps++) {
        if (steps == (is_rough ? ROUGH_STEPS_MAX : STEPS_MAX))
            return false;
        const NormalEquations normal = linearise(problem, estimate, count);
        const real least_gain = (is_rough ? 1 : GAIN_MIN) * estimate->cost / (real)count;
        Estimate next = *estimate;
        while (!(next.cost < estimate->cost) && damping < DAMPING_MAX) {
            next = damped_step(problem, normal, *estimate, damping);
            measure(problem, &next, count, problem->spare);
            damping *= next.cost < estimate->cost ? 0.1 : 10;
        }
        if (!(next.cost < estimate->cost - least_gain))
            break;
        *estimate = next;
        memcpy(problem->residuals, problem->spare, count * sizeof *problem->spare);
    }
    return true;
}

// Errors hold only if the cost is near a parabola, which rises by at least k^2 variances of a residual at k
// errors from its minimum. A far value at which it rises by under a quarter of that is a rival. There is one
// if an unknown has only fitted the noise of one residual, such as a wall that is put where the last frame
// is.
#define RIVAL_ERRORS 8

// NAN if there is none. Residuals that are smaller than the effect of a difference may be the model's own
// error, which is no parabola.
static real find_rival(LeastSquares *problem, const Estimate *estimate, size_t count, int unknown,
                       real variance, real error) {
    for (int side = -1; side <= 1 && sqrt(variance) > EFFECT_WANTED * problem->spread; side += 2) {
        Estimate moved = *estimate;
        const real from = estimate->at[unknown],
                   value = clamped(from + side * RIVAL_ERRORS * error, problem->range[unknown]);
        const real errors = fabs(value - from) / error; // fewer at a bound
        moved.at[unknown] = value;
        measure(problem, &moved, count, problem->spare);
        if (2 * errors > RIVAL_ERRORS && moved.cost < estimate->cost + variance * errors * errors / 4)
            return value;
    }
    return NAN;
}

// The errors. A change e of the residuals moves the minimum by G e, where G = inv(J'J) J'. So the variance of
// unknown i is the sum over the residuals k of G[i][k]^2 s^2, where s^2 is the variance of the series that k
// is in: its sum of squares over its degrees of freedom. These are its count less its leverages, which are
// the diagonal of J G.

bool least_squares_errors(LeastSquares *problem, const Estimate *estimate, size_t count, const int *series,
                          int hidden, real *errors, Degeneracy *degeneracy) {
    problem->model(problem->context, estimate->at, count, problem->residuals);
    NormalEquations normal = linearise(problem, estimate, count);
    for (int i = 0; i < normal.size; i++)
        if (!eliminate(normal.matrix, normal.size, i)) {
            *degeneracy = (Degeneracy){i, 0, NAN};
            for (int j = 0; j < i; j++)
                degeneracy->mimics |= (unsigned)(fabs(normal.matrix[j][i]) > MIMIC_MIN) << j;
            return false;
        }
    real squares[SERIES_MAX] = {0}, freedom[SERIES_MAX] = {-hidden}, gains[UNKNOWNS_MAX][SERIES_MAX] = {{0}};
    for (size_t k = 0; k < count; k++) {
        squares[series[k]] += problem->residuals[k] * problem->residuals[k];
        freedom[series[k]] += 1;
        for (int i = 0; i < normal.size; i++) {
            real gain = 0;
            for (int j = 0; j < normal.size; j++)
                gain += normal.matrix[i][j] * problem->jacobian[(size_t)j * count + k];
            gains[i][series[k]] += gain * gain;
            freedom[series[k]] -= gain * problem->jacobian[(size_t)i * count + k];
        }
    }
    const real spare = (real)count - normal.size - hidden, pooled = spare > 0 ? estimate->cost / spare : NAN;
    for (int i = 0; i < normal.size; i++) {
        real variance = 0;
        for (int kind = 0; kind < SERIES_MAX; kind++)
            variance += gains[i][kind] * (freedom[kind] > 1 ? squares[kind] / freedom[kind] : pooled);
        errors[i] = sqrt(variance) / normal.length[i];
        // The cost has the noise of all series, so it cannot show the tiny error that an exact one gives.
        const real error = larger(errors[i], sqrt(pooled) / normal.length[i]);
        *degeneracy = (Degeneracy){i, 0, find_rival(problem, estimate, count, i, pooled, error)};
        if (!isnan(degeneracy->rival))
            return false;
    }
    return true;
}
