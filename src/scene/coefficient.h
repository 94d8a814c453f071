// A coefficient that may be a formula: the restitution, of the speed of an impact; drag and lift, of the
// motion through the air.
#ifndef SCENE_COEFFICIENT_H
#define SCENE_COEFFICIENT_H

#include "base/problem.h"
#include "math/formula/formula.h"

// The letters of the variables, in the order in which a formula takes them.
#define RESTITUTION_VARIABLES "v"
#define AIR_VARIABLES "uwr"

// The formula applies only while the value is NAN, so a sweep replaces it by setting the value. With
// neither, the coefficient was not given.
typedef struct {
    real value;
    const Formula *formula;
} Coefficient;

static inline bool coefficient_is_given(Coefficient coefficient) {
    return !isnan(coefficient.value) || coefficient.formula;
}

// The coefficient must have been given.
static inline bool coefficient_varies(Coefficient coefficient) {
    return isnan(coefficient.value);
}

static inline bool coefficient_is_zero(Coefficient coefficient) {
    return coefficient.value == 0;
}

bool coefficients_equal(Coefficient a, Coefficient b);

// Its value, or that of its formula, which has one variable.
real coefficient_at(Coefficient coefficient, real variable);

// Held to 0..1. NAN where the formula has no value.
real restitution_from_formula(const Formula *formula, real speed);

static inline real restitution_at(Coefficient restitution, real speed) {
    return coefficient_varies(restitution) ? restitution_from_formula(restitution.formula, speed)
                                           : restitution.value;
}

// Sets the problem for a speed at which the restitution is NAN, and returns false.
bool restitution_fail(const Formula *formula, real speed, Problem *problem);

#endif
