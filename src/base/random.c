#include "base/random.h"

#include <math.h>

#define LOG_OF_2 0.693147180559945309417

// The series' ratio is at most 1/9, so the terms past this power are below 1e-17 of the first.
enum { LAST_POWER = 33 };

// log(m 2^e) = 2 artanh((m - 1) / (m + 1)) + e log(2), for m > 0. The last bit of the library's log
// differs between systems.
static double logarithm(double x) {
    int exponent;
    const double mantissa = frexp(x, &exponent), ratio = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int power = LAST_POWER; power > 0; power -= 2)
        sum = sum * ratio * ratio + 1.0 / power;
    return 2 * ratio * sum + exponent * LOG_OF_2;
}

// Marsaglia's polar method, which needs no cosine.
double random_normal(Random *random) {
    for (;;) {
        const double x = random_between(random, -1, 1), y = random_between(random, -1, 1);
        const double square = x * x + y * y;
        if (square > 0 && square < 1)
            return x * sqrt(-2 * logarithm(square) / square);
    }
}
