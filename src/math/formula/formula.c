#include "math/formula/formula.h"

#include "base/cpu.h"
#include "math/chebyshev.h"

#define UNKNOWN ((Interval){NAN, NAN})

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

// Bounds, by interval arithmetic (Moore 1966).

static Interval between(real a, real b) {
    return isunordered(a, b) ? UNKNOWN : (Interval){smaller(a, b), larger(a, b)};
}

static bool has_zero(Interval x) {
    return x.begin <= 0 && x.end >= 0;
}

static Interval monotonic(Operation operation, Interval x, real second) {
    return between(operation_apply(operation, x.begin, second), operation_apply(operation, x.end, second));
}

static Interval magnitude(Interval x) {
    const Interval ends = between(fabs(x.begin), fabs(x.end));
    return (Interval){has_zero(x) ? 0 : ends.begin, ends.end};
}

// An endless interval has only finite members.
static real times(real a, real b) {
    return a == 0 || b == 0 ? 0 : a * b;
}

static Interval product(Interval x, Interval y) {
    const Interval first = between(times(x.begin, y.begin), times(x.begin, y.end)),
                   second = between(times(x.end, y.begin), times(x.end, y.end));
    return (Interval){smaller(first.begin, second.begin), larger(first.end, second.end)};
}

static Interval quotient(Interval x, Interval y) {
    return has_zero(y) ? UNKNOWN : product(x, between(1 / y.begin, 1 / y.end));
}

// True if it holds this phase, give or take some periods.
static bool has_phase(Interval x, real phase, real period) {
    return !(phase + period * ceil((x.begin - phase) / period) > x.end);
}

static Interval circular(Operation operation, Interval x) {
    const real rounding = ROUNDING * magnitude(x).end, crest = operation == OPERATION_COS ? 0 : PI / 2;
    x = (Interval){x.begin - rounding, x.end + rounding};
    if (operation == OPERATION_TAN)
        return has_phase(x, crest, PI) ? UNKNOWN : monotonic(operation, x, 0);
    if (!(x.end - x.begin < 2 * PI))
        return (Interval){-1, 1};
    const Interval ends = monotonic(operation, x, 0);
    return (Interval){has_phase(x, crest + PI, 2 * PI) ? -1 : ends.begin,
                      has_phase(x, crest, 2 * PI) ? 1 : ends.end};
}

static Interval logarithm(Interval x) {
    return x.begin > 0 ? monotonic(OPERATION_LOG, x, 0) : UNKNOWN;
}

static Interval power(Interval x, Interval y) {
    if (y.begin < y.end)
        return x.begin > 0 ? monotonic(OPERATION_EXP, product(logarithm(x), y), 0) : UNKNOWN;
    if (y.begin < 0 && has_zero(x))
        return UNKNOWN;
    return monotonic(OPERATION_POWER, fmod(y.begin, 2) == 0 ? magnitude(x) : x, y.begin);
}

static Interval bound(Operation operation, Interval x, Interval y) {
    switch (operation) {
    case OPERATION_NEGATE:
    case OPERATION_SQRT:
    case OPERATION_EXP:
    case OPERATION_ASIN:
    case OPERATION_ACOS:
    case OPERATION_ATAN:
        return monotonic(operation, x, 0);
    case OPERATION_SQUARE:
    case OPERATION_ABS:
        return monotonic(operation, magnitude(x), 0);
    case OPERATION_LOG:
        return logarithm(x);
    case OPERATION_SIN:
    case OPERATION_COS:
    case OPERATION_TAN:
        return circular(operation, x);
    case OPERATION_ADD:
    case OPERATION_MIN:
    case OPERATION_MAX:
        return between(operation_apply(operation, x.begin, y.begin),
                       operation_apply(operation, x.end, y.end));
    case OPERATION_SUBTRACT:
        return between(x.begin - y.end, x.end - y.begin);
    case OPERATION_MULTIPLY:
        return product(x, y);
    case OPERATION_DIVIDE:
        return quotient(x, y);
    case OPERATION_POWER:
        return power(x, y);
    case OPERATION_CONSTANT:
    case OPERATION_VARIABLE:
        break;
    }
    return x;
}

Interval formula_range(const Formula *formula, Interval variable) {
    Interval stack[FORMULA_STACK_MAX], latest = UNKNOWN;
    // Cleared for the static analyser, which cannot know that operands come before their operation.
    Interval *top = memset(stack, 0, (size_t)formula->stack_size * sizeof *stack);
    for (const Instruction *at = formula->instructions; at < formula->instructions + formula->count; at++) {
        const int arity = operation_arity(at->operation);
        top -= arity;
        latest = at->operation == OPERATION_CONSTANT   ? (Interval){at->constant, at->constant}
                 : at->operation == OPERATION_VARIABLE ? variable
                                                       : bound(at->operation, top[0], top[arity - 1]);
        if (interval_is_empty(latest))
            break;
        *top++ = latest;
    }
    return latest;
}
