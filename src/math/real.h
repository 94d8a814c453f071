// The one type of a number, from the text that is read to the table that is written. <tgmath.h> picks the
// library's function for it, and math/tolerance.h derives the rounding tolerances from its epsilon.
#ifndef MATH_REAL_H
#define MATH_REAL_H

#include <float.h>
#include <stdlib.h>
#include <tgmath.h>

// -DWIDE_REAL makes it a long double, with which the tests check that no code assumes a double.
#ifdef WIDE_REAL
typedef long double real;
#define REAL(literal) literal##L
#define REAL_BITS LDBL_MANT_DIG
#define REAL_EPSILON LDBL_EPSILON
#define REAL_DIGITS LDBL_DECIMAL_DIG
#define REAL_FORMAT "%.*Lg"
#define real_from_text strtold
#else
typedef double real;
#define REAL(literal) literal // for a constant that a double would cut short
#define REAL_BITS DBL_MANT_DIG
#define REAL_EPSILON DBL_EPSILON
#define REAL_DIGITS DBL_DECIMAL_DIG // so many read back exactly
#define REAL_FORMAT "%.*g"
#define real_from_text strtod
#endif

#define PI REAL(3.14159265358979323846264338327950288)

// A power of two within a factor of 2 of the square root of the epsilon.
#define REAL_SQRT_EPSILON ((real)1 / (1ULL << (REAL_BITS - 1) / 2))

// fmin and fmax are library calls, for the sake of NaNs that do not occur here.
static inline real smaller(real a, real b) {
    return a < b ? a : b;
}
static inline real larger(real a, real b) {
    return a > b ? a : b;
}

#endif
