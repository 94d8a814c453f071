#include "math/formula.h"

#include "base/cpu.h"
#include "math/chebyshev.h"
#include "math/trajectory.h"

#include <string.h>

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

bool coefficients_equal(Coefficient a, Coefficient b) {
    return coefficient_varies(a) && coefficient_varies(b) ? strcmp(a.formula->text, b.formula->text) == 0
                                                          : a.value == b.value;
}

real coefficient_at(Coefficient coefficient, real variable) {
    if (coefficient_varies(coefficient))
        formula_evaluate(coefficient.formula, (const real *[]){&variable}, 1, &coefficient.value);
    return coefficient.value;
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

// Taylor series. The result of each operation replaces its first operand.

// The two terms past the last show how fast a series converges, even an odd or an even one.
enum { DEGREE = TRAJECTORY_DEGREE_MAX, ORDER = DEGREE + 2 };

// A term this small is left out even of a series that is otherwise zero, as t^20 is at first.
#define NEGLIGIBLE 1e-200

// Past this argument `exp` counts as zero or as infinite, since its higher terms would leave the range.
#define EXP_ARGUMENT_MAX 400

// A whole power up to this is a product, and so has a series where its base is zero.
#define WHOLE_EXPONENT_MAX 1024

// Relative to the terms of a value: within this of zero, it is changing sign.
#define SIGN_NOISE (4 * RESIDUE)

// The base of a power counts as zero within this share of the longest span. Nearer than that, the spans would
// be too short for the clock.
#define BRANCH_POINT_TIME (1024 * SAME_TIME)

// The logarithm to base 2, less up to 0.09: exact arithmetic, and so the same on every machine.
static real rough_log2(real value) {
    int exponent;
    const real fraction = frexp(fabs(value), &exponent);
    return exponent + 2 * (fraction - 1);
}

// The inverse of rough_log2.
static real rough_exp2(real power) {
    const real whole = floor(power);
    return ldexp(1 + power - whole, (int)whole);
}

// Drops the terms past the degree. Each must stay below the rounding of some term that is kept.
static void cut_short(Poly *poly, Span *span) {
    poly_trim(poly);
    if (poly->degree <= DEGREE)
        return;
    real kept[DEGREE + 1], longest = INFINITY;
    for (int j = 0; j <= DEGREE; j++)
        kept[j] = poly->c[j] != 0 ? rough_log2(poly->c[j]) - (REAL_BITS - 1) : -INFINITY;
    kept[0] = larger(kept[0], rough_log2(NEGLIGIBLE));
    for (int k = DEGREE + 1, seen = 0; k <= poly->degree && seen < ORDER - DEGREE; k++) {
        if (poly->c[k] == 0)
            continue;
        const real left_out = rough_log2(poly->c[k]);
        real allowed = -INFINITY;
        for (int j = 0; j <= DEGREE; j++)
            allowed = larger((kept[j] - left_out) / (k - j), allowed);
        longest = smaller(allowed, longest);
        seen++;
    }
    span->convergence = isfinite(longest) ? smaller(rough_exp2(longest), span->convergence) : 0;
    poly->degree = DEGREE;
    poly_trim(poly);
}

// Completes the series of a function, whose terms up to ORDER have been set.
static void finish(Series *a, real terms, Span *span) {
    a->poly.degree = ORDER;
    a->terms = terms;
    a->dropped = 0;
    cut_short(&a->poly, span);
}

static void set_constant_term(Series *series, real value, real dropped) {
    Sum sum = {value, 0};
    if (isfinite(value))
        sum_add(&sum, dropped);
    series->poly.c[0] = sum.value;
    series->dropped = sum.dropped;
}

void series_negate(Series *a) {
    for (int k = 0; k <= a->poly.degree; k++)
        a->poly.c[k] = -a->poly.c[k];
    a->dropped = -a->dropped;
}

static void series_add(Series *a, const Series *b, real sign) {
    Sum first = {a->poly.c[0], 0};
    sum_add(&first, sign * b->poly.c[0]);
    for (int k = 1; k <= b->poly.degree; k++)
        a->poly.c[k] = sum_or_zero(k <= a->poly.degree ? a->poly.c[k] : 0, sign * b->poly.c[k]);
    a->poly.degree = a->poly.degree > b->poly.degree ? a->poly.degree : b->poly.degree;
    set_constant_term(a, first.value, first.dropped + a->dropped + sign * b->dropped);
    a->terms += b->terms;
    poly_trim(&a->poly);
}

// `b` may be `a`.
static void series_multiply(Series *a, const Series *b, Span *span) {
    const real x = a->poly.c[0], y = b->poly.c[0];
    const real dropped = fma(x, y, -(x * y)) + x * b->dropped + y * a->dropped;
    const int first = a->poly.degree, second = b->poly.degree;
    // From the top down, each term needs only those that have not yet been replaced.
    for (int k = first + second; k > 0; k--) {
        real sum = 0;
        for (int j = k > second ? k - second : 0; j <= first && j <= k; j++)
            sum += a->poly.c[j] * b->poly.c[k - j];
        a->poly.c[k] = sum;
    }
    a->poly.degree = first + second;
    a->terms = fabs(x) * b->terms + fabs(y) * a->terms;
    set_constant_term(a, x * y, dropped);
    cut_short(&a->poly, span);
}

static real sign_noise(const Series *a) {
    return SIGN_NOISE * a->terms;
}

// +1 or -1: the sign of the series from now on. The span gets a corner where that changes.
static real series_sign(const Series *a, Span *span) {
    if (a->poly.degree == 0)
        return a->poly.c[0] < 0 ? -1 : 1;
    if (a->poly.degree > 2)
        span->corner = smaller(span->corner, span->longest);
    // A corner is known no better than the clock, which has twice the digits of a real.
    const real noise = sign_noise(a) + ROUNDING * ROUNDING * fabs(a->poly.c[1]) * span->longest;
    Series opposite = *a;
    series_negate(&opposite);
    const Interval fall = poly_first_dip(&a->poly, noise, span_end(span)),
                   rise = poly_first_dip(&opposite.poly, noise, span_end(span));
    const bool negative = fabs(a->poly.c[0]) > noise ? a->poly.c[0] < 0 : fall.end < rise.end;
    span->corner = smaller(span->corner, negative ? rise.begin : fall.begin);
    return negative ? -1 : 1;
}

static real term(const Poly *poly, int k) {
    return k <= poly->degree ? poly->c[k] : 0;
}

// The quotient q has q[k] = (a[k] - the sum over j > 0 of b[j] q[k - j]) / b[0].
// A divisor that passes through zero may cancel out of the series, though the quotient jumps there.
static void series_divide(Series *a, const Series *b, Span *span) {
    const real x = a->poly.c[0], y = b->poly.c[0], first = x / y;
    if (y == 0 || fabs(y) <= sign_noise(b)) {
        series_constant(a, NAN);
        return;
    }
    series_sign(b, span);
    const int degree = b->poly.degree > 0 ? ORDER : a->poly.degree;
    a->poly.c[0] = first;
    for (int k = 1; k <= degree; k++) {
        real rest = term(&a->poly, k);
        for (int j = 1; j <= b->poly.degree && j <= k; j++)
            rest -= b->poly.c[j] * a->poly.c[k - j];
        a->poly.c[k] = rest / y;
    }
    a->poly.degree = degree;
    a->terms = (a->terms + fabs(first) * b->terms) / fabs(y);
    set_constant_term(a, first, (fma(-first, y, x) + a->dropped - first * b->dropped) / y);
    cut_short(&a->poly, span);
}

static void whole_power(Series *a, int exponent, Span *span) {
    Series base = *a;
    series_constant(a, 1);
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            series_multiply(a, &base, span);
        if (exponent > 1)
            series_multiply(&base, &base, span);
    }
}

