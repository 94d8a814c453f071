#include "math/formula/taylor.h"

#include <stddef.h>

#include <string.h>

static void subtract_from_right_angle(Series *a) {
    series_negate(a);
    a->poly.c[0] += PI / 2;
    a->terms += PI / 2;
}

static void apply_circular(Operation operation, Series *a, Span *span) {
    Series other;
    if (operation == OPERATION_COS)
        series_sin_cos(a, &other, a, span);
    else
        series_sin_cos(a, a, &other, span);
    if (operation == OPERATION_TAN)
        series_divide(a, &other, span);
}

static bool is_triangle_wave(Operation inner, Operation outer) {
    return (inner == OPERATION_SIN || inner == OPERATION_COS) &&
           (outer == OPERATION_ASIN || outer == OPERATION_ACOS);
}

// asin(sin(x)) and its kind. At each tip `asin` alone has no series, and loses half the digits.
static void apply_triangle_wave(Operation inner, Operation outer, Series *a, Span *span) {
    Series wave, slope;
    if (inner == OPERATION_SIN) {
        series_sin_cos(a, &wave, &slope, span);
    } else {
        series_sin_cos(a, &slope, &wave, span);
        series_negate(&slope);
    }
    const real sign = series_sign(&slope, span);
    if (sign < 0)
        series_negate(a);
    a->poly.c[0] = atan2(wave.poly.c[0], sign * slope.poly.c[0]);
    a->dropped = 0;
    a->terms = wave.terms;
    if (outer == OPERATION_ACOS)
        subtract_from_right_angle(a);
}

// `sign` is +1 for the greater, and -1 for the lesser.
static void choose(Series *a, const Series *b, real sign, Span *span) {
    Series excess = *a;
    series_add(&excess, b, -1);
    if (isinf(excess.poly.c[0]))
        excess.poly.degree = 0;
    if (series_sign(&excess, span) != sign)
        *a = *b;
}

static void apply_power(Series *a, const Series *b, Span *span) {
    if (b->poly.degree == 0) {
        series_power(a, b->poly.c[0], span);
        return;
    }
    series_log(a, span);
    series_multiply(a, b, span);
    series_exp(a, span);
}

// With one operand, the second is the first.
static void apply_to_series(Operation operation, Series *a, const Series *b, Span *span) {
    // clang-format off
    switch (operation) {
    case OPERATION_NEGATE:   series_negate(a); break;
    case OPERATION_SQUARE:   series_power(a, 2, span); break;
    case OPERATION_SQRT:     series_power(a, 0.5, span); break;
    case OPERATION_EXP:      series_exp(a, span); break;
    case OPERATION_LOG:      series_log(a, span); break;
    case OPERATION_SIN:
    case OPERATION_COS:
    case OPERATION_TAN:      apply_circular(operation, a, span); break;
    case OPERATION_ASIN:     series_asin(a, span); break;
    case OPERATION_ACOS:     series_asin(a, span); subtract_from_right_angle(a); break;
    case OPERATION_ATAN:     series_atan(a, span); break;
    case OPERATION_ABS:      if (series_sign(a, span) < 0) series_negate(a); break;
    case OPERATION_ADD:      series_add(a, b, 1); break;
    case OPERATION_SUBTRACT: series_add(a, b, -1); break;
    case OPERATION_MULTIPLY: series_multiply(a, b, span); break;
    case OPERATION_DIVIDE:   series_divide(a, b, span); break;
    case OPERATION_POWER:    apply_power(a, b, span); break;
    case OPERATION_MIN:      choose(a, b, -1, span); break;
    case OPERATION_MAX:      choose(a, b, 1, span); break;
    case OPERATION_CONSTANT:
    case OPERATION_VARIABLE: break;
    }
    // clang-format on
}

// An infinite operand, as `exp` gives in 1/(1+exp(x)), leaves no change in time; but min and max may pass
// over it.
static void apply(Operation operation, Series *a, const Series *b, Span *span) {
    const real x = a->poly.c[0], y = b->poly.c[0];
    const bool chooses = operation == OPERATION_MIN || operation == OPERATION_MAX;
    if ((a->poly.degree == 0 && b->poly.degree == 0) || isunordered(x, y) ||
        (!chooses && (isinf(x) || isinf(y))))
        series_constant(a, operation_apply(operation, x, y));
    else
        apply_to_series(operation, a, b, span);
}

void formula_compose(const Formula *formula, const Series *variable, Series *series, Span *span) {
    Series stack[FORMULA_STACK_MAX];
    // Cleared for the static analyser, which cannot know that operands come before their operation.
    Series *top = memset(stack, 0, (size_t)formula->stack_size * sizeof *stack);
    const Instruction *const end = formula->instructions + formula->count;
    for (const Instruction *at = formula->instructions; at < end; at++, top++) {
        const int arity = operation_arity(at->operation);
        top -= arity;
        if (at->operation == OPERATION_CONSTANT) {
            series_constant(top, at->constant);
        } else if (at->operation == OPERATION_VARIABLE) {
            series_copy(top, variable);
        } else if (at + 1 < end && is_triangle_wave(at->operation, at[1].operation)) {
            apply_triangle_wave(at->operation, at[1].operation, top, span);
            at++;
        } else {
            apply(at->operation, top, top + arity - 1, span);
        }
    }
    *series = *stack;
}

void formula_expand(const Formula *formula, Sum time, Series *series, Span *span) {
    Series variable;
    series_of_variable(&variable, time);
    formula_compose(formula, &variable, series, span);
}
