// The root of a quadratic that models a function near zero.
#ifndef MATH_QUADRATIC_H
#define MATH_QUADRATIC_H

#include "math/real.h"

// Of value + slope s + quadratic s^2, the root nearer to zero. If there is none, or the noise in the value
// cannot tell two apart, the parabola's tip.
static inline real nearer_root(real value, real slope, real quadratic, real noise) {
    const real square = slope * slope - 4 * quadratic * value;
    if (square <= 4 * fabs(quadratic) * noise)
        return quadratic != 0 ? -slope / (2 * quadratic) : 0;
    return -2 * value / (slope + copysign(sqrt(square), slope));
}

#endif
