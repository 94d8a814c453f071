#include "math/formula/range.h"

#include "math/tolerance.h"

#include <string.h>

#define UNKNOWN ((Interval){NAN, NAN})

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

static Interval apply(Operation operation, Interval x, Interval y) {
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
                                                       : apply(at->operation, top[0], top[arity - 1]);
        if (interval_is_empty(latest))
            break;
        *top++ = latest;
    }
    return latest;
}
