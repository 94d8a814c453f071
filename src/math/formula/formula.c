#include "math/formula/formula.h"

#include "base/cpu.h"
#include "math/chebyshev.h"

#define UNKNOWN ((Interval){NAN, NAN})

#define AS_FORM(constant, name, arity, ...) {name, arity},
const OperationForm operation_forms[OPERATIONS] = {EACH_OPERATION(AS_FORM){"", 0}, {"", 0}};

void formulas_free(Formula *first) {
    for (Formula *next; first; first = next) {
        next = first->next;
        free(first);
    }
}

// smaller, larger and pow would hide a NaN.
static inline bool hides_nan(Operation operation) {
    return operation == OPERATION_POWER || operation == OPERATION_MIN || operation == OPERATION_MAX;
}

#define AS_LOOP(constant, name, arity, value, ...)                                                           \
    case OPERATION_##constant:                                                                               \
        UNROLLED                                                                                             \
        for (int k = 0; k < count; k++) {                                                                    \
            const real x = first[k], y = (arity) > 1 ? second[k] : 0;                                        \
            first[k] = hides_nan(OPERATION_##constant) && isunordered(x, y) ? NAN : (value);                 \
        }                                                                                                    \
        break;

// The result replaces the first operand. The switch is outside the loop over the points, which is then as
// fast as compiled code.
IN_LINE static inline void apply(Operation operation, real *restrict first, const real *restrict second,
                                 int count) {
    switch (operation) {
        EACH_OPERATION(AS_LOOP)
    default:
        break;
    }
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
        top -= (size_t)operation_forms[at->operation].arity * (size_t)count;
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

// Of an operation that rises in all its operands, or falls in all.
static Interval monotonic(Operation operation, Interval x, Interval y) {
    return between(operation_apply(operation, x.begin, y.begin), operation_apply(operation, x.end, y.end));
}

static Interval magnitude(Interval x) {
    const Interval ends = between(fabs(x.begin), fabs(x.end));
    return (Interval){has_zero(x) ? 0 : ends.begin, ends.end};
}

static Interval even(Operation operation, Interval x) {
    return monotonic(operation, magnitude(x), x);
}

static Interval difference(Interval x, Interval y) {
    return between(x.begin - y.end, x.end - y.begin);
}

// 0 x infinity is 0, since an endless interval has only finite members.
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

// True if the interval holds phase + n period for some whole n.
static bool has_phase(Interval x, real phase, real period) {
    return !(phase + period * ceil((x.begin - phase) / period) > x.end);
}

// `crest` is the phase of the greatest value, or of the pole.
static Interval circular(Operation operation, Interval x, real crest) {
    const real rounding = ROUNDING * magnitude(x).end;
    x = (Interval){x.begin - rounding, x.end + rounding};
    if (operation == OPERATION_TAN)
        return has_phase(x, crest, PI) ? UNKNOWN : monotonic(operation, x, x);
    if (!(x.end - x.begin < 2 * PI))
        return (Interval){-1, 1};
    const Interval ends = monotonic(operation, x, x);
    return (Interval){has_phase(x, crest + PI, 2 * PI) ? -1 : ends.begin,
                      has_phase(x, crest, 2 * PI) ? 1 : ends.end};
}

static Interval logarithm(Interval x) {
    return x.begin > 0 ? monotonic(OPERATION_LOG, x, x) : UNKNOWN;
}

static Interval power(Interval x, Interval y) {
    if (y.begin < y.end)
        return x.begin > 0 ? monotonic(OPERATION_EXP, product(logarithm(x), y), y) : UNKNOWN;
    if (y.begin < 0 && has_zero(x))
        return UNKNOWN;
    return monotonic(OPERATION_POWER, fmod(y.begin, 2) == 0 ? magnitude(x) : x, y);
}

#define AS_RANGE(constant, name, arity, value, range, series)                                                \
    case OPERATION_##constant:                                                                               \
        return range;

static Interval bound(Operation op, Interval x, Interval y) {
    switch (op) {
        EACH_OPERATION(AS_RANGE) // NOLINT(bugprone-branch-clone): rows share rules
    default:
        return x;
    }
}

Interval formula_range(const Formula *formula, Interval variable) {
    Interval stack[FORMULA_STACK_MAX], latest = UNKNOWN;
    // Cleared for the static analyser, which cannot know that operands come before their operation.
    Interval *top = memset(stack, 0, (size_t)formula->stack_size * sizeof *stack);
    for (const Instruction *at = formula->instructions; at < formula->instructions + formula->count; at++) {
        const int arity = operation_forms[at->operation].arity;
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
