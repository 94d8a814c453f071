// A formula of a few variables, as a program in postfix order: its values, its bounds and its Taylor series.
// Its variables are arguments, such as t. The variables of --set become constants when input/value reads it.
#ifndef MATH_FORMULA_H
#define MATH_FORMULA_H

#include "math/poly.h"

// The operations. Each row has a constant, the name of a function, the number of operands, and the result in
// three kinds of arithmetic, which formula.c has: of numbers x and y, of intervals x and y, and of Taylor
// series x and y, where it replaces x.
// clang-format off
#define EACH_OPERATION(ROW) \
    ROW(NEGATE,   "",     1, -x,            monotonic(op, x, y),     series_negate(x)) \
    ROW(SQUARE,   "",     1, x * x,         even(op, x),             series_power(x, 2, span)) \
    ROW(ADD,      "",     2, x + y,         monotonic(op, x, y),     series_add(x, y, 1)) \
    ROW(SUBTRACT, "",     2, x - y,         difference(x, y),        series_add(x, y, -1)) \
    ROW(MULTIPLY, "",     2, x * y,         product(x, y),           series_multiply(x, y, span)) \
    ROW(DIVIDE,   "",     2, x / y,         quotient(x, y),          series_divide(x, y, span)) \
    ROW(POWER,    "",     2, pow(x, y),     power(x, y),             series_pow(x, y, span)) \
    ROW(SQRT,     "sqrt", 1, sqrt(x),       monotonic(op, x, y),     series_power(x, 0.5, span)) \
    ROW(EXP,      "exp",  1, exp(x),        monotonic(op, x, y),     series_exp(x, span)) \
    ROW(LOG,      "log",  1, log(x),        logarithm(x),            series_log(x, span)) \
    ROW(SIN,      "sin",  1, sin(x),        circular(op, x, PI / 2), series_circular(op, x, span)) \
    ROW(COS,      "cos",  1, cos(x),        circular(op, x, 0),      series_circular(op, x, span)) \
    ROW(TAN,      "tan",  1, tan(x),        circular(op, x, PI / 2), series_circular(op, x, span)) \
    ROW(ASIN,     "asin", 1, asin(x),       monotonic(op, x, y),     series_arc(op, x, span)) \
    ROW(ACOS,     "acos", 1, acos(x),       monotonic(op, x, y),     series_arc(op, x, span)) \
    ROW(ATAN,     "atan", 1, atan(x),       monotonic(op, x, y),     series_arc(op, x, span)) \
    ROW(ABS,      "abs",  1, fabs(x),       even(op, x),             series_abs(x, span)) \
    ROW(MIN,      "min",  2, smaller(x, y), monotonic(op, x, y),     series_choose(x, y, -1, span)) \
    ROW(MAX,      "max",  2, larger(x, y),  monotonic(op, x, y),     series_choose(x, y, 1, span))
// clang-format on

#define AS_OPERATION(constant, ...) OPERATION_##constant,
typedef enum { EACH_OPERATION(AS_OPERATION) OPERATION_CONSTANT, OPERATION_VARIABLE } Operation;
enum { OPERATIONS = OPERATION_VARIABLE + 1 };

typedef struct {
    const char *name;
    int arity;
} OperationForm;

extern const OperationForm operation_forms[OPERATIONS];

// The value of an operation that has operands. If it has one, `second` is ignored.
real operation_apply(Operation operation, real first, real second);

typedef struct {
    Operation operation;
    int variable;
    real constant;
} Instruction;

// The limits on a formula's length, and on how many values it has on its stack at once.
enum { FORMULA_INSTRUCTIONS_MAX = 4000, FORMULA_STACK_MAX = 512 };

// One block of memory, with its text.
typedef struct Formula {
    struct Formula *next; // in its owner's list
    const char *text;     // in ASCII
    int count, stack_size;
    Instruction instructions[];
} Formula;

// Frees a whole list.
void formulas_free(Formula *first);

// The values at `count` points, which share the cost of interpreting. `variables[i][k]` is variable i at
// point k. Where any part of the formula has no value, the result is NaN.
void formula_evaluate(const Formula *formula, const real *const variables[], int count, real *results);

// Holds all the values of a formula of one variable on this interval, to rounding; either may be endless. It
// is empty if some part of the formula may have no value there.
Interval formula_range(const Formula *formula, Interval variable);

// A number or a formula. The formula applies only while the value is NAN, so a sweep replaces it by setting
// the value. With neither, the coefficient was not given.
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

// Arithmetic on Taylor series (Moore 1966). A result that is no polynomial of a trajectory's degree is cut
// short, and the span of time is lowered to where the terms that are left out are only rounding.

// A function of the time since some instant.
typedef struct {
    Poly poly;
    // What rounding has dropped from the constant term (Dekker 1971). With it, a phase of a million radians
    // costs no digits.
    real dropped;
    real terms; // what the rounding of functions such as `sin` is relative to
} Series;

// The time for which all the series so far hold.
typedef struct {
    real convergence; // until the terms that were left out count
    real corner;      // until another branch applies
    real longest;     // for a polynomial above degree 2, which may not be endless
} Span;

static inline real span_end(const Span *span) {
    return smaller(span->convergence, span->corner);
}

static inline void series_constant(Series *series, real value) {
    series->poly.degree = 0;
    series->poly.c[0] = value;
    series->dropped = series->terms = 0;
}

void series_negate(Series *a);

// The argument may be the same as either result.
void series_sin_cos(const Series *a, Series *sine, Series *cosine, Span *span);

// The Taylor series of a formula of one variable, given that of the variable. It has the formula's
// derivatives and its corners too. At a corner it is the series of what follows. Where there is none, its
// constant term is not finite.
void formula_expand(const Formula *formula, const Series *variable, Series *series, Span *span);

static inline void coefficient_expand(Coefficient given, const Series *variable, Series *series, Span *span) {
    if (coefficient_varies(given))
        formula_expand(given.formula, variable, series, span);
    else
        series_constant(series, given.value);
}

#endif
