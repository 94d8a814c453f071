#include "harness/check.h"
#include "input/setting.h"

#include <stdio.h>

static Problem problem;

static double number_of(const char *text) {
    double value;
    cr_assert(value_scalar(slice_of(text), RANGE_ANY, NULL, &value, &problem), "%s: %s", text, problem.text);
    return value;
}

static const char *refusal_of(const char *text) {
    cr_assert(!value_scalar(slice_of(text), RANGE_ANY, NULL, &(real){0}, &problem), "%s", text);
    cr_assert_eq(problem.status, STATUS_WRONG);
    return problem.text;
}

// `middle` between so many of each of the others. It is valid until the next call.
static const char *nested(const char *before, const char *middle, const char *after, int count) {
    static char text[1 << 16];
    char *end = text;
    for (int i = 0; i < count; i++)
        end = stpcpy(end, before);
    end = stpcpy(end, middle);
    for (int i = 0; i < count; i++)
        end = stpcpy(end, after);
    return text;
}

Test(formula, precedence) {
    const struct {
        const char *text;
        double value;
    } cases[] = {{"1+2*3", 7},  {"(1+2)*3", 9},  {"7-2-1", 4},       {"8/2/2", 2},          {"-2^2", -4},
                 {"(-2)^2", 4}, {"2^3^2", 512},  {"2**3**2", 512},   {"2^-1*4", 2},         {"2*-3", -6},
                 {"1--1", 2},   {"1/-4", -0.25}, {"-3**2+10", 1},    {"1e1-1e+0", 9},       {"0.5f*2f", 1},
                 {"((2))", 2},  {"-(1-3)", 2},   {"2^-2^2", 0.0625}, {"\u22122\uff0a3", -6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(number_of(cases[i].text), cases[i].value, "%s", cases[i].text);
    cr_assert(!signbit(number_of("-0*1")));
}

Test(formula, functions) {
    const struct {
        const char *text;
        double value;
    } cases[] = {{"pi", M_PI},
                 {"SQRT(2)", M_SQRT2},
                 {"exp(1)", M_E},
                 {"log(2)", M_LN2},
                 {"sin(pi/6)", 0.5},
                 {"cos(Pi/3)", 0.5},
                 {"tan(pi/4)", 1},
                 {"asin(0.5)", M_PI / 6},
                 {"acos(0.5)", M_PI / 3},
                 {"atan(1)", M_PI_4},
                 {"abs(1-3)", 2},
                 {"min(3,1+1)", 2},
                 {"max(1,min(5,4),2)", 4},
                 {"-sqrt(4)^3", -8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        NEAR(number_of(cases[i].text), cases[i].value, 1e-15);
}

Test(formula, faults_are_named_with_their_place) {
    const char *const cases[][2] = {{"sqr(2)", "did you mean 'sqrt'"},
                                    {"gamma(2)", "they are sqrt exp"},
                                    {"2*t", "'t' is unknown"},
                                    {"(1+2", "closing ) is missing at its end"},
                                    {"sqrt(2", "closing )"},
                                    {"1+*2", "missing before '*2'"},
                                    {"2^", "a number is missing at its end"},
                                    {"1/(2-2)", "divides by zero"},
                                    {"1+sqrt(-1)+2", "no finite value in '1+sqrt(-1)'"},
                                    {"atan(log(0))", "no finite value"},
                                    {"10^31", "too large"},
                                    {"sin(1,2)", "one argument"},
                                    {"min(1)", "two arguments"},
                                    {"2*sqrt2", "unknown"},
                                    {"big", "write one like"},
                                    {"sqrt", "opening ("},
                                    {"2pi", "2*pi"},
                                    {"2(3+4)", "a * is missing"},
                                    {"2 * 3", "without blanks"},
                                    {"max(1, 2)", "without blanks"},
                                    {"(1 + 2)*3", "without blanks"},
                                    {"3m", "without a unit"},
                                    {"1+2)", "missing before ')'"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        HOLDS(refusal_of(cases[i][0]), cases[i][1]);
}

Test(formula, nesting_has_a_limit) {
    cr_assert_eq(number_of(nested("(", "3", ")", 100)), 3);
    cr_assert_eq(number_of(nested("1+1*max(0,1*", "3", ")", 100)), 103);
    cr_assert_eq(number_of(nested("1+", "0", "", 20000)), 20000);
    cr_assert_eq(number_of(nested("--", "1", "", 20000)), 1);
    HOLDS(refusal_of(nested("(", "3", ")", 101)), "limit of 100");
    HOLDS(refusal_of(nested("abs(", "3", "", 10000)), "limit of 100");
    HOLDS(refusal_of(nested("1^", "3", "", 10000)), "limit of 100");
}

Test(formula, a_bracket_is_a_formulas_or_a_vectors) {
    const char *const texts[] = {"(1+0)*1,-2,3",  "(1),(-2),(3)", "((1), -(1+1), max(1,3))",
                                 "(2-1, -2, 3)",  "1,(0-2),3",    "\"2/2 -2 sqrt(9)\"",
                                 "min(1,2) -2 3", "[1,-2,(1+2)]"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Vec3 vector;
        cr_assert(value_vector(slice_of(texts[i]), NULL, &vector, &problem), "%s: %s", texts[i],
                  problem.text);
        NEAR_VECTOR(vector, 1, -2, 3, 0);
    }
    const char *const bars[] = {"(3,0),(45),(2)", "(3,0)(45)(2)", "(3,0):(40+5):(1+1)*1", "3 0:max(45,1):2"};
    for (size_t i = 0; i < COUNT_OF(bars); i++) {
        Numbers numbers;
        cr_assert(numbers_parse(slice_of(bars[i]), NULL, &numbers, &problem), "%s: %s", bars[i],
                  problem.text);
        cr_assert(numbers.group_sizes.count == 3 && numbers.values.items[2] == 45, "%s", bars[i]);
        numbers_free(&numbers);
    }
}

Test(formula, may_begin_a_vector_after_one_in_brackets) {
    Aabb box;
    cr_assert(value_bounds(slice_of("(0,0):(1+2),(3+4)"), NULL, &box, &problem), "%s", problem.text);
    cr_assert(box.max.x == 3 && box.max.y == 7);
}

Test(formula, a_count_that_rounding_has_spoilt_is_shown_in_full) {
    real count;
    cr_assert_not(value_scalar(slice_of("sqrt(2)^2"), RANGE_COUNT, NULL, &count, &problem));
    HOLDS(problem.text, "2.0000000000000004");
}

Test(formula, is_no_decimal_comma) {
    const char *const texts[] = {"sqrt(4),3", "1+1,3", "2,9/3", "(2),3"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Vec3 gravity;
        cr_assert(setting_read(setting_by_name(slice_of("gravity"), AS_OPTION), slice_of(texts[i]),
                               (Scope){.owner = NULL}, &gravity, &problem),
                  "%s: %s", texts[i], problem.text);
        NEAR_VECTOR(gravity, 2, 3, 0, 0);
    }
}

enum { POINTS = 12 };

// At u = 0, 1, 2 and so on, with w = 2 and r = 3.
static void evaluate(const char *text, double values[POINTS]) {
    Formula *formulas = NULL;
    Coefficient read;
    double u[POINTS], w[POINTS], r[POINTS];
    for (int k = 0; k < POINTS; k++)
        u[k] = k, w[k] = 2, r[k] = 3;
    cr_assert(
        value_coefficient(slice_of(text), RANGE_ANY, &(Scope){.letters = "uwr", &formulas}, &read, &problem),
        "%s", problem.text);
    cr_assert_str_eq(read.formula->text, text);
    formula_evaluate(read.formula, (const double *[]){u, w, r}, POINTS, values);
    formulas_free(formulas);
}

Test(formula, variables) {
    double values[POINTS];
    evaluate("(2+3)*u^2-r/w^u+max(-u,1-r)*sin(U)", values);
    for (int u = 0; u < POINTS; u++)
        NEAR(values[u], 5 * u * u - 3 / pow(2, u) + fmax(-u, -2) * sin(u), 1e-15);
    evaluate(nested("u+1*max(0,u+1*", "w", ")^1", 100), values);
    for (int u = 0; u < POINTS; u++)
        NEAR(values[u], 200 * u + 2, 0);
}

Test(formula, a_part_without_a_value_is_never_hidden) {
    const char *const texts[] = {"max(0,sqrt(u-1))", "min(sqrt(u-1),0)", "sqrt(u-1)^0", "1^sqrt(u-1)"};
    double values[POINTS];
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        evaluate(texts[i], values);
        cr_assert(isnan(values[0]) && !isnan(values[1]), "%s", texts[i]);
    }
}

Test(formula, one_with_variables_has_a_limit_on_its_length) {
    const Scope scope = {.letters = "v", &(Formula *){NULL}};
    cr_assert(!value_coefficient(slice_of(nested("v+", "v", "", 2001)), RANGE_ANY, &scope, &(Coefficient){0},
                                 &problem));
    HOLDS(problem.text, "limit of 4000");
    cr_assert(!value_coefficient(slice_of("u/2"), RANGE_ANY, &scope, &(Coefficient){0}, &problem));
    HOLDS(problem.text, "can have v, pi and the names of --set");
}
