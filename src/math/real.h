// The one type of a number, from the text that is read to the table that is written, and its rounding.
// <tgmath.h> picks the library's function for it.
#ifndef MATH_REAL_H
#define MATH_REAL_H

#include <float.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <tgmath.h>

// REAL is for a constant that a double would cut short.
// `make quad` defines QUAD_REAL, and asks the C library for its _Float128.
#ifndef QUAD_REAL
typedef double real;
#define REAL(literal) literal
#define REAL_BITS DBL_MANT_DIG
#define REAL_EPSILON DBL_EPSILON
#define real_from_text strtod
#define real_to_text(text, size, digits, value) snprintf(text, size, "%.*g", digits, value)
#elif LDBL_MANT_DIG == 113 // as on 64-bit ARM under Linux
typedef long double real;
#define REAL(literal) literal##L
#define REAL_BITS LDBL_MANT_DIG
#define REAL_EPSILON LDBL_EPSILON
#define real_from_text strtold
#define real_to_text(text, size, digits, value) snprintf(text, size, "%.*Lg", digits, value)
#else
__extension__ typedef _Float128 real;
#define REAL(literal) (__extension__ literal##f128)
#define REAL_BITS FLT128_MANT_DIG
#define REAL_EPSILON (__extension__ FLT128_EPSILON)
#define real_from_text strtof128
// printf has no conversion for this type, and strfromf128 takes no '*'.
static inline int real_to_text(char *text, size_t size, int digits, real value) {
    const char format[] = {'%', '.', (char)('0' + digits / 10), (char)('0' + digits % 10), 'g', '\0'};
    return strfromf128(text, size, format, value);
}
#endif

// For a number that depends on the width and does not follow from the epsilon.
#ifdef QUAD_REAL
#define BY_WIDTH(for_double, for_quad) for_quad
#else
#define BY_WIDTH(for_double, for_quad) for_double
#endif

#define REAL_DIGITS BY_WIDTH(17, 36) // so many read back exactly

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

// For qsort, on numbers of any type: -1, 0 or 1; and the same with a value for a tie.
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define COMPARE_OR(a, b, tie) (COMPARE(a, b) ? COMPARE(a, b) : (tie))

// The tolerances of rounding, as multiples of the epsilon of `real`. All are relative, so a scene is the same
// run in any unit. Each folder that needs more derives its own from these.

// What one sum can leave of a zero. Dropping it makes a ball off a 45-degree bar print 0, not 2e-16.
#define RESIDUE (2 * REAL_EPSILON)

// What a few dozen roundings can leave of a zero, relative to the terms that went into it.
// Times the size of the scene it is the length tolerance: the shortest length that the solver believes.
#define ROUNDING (32 * REAL_EPSILON)

// The finest detail that a run resolves, relative to the size of the scene. At this distance from a thin
// wall, rounding cannot put a point on the wrong side of it.
#define RESOLUTION (128 * ROUNDING)

// Times closer than this, relative to the clock, are one time: a bounce's time holds the rounding
// of a position as well as its own.
#define SAME_TIME (4 * ROUNDING)

// Times and lengths past this, and scenes smaller than its inverse, have squares that a double cannot hold.
#define RANGE_MAX 1e120

// a + b, but exactly zero where only rounding is left of it.
static inline real sum_or_zero(real a, real b) {
    return fabs(a + b) <= RESIDUE * fabs(a) ? 0 : a + b;
}

// A compensated sum. It keeps what rounding drops, so that a million terms cost no digits.
typedef struct {
    real value, dropped;
} Sum;

// Knuth's two-sum.
static inline void sum_add(Sum *sum, real term) {
    term += sum->dropped;
    const real total = sum->value + term, part = total - sum->value;
    sum->dropped = (sum->value - (total - part)) + (term - part);
    sum->value = total;
}

static inline Sum sum_plus(Sum sum, real term) {
    sum_add(&sum, term);
    return sum;
}

#endif
