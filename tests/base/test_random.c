#include "base/random.h"

#include "harness/check.h"

// The polar method with the library's logarithm.
static double plain_normal(Random *random) {
    double x, square;
    do {
        x = random_between(random, -1, 1);
        square = x * x + pow(random_between(random, -1, 1), 2);
    } while (square >= 1);
    return x * sqrt(-2 * log(square) / square);
}

Test(random, a_normal_draw_is_that_of_the_plain_formula) {
    Random random = {7}, same = random;
    for (int i = 0; i < 20000; i++)
        NEAR(random_normal(&random), plain_normal(&same), 1e-14);
}

// The first draw of each stream, against the error function, to five standard errors.
Test(random, split_streams_give_a_normal_distribution) {
    const uint64_t draws = 200000;
    for (int limit = -3; limit <= 3; limit++) {
        double below = 0;
        for (uint64_t label = 0; label < draws; label++) {
            Random random = random_split((Random){1}, label);
            below += random_normal(&random) < limit;
        }
        const double share = erfc(-limit / sqrt(2.0)) / 2;
        NEAR(below / (double)draws, share, 5 * sqrt(share * (1 - share) / (double)draws));
    }
}