// At a base of zero there is no series. A power above 1 has the slope 0 there, so it counts as 0 for a short
// span, after which the base is not zero.
static bool holds_at_branch_point(Series *a, real exponent, Span *span) {
    const real wait = BRANCH_POINT_TIME * span->longest;
    const real change = fabs(poly_at(&a->poly, wait) - a->poly.c[0]);
    if (fabs(a->poly.c[0]) > sign_noise(a) + change)
        return false;
    series_constant(a, exponent > 1 ? 0 : NAN);
    span->corner = smaller(span->corner, wait);
    return true;
}

// y = x^p has x y' = p x' y, so k x[0] y[k] = the sum over j > 0 of (p j - (k - j)) x[j] y[k - j].
static void series_power(Series *a, real exponent, Span *span) {
    if (exponent >= 0 && exponent <= WHOLE_EXPONENT_MAX && exponent == floor(exponent)) {
        whole_power(a, (int)exponent, span);
        return;
    }
    if (holds_at_branch_point(a, exponent, span))
        return;
    series_sign(a, span);
    const Poly x = a->poly;
    real *y = a->poly.c;
    y[0] = pow(x.c[0], exponent);
    for (int k = 1; k <= ORDER; k++) {
        real sum = 0;
        for (int j = 1; j <= x.degree && j <= k; j++)
            sum += (exponent * j - (k - j)) * x.c[j] * y[k - j];
        y[k] = sum / (k * x.c[0]);
    }
    finish(a, fabs(y[0]) * (1 + fabs(exponent) * (1 + a->terms / fabs(x.c[0]))), span);
    // The root of a square has a series that goes on below zero.
    if (a->poly.degree < DEGREE && series_sign(a, span) < 0 && x.c[0] > 0)
        series_constant(a, NAN);
}

