// Bounds on a formula of one variable, by interval arithmetic (Moore 1966).
#ifndef MATH_FORMULA_RANGE_H
#define MATH_FORMULA_RANGE_H

#include "math/formula/formula.h"
#include "math/root.h"

// Holds all its values on this interval, to rounding; either may be endless. It is empty if some part of the
// formula may have no value there.
Interval formula_range(const Formula *formula, Interval variable);

#endif
