#include "math/formula/formula.h"

#include "base/cpu.h"
#include "math/chebyshev.h"

void formulas_free(Formula *first) {
    for (Formula *next; first; first = next) {
        next = first->next;
        free(first);
    }
}

// The switch is outside the loop over the points, which is then as fast as compiled code.
#define AT_EACH_POINT(value)                                                                                 \
    UNROLLED                                                                                                 \
    for (int k = 0; k < count; k++)                                                                          \
        a[k] = (value);                                                                                      \
    return

// The result replaces the first operand. fmin, fmax and pow would hide a NaN.
IN_LINE static inline void apply(Operation operation, real *restrict a, const real *restrict b, int count) {
    // clang-format off
    switch (operation) {
    case OPERATION_NEGATE:   AT_EACH_POINT(-a[k]);
    case OPERATION_SQUARE:   AT_EACH_POINT(a[k] * a[k]);
    case OPERATION_SQRT:     AT_EACH_POINT(sqrt(a[k]));
    case OPERATION_EXP:      AT_EACH_POINT(exp(a[k]));
    case OPERATION_LOG:      AT_EACH_POINT(log(a[k]));
    case OPERATION_SIN:      AT_EACH_POINT(sin(a[k]));
    case OPERATION_COS:      AT_EACH_POINT(cos(a[k]));
    case OPERATION_TAN:      AT_EACH_POINT(tan(a[k]));
    case OPERATION_ASIN:     AT_EACH_POINT(asin(a[k]));
    case OPERATION_ACOS:     AT_EACH_POINT(acos(a[k]));
    case OPERATION_ATAN:     AT_EACH_POINT(atan(a[k]));
    case OPERATION_ABS:      AT_EACH_POINT(fabs(a[k]));
    case OPERATION_ADD:      AT_EACH_POINT(a[k] + b[k]);
    case OPERATION_SUBTRACT: AT_EACH_POINT(a[k] - b[k]);
    case OPERATION_MULTIPLY: AT_EACH_POINT(a[k] * b[k]);
    case OPERATION_DIVIDE:   AT_EACH_POINT(a[k] / b[k]);
    case OPERATION_POWER:    AT_EACH_POINT(isunordered(a[k], b[k]) ? NAN : pow(a[k], b[k]));
    case OPERATION_MIN:      AT_EACH_POINT(isunordered(a[k], b[k]) ? NAN : smaller(a[k], b[k]));
    case OPERATION_MAX:      AT_EACH_POINT(isunordered(a[k], b[k]) ? NAN : larger(a[k], b[k]));
    case OPERATION_CONSTANT:
    case OPERATION_VARIABLE: return;
    }
    // clang-format on
}

real operation_apply(Operation operation, real first, real second) {
    apply(operation, &first, &second, 1);
    return first;
}

// Each level of the stack has a value for each of the points from `first` on.
IN_LINE static inline void run(const Formula *formula, const real *const variables[], int first, int count,
                               real *results) {
    real stack[FORMULA_STACK_MAX];
    real *top = stack;
    for (const Instruction *at = formula->instructions; at < formula->instructions + formula->count; at++) {
        top -= (size_t)operation_arity(at->operation) * (size_t)count;
        if (at->operation == OPERATION_CONSTANT) {
            UNROLLED
            for (int k = 0; k < count; k++)
                top[k] = at->constant;
        } else if (at->operation == OPERATION_VARIABLE) {
            UNROLLED
            for (int k = 0; k < count; k++)
                top[k] = variables[at->variable][first + k];
        } else {
            apply(at->operation, top, top + count, count);
        }
        top += count;
    }
    memcpy(results + first, stack, (size_t)count * sizeof *stack);
}

// The nodes of a fit go together: with their number known, the loops become a few vector instructions.
void formula_evaluate(const Formula *formula, const real *const variables[], int count, real *results) {
    if (count == FIT_DEGREE && formula->stack_size * FIT_DEGREE <= FORMULA_STACK_MAX)
        run(formula, variables, 0, FIT_DEGREE, results);
    else
        for (int point = 0; point < count; point++)
            run(formula, variables, point, 1, results);
}