// Term k of y, where y' = x' z: k y[k] = the sum over j > 0 of j x[j] z[k - j].
static real chain_rule_term(const Poly *x, const real *z, int k) {
    real sum = 0;
    for (int j = 1; j <= x->degree && j <= k; j++)
        sum += j * x->c[j] * z[k - j];
    return sum / k;
}

static bool is_beyond(const Series *a, real level, Span *span) {
    Series excess = *a;
    excess.poly.c[0] -= level;
    excess.terms += fabs(level);
    return series_sign(&excess, span) * level > 0;
}

// y = exp(x) has y' = x' y.
static void series_exp(Series *a, Span *span) {
    if (is_beyond(a, EXP_ARGUMENT_MAX, span) || is_beyond(a, -EXP_ARGUMENT_MAX, span)) {
        series_constant(a, a->poly.c[0] > 0 ? INFINITY : 0);
        return;
    }
    const Poly x = a->poly;
    real *y = a->poly.c;
    y[0] = exp(x.c[0]) * (1 + a->dropped);
    for (int k = 1; k <= ORDER; k++)
        y[k] = chain_rule_term(&x, y, k);
    finish(a, y[0] * (1 + a->terms), span);
}

// s' = x' c and c' = -x' s. The first terms take in what was dropped from x, by the addition formulas.
void series_sin_cos(const Series *a, Series *sine, Series *cosine, Span *span) {
    const Series x = *a;
    const bool small = fabs(x.dropped) < REAL_SQRT_EPSILON / 2;
    const real first_sin = sin(x.poly.c[0]), first_cos = cos(x.poly.c[0]),
               rest_sin = small ? x.dropped : sin(x.dropped), rest_cos = small ? 1 : cos(x.dropped);
    real *s = sine->poly.c, *c = cosine->poly.c;
    s[0] = first_sin * rest_cos + first_cos * rest_sin;
    c[0] = first_cos * rest_cos - first_sin * rest_sin;
    for (int k = 1; k <= ORDER; k++) {
        s[k] = chain_rule_term(&x.poly, c, k);
        c[k] = -chain_rule_term(&x.poly, s, k);
    }
    finish(sine, 1 + x.terms, span);
    cosine->terms = sine->terms;
    cosine->dropped = 0;
    cosine->poly.degree = DEGREE; // it converges as the sine does
    poly_trim(&cosine->poly);
}

// Replaces a by f(a), given the value of f now and the series of f'(a).
static void integrate(Series *a, real value, const Series *derivative, Span *span) {
    const Poly x = a->poly;
    real z[ORDER];
    for (int k = 0; k < ORDER; k++)
        z[k] = term(&derivative->poly, k);
    for (int k = 1; k <= ORDER; k++)
        a->poly.c[k] = chain_rule_term(&x, z, k);
    a->poly.c[0] = isnan(z[0]) ? NAN : value;
    finish(a, fabs(value) + fabs(z[0]) * (fabs(x.c[0]) + a->terms), span);
}

