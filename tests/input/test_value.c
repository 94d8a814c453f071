#include "harness/check.h"
#include "input/scan.h"
#include "input/setting.h"

Test(number, as_people_write_them) {
    const struct {
        const char *text;
        double value;
    } cases[] = {{"2", 2},  {"-.5", -0.5},       {"+1e-3", 1e-3}, {"1/60", 1.0 / 60}, {"0.2f", 0.2},
                 {"3.", 3}, {"\u22121E2", -100}, {"1e30", 1e30},  {"\uff12", 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value;
        Problem problem;
        cr_assert(number_parse(slice_of(cases[i].text), &value, &problem), "%s", problem.text);
        cr_assert_eq(value, cases[i].value, "%s", cases[i].text);
    }
}

Test(number, what_is_not_one) {
    const char *const texts[] = {"",   ".",   "-",  "nan",    "inf",         "0x10",    "1e", "1.2.3",
                                 "2m", "1/0", "1/", "1.1e30", "1e999/1e999", "1/1e-31", "--1"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        double value;
        Problem problem;
        cr_assert(!number_parse(slice_of(texts[i]), &value, &problem), "%s", texts[i]);
    }
}

Test(value, a_vector_in_every_form) {
    const char *const texts[] = {
        "1,-2,3", "(1, -2, 3)",           "[1,-2,3]",  "\"1 -2 3\"",           "1 -2 3",
        "1:-2:3", "{1.0f, -2.0f, 3.0f};", "1 , -2 ,3", "1\uff0c\u22122\uff0c3"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Vec3 vector;
        Problem problem;
        cr_assert(value_vector(slice_of(texts[i]), NULL, &vector, &problem), "%s: %s", texts[i],
                  problem.text);
        NEAR_VECTOR(vector, 1, -2, 3, 0);
    }
}

Test(value, a_decimal_comma_is_named) {
    const char *const texts[] = {"1,5 -2,5", "1,5;2,5", "1,5 2", "(1,5 2)", "1,5,2,5"};
    Vec3 vector;
    Problem problem;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        cr_assert(!value_vector(slice_of(texts[i]), NULL, &vector, &problem), "%s", texts[i]);
        HOLDS(problem.text, "decimal comma");
    }
    cr_assert(!setting_read(setting_by_name(slice_of("gravity"), AS_OPTION), slice_of("-9,81"),
                            (Scope){.owner = NULL}, &vector, &problem));
    HOLDS(problem.text, "decimal comma");
}

Test(value, gravity_as_a_number_or_a_vector) {
    const struct {
        const char *text;
        double x, y;
    } cases[] = {{"9.81", 0, -9.81}, {"-9.81", 0, -9.81}, {"0,5", 0, 5},    {"1,-2", 1, -2},
                 {"9,81,0", 9, 81},  {"1 2", 1, 2},       {"1.5,2", 1.5, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Vec3 gravity;
        Problem problem;
        cr_assert(setting_read(setting_by_name(slice_of("gravity"), AS_OPTION), slice_of(cases[i].text),
                               (Scope){.owner = NULL}, &gravity, &problem),
                  "%s", problem.text);
        NEAR_VECTOR(gravity, cases[i].x, cases[i].y, 0, 0);
    }
}

Test(value, inside_double_quotes_two_stand_for_one) {
    char *copy = NULL;
    Problem problem;
    cr_assert(unquote(slice_of("\"\"\"\u00e9 a\"\"\""), &copy, &problem), "%s", problem.text);
    cr_assert_str_eq(copy, "\"\u00e9 a\"");
    cr_assert_not(unquote(slice_of("\"a\"\""), &copy, &problem));
    HOLDS(problem.text, "closing double quote is missing");
    free(copy);
}
