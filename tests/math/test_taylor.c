// The series and the bounds of a formula, against its plain values.
#include "harness/check.h"
#include "input/value.h"
#include "math/formula.h"

static void expand_at(const Formula *formula, Sum time, Series *series, Span *span) {
    formula_expand(formula, &(Series){{1, {time.value, 1}}, .dropped = time.dropped}, series, span);
}

static const char *const formulas[] = {"3*t^2-t+1",     "sin(5*t)*cos(t)",   "tan(t/4)",     "exp(-t)*t^3",
                                       "log(1+t)",      "sqrt(t+0.5)",       "1/(2+sin(t))", "atan(3*t-2)",
                                       "asin(t/5)",     "acos(t/5)",         "(1+t)^-1.5",   "2^t",
                                       "abs(sin(3*t))", "min(t,max(1,3-t))", "t^7"};

static Formula *owned;

static const Formula *formula_of(const char *text) {
    Coefficient read;
    Problem problem;
    cr_assert(value_coefficient(slice_of(text), RANGE_ANY, &(Scope){.letters = "t", &owned}, &read, &problem),
              "%s", problem.text);
    return read.formula;
}

static double value_of(const Formula *formula, double time) {
    double value;
    formula_evaluate(formula, (const real *[]){&time}, 1, &value);
    return value;
}

Test(taylor, a_series_is_right_for_as_long_as_it_claims) {
    for (size_t i = 0; i < COUNT_OF(formulas); i++) {
        const Formula *formula = formula_of(formulas[i]);
        int pieces = 0;
        for (double time = 0; time < 4; pieces++) {
            Series series;
            Span span = {INFINITY, INFINITY, 1};
            expand_at(formula, (Sum){time, 0}, &series, &span);
            const double length = smaller(span_end(&span), 0.5);
            for (int k = 0; k <= 4; k++)
                NEAR(poly_at(&series.poly, k * length / 4), value_of(formula, time + k * length / 4), 2e-14);
            time += larger(length, 1e-15);
        }
        cr_assert_lt(pieces, 200, "%s", formulas[i]);
    }
}

Test(taylor, at_a_corner_it_is_that_of_what_follows) {
    Series series;
    Span span = {INFINITY, INFINITY, 1};
    expand_at(formula_of("min(60,max(0,600*(t-1)))"), (Sum){1, 0}, &series, &span);
    NEAR(series.poly.c[1], 600, 0);
    NEAR(span.corner, 0.1, 1e-15);
}

// acos(cos(x)) is the distance from x to the nearest whole turn. The others follow from asin = pi/2 - acos
// and sin(x) = cos(x - pi/2).
Test(taylor, a_triangle_wave_is_straight_and_keeps_its_digits_through_each_tip) {
    const struct {
        const char *text;
        double lag, base, sign;
    } waves[] = {{"acos(cos(3*t))", 0, 0, 1},
                 {"acos(sin(3*t))", M_PI_2, 0, 1},
                 {"asin(cos(3*t))", 0, M_PI_2, -1},
                 {"asin(sin(3*t))", M_PI_2, M_PI_2, -1}};
    for (size_t i = 0; i < COUNT_OF(waves); i++) {
        const Formula *formula = formula_of(waves[i].text);
        int pieces = 0;
        for (Sum time = {0, 0}; time.value < 6; pieces++) {
            cr_assert_lt(pieces, 200, "%s", waves[i].text);
            Series series;
            Span span = {INFINITY, INFINITY, 2};
            expand_at(formula, time, &series, &span);
            cr_assert(series.poly.degree == 1 && fabs(series.poly.c[1]) == 3, "%s", waves[i].text);
            for (int k = 0; k <= 4; k++) {
                const double s = k * span_end(&span) / 4,
                             distance = fabs(remainder(3 * (time.value + s) - waves[i].lag, 2 * M_PI));
                NEAR(poly_at(&series.poly, s), waves[i].base + waves[i].sign * distance, 1e-14);
            }
            sum_add(&time, span_end(&span));
        }
    }
}

Test(taylor, a_phase_of_millions_of_radians_costs_no_digits) {
    Series series;
    Span span = {INFINITY, INFINITY, 1};
    expand_at(formula_of("sin(3*t)"), (Sum){1e6, 0x1p-36}, &series, &span);
    NEAR(series.poly.c[0], sin(3e6) + 3 * 0x1p-36 * cos(3e6), 1e-15);
}

Test(range, holds_every_value) {
    for (size_t i = 0; i < COUNT_OF(formulas); i++)
        for (int step = 0; step < 30; step++) {
            const Formula *formula = formula_of(formulas[i]);
            const Interval times = {0.1 * step, 0.1 * step + 0.05 * (1 + step % 20)},
                           range = formula_range(formula, times);
            for (int k = 0; k <= 50; k++) {
                const double value = value_of(formula, times.begin + (times.end - times.begin) * k / 50),
                             slack = 1e-13 * (1 + fabs(value));
                cr_assert(value >= range.begin - slack && value <= range.end + slack, "%s", formulas[i]);
            }
        }
}

Test(range, of_all_time_and_of_no_value) {
    const Interval range = formula_range(formula_of("2*sin(t)+min(t,1)"), (Interval){0, INFINITY});
    NEAR(range.begin, -2, 1e-14);
    NEAR(range.end, 3, 1e-14);
    cr_assert(interval_is_empty(formula_range(formula_of("sqrt(1-t)"), (Interval){0, 2})));
}
