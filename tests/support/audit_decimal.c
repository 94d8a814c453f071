#include "base/random.h"
#include "output/decimal.h"
#include "support/audit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool check_value(double value, int precision, Problem *problem) {
    char want[DECIMAL_ROOM], got[DECIMAL_ROOM];
    snprintf(want, sizeof want, "%.*g", precision, value + 0.0);
    *decimal_write(got, value, precision) = '\0';
    return strcmp(got, want) == 0 ||
           FAIL(problem, "%a at precision %d is %s, not %s", value, precision, want, got);
}

static bool check_around(double value, int precision, Problem *problem) {
    return check_value(value, precision, problem) && check_value(nextafter(value, 0), precision, problem) &&
           check_value(-nextafter(value, INFINITY), precision, problem);
}

static int draw(Random *random, int least, int most) {
    return least + (int)(random_next(random) % (uint64_t)(most - least + 1));
}

// A decimal of up to this many digits, and then `tail`.
static double draw_decimal(Random *random, int digits, const char *tail) {
    char text[64];
    const bool nines = draw(random, 0, 7) == 0;
    for (int i = 0; i < digits; i++)
        text[i] = (char)('0' + (nines ? 9 : draw(random, 0, 9)));
    snprintf(text + digits, sizeof text - (size_t)digits, "%se%d", tail, draw(random, -45, 25));
    return strtod(text, NULL);
}

// An odd number over 2^k ends in 5 after k places, and is a tie if that is one digit too many.
static double draw_tie(Random *random, int precision) {
    const int places = draw(random, 1, precision + 1);
    const double low = pow(10, precision - places);
    return ldexp(2 * floor(ldexp(random_between(random, low, 10 * low), places - 1)) + 1, -places);
}

static bool check_precision(Random *random, int precision, Problem *problem) {
    const uint64_t bits = random_next(random);
    double any;
    memcpy(&any, &bits, sizeof any);
    const double usual = ldexp(random_between(random, 1, 2), draw(random, -100, 70));
    const double tie = draw_tie(random, precision), nearly_tie = draw_decimal(random, precision, "5");
    const double brief = draw_decimal(random, draw(random, 1, precision), ""),
                 power = draw_decimal(random, 0, "1");
    const double values[] = {isnan(any) ? INFINITY : any, usual, tie, nearly_tie, brief, power};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (!check_around(values[i], precision, problem))
            return false;
    return true;
}

bool audit_decimal(uint64_t count, Problem *problem) {
    Random random = {17};
    for (uint64_t i = 0; i < count; i++)
        for (int precision = 1; precision <= 17; precision++)
            if (!check_precision(&random, precision, problem))
                return false;
    // Every binary exponent, from the least subnormal to infinity.
    for (int exponent = -1075; exponent <= 1024; exponent++)
        for (int precision = 1; precision <= 17; precision++)
            if (!check_around(ldexp(1, exponent), precision, problem))
                return false;
    return true;
}