// log'(a) = 1 / a.
static void series_log(Series *a, Span *span) {
    Series derivative;
    series_constant(&derivative, 1);
    series_divide(&derivative, a, span);
    integrate(a, log(a->poly.c[0]), &derivative, span);
}

static void subtract_from_right_angle(Series *a) {
    series_negate(a);
    a->poly.c[0] += PI / 2;
    a->terms += PI / 2;
}

// atan'(a) = (1 + a^2)^-1, asin'(a) = (1 - a^2)^-1/2, and acos = pi / 2 - asin.
static void series_arc(Operation operation, Series *a, Span *span) {
    const bool is_atan = operation == OPERATION_ATAN;
    Series square = *a, derivative;
    series_multiply(&square, a, span);
    series_constant(&derivative, 1);
    series_add(&derivative, &square, is_atan ? 1 : -1);
    series_power(&derivative, is_atan ? -1 : -0.5, span);
    integrate(a, is_atan ? atan(a->poly.c[0]) : asin(a->poly.c[0]), &derivative, span);
    if (operation == OPERATION_ACOS)
        subtract_from_right_angle(a);
}

static void series_circular(Operation operation, Series *a, Span *span) {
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

// The triangle waves asin(sin(x)), acos(cos(x)) and their mixtures. At each tip `asin` alone has no series,
// and loses half the digits.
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

static void series_abs(Series *a, Span *span) {
    if (series_sign(a, span) < 0)
        series_negate(a);
}

// `sign` is +1 for the greater, and -1 for the lesser.
static void series_choose(Series *a, const Series *b, real sign, Span *span) {
    Series excess = *a;
    series_add(&excess, b, -1);
    if (isinf(excess.poly.c[0]))
        excess.poly.degree = 0;
    if (series_sign(&excess, span) != sign)
        *a = *b;
}

// a^b = exp(b log a), unless b is constant.
static void series_pow(Series *a, const Series *b, Span *span) {
    if (b->poly.degree == 0) {
        series_power(a, b->poly.c[0], span);
        return;
    }
    series_log(a, span);
    series_multiply(a, b, span);
    series_exp(a, span);
}

#define AS_SERIES(constant, name, arity, value, range, series)                                               \
    case OPERATION_##constant:                                                                               \
        (series);                                                                                            \
        break;

// With one operand, y is x. An infinite operand, as `exp` gives in 1/(1+exp(x)), makes the result constant in
// time; but min and max may choose the other.
static void apply_to_series(Operation op, Series *x, const Series *y, Span *span) {
    const real first = x->poly.c[0], second = y->poly.c[0];
    const bool chooses = op == OPERATION_MIN || op == OPERATION_MAX;
    if ((x->poly.degree == 0 && y->poly.degree == 0) || isunordered(first, second) ||
        (!chooses && (isinf(first) || isinf(second)))) {
        series_constant(x, operation_apply(op, first, second));
        return;
    }
    switch (op) {
        EACH_OPERATION(AS_SERIES) // NOLINT(bugprone-branch-clone): rows share rules
    default:
        break;
    }
}

void formula_expand(const Formula *formula, const Series *variable, Series *series, Span *span) {
    Series stack[FORMULA_STACK_MAX];
    // Cleared for the static analyser, which cannot know that operands come before their operation.
    Series *top = memset(stack, 0, (size_t)formula->stack_size * sizeof *stack);
    const Instruction *const end = formula->instructions + formula->count;
    for (const Instruction *at = formula->instructions; at < end; at++, top++) {
        const int arity = operation_forms[at->operation].arity;
        top -= arity;
        if (at->operation == OPERATION_CONSTANT) {
            series_constant(top, at->constant);
        } else if (at->operation == OPERATION_VARIABLE) {
            *top = *variable;
        } else if (at + 1 < end && is_triangle_wave(at->operation, at[1].operation)) {
            apply_triangle_wave(at->operation, at[1].operation, top, span);
            at++;
        } else {
            apply_to_series(at->operation, top, top + arity - 1, span);
        }
    }
    *series = *stack;
}
