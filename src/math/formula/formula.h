// A formula of a few variables, as a program in postfix order. input/text/formula_text reads one.
#ifndef MATH_FORMULA_FORMULA_H
#define MATH_FORMULA_FORMULA_H

#include "math/root.h"

// In the order of their number of operands.
typedef enum {
    OPERATION_CONSTANT,
    OPERATION_VARIABLE,
    OPERATION_NEGATE,
    OPERATION_SQUARE,
    OPERATION_SQRT,
    OPERATION_EXP,
    OPERATION_LOG,
    OPERATION_SIN,
    OPERATION_COS,
    OPERATION_TAN,
    OPERATION_ASIN,
    OPERATION_ACOS,
    OPERATION_ATAN,
    OPERATION_ABS,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,
    OPERATION_POWER,
    OPERATION_MIN,
    OPERATION_MAX,
} Operation;

static inline int operation_arity(Operation operation) {
    return (operation >= OPERATION_NEGATE) + (operation >= OPERATION_ADD);
}

// Of an operation that has operands. With one, the second is ignored.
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

// At `count` points, which shares the cost of interpreting it. `variables[i]` has the ith variable's value at
// each. Where any part of the formula has no value, the result is NaN.
void formula_evaluate(const Formula *formula, const real *const variables[], int count, real *results);

// Holds all the values of a formula of one variable on this interval, to rounding; either may be endless. It
// is empty if some part of the formula may have no value there.
Interval formula_range(const Formula *formula, Interval variable);

#endif
