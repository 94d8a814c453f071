#include "base/problem.h"
#include "base/random.h"
#include "base/words.h"
#include "harness/check.h"

#include <string.h>

Test(utf8, every_character_reads_back) {
    for (uint32_t code = 1; code <= 0x10ffff; code = code == 0xd7ff ? 0xe000 : code + 1) {
        char bytes[UTF8_LENGTH_MAX + 1] = "";
        uint32_t read;
        const size_t length = utf8_encode(code, bytes);
        if (utf8_decode(bytes, &read) != length || read != code)
            cr_assert_fail("U+%X", code);
    }
    char euro[UTF8_LENGTH_MAX + 1] = "";
    utf8_encode(0x20ac, euro);
    cr_assert_str_eq(euro, "\xe2\x82\xac");
}

Test(utf8, malformed_bytes_are_told) {
    const char *const malformed[] = {"\x80",         "\xc0\xaf",         "\xe2\x82",
                                     "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xff\x80\x80\x80"};
    uint32_t code;
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        cr_assert_eq(utf8_decode(malformed[i], &code), 0, "%zu", i);
}

static const char *best_for(const char *typed) {
    const char *const names[] = {"gravity", "radius", "restitution", "vel"};
    Suggestion suggestion = suggestion_for(typed, strlen(typed));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        suggestion_consider(&suggestion, names[i]);
    return suggestion.best ? suggestion.best : "";
}

Test(suggest, slips_and_abbreviations_but_not_strangers) {
    cr_assert_str_eq(best_for("gravty"), "gravity");
    cr_assert_str_eq(best_for("raduis"), "radius");
    cr_assert_str_eq(best_for("rest"), "restitution");
    cr_assert_str_eq(best_for("VEL"), "vel");
    cr_assert_str_eq(best_for("colour"), "");
}

Test(problem, places_go_in_front_and_controls_are_masked) {
    Problem problem;
    problem_set(&problem, STATUS_WRONG, "'%s' is odd", "\x1b[2J\xff");
    problem_prefix(&problem, "%s:%d", "caf\xc3\xa9", 3);
    cr_assert_str_eq(problem.text, "caf\xc3\xa9:3: '?[2J?' is odd");
}

Test(random, is_splitmix64) {
    Random random = {0};
    cr_assert_eq(random_next(&random), 0xe220a8397b1dcdafU);
    cr_assert_eq(random_next(&random), 0x6e789e6aa1b965f4U);
}
