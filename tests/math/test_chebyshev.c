#include "harness/check.h"
#include "math/chebyshev.h"

Test(chebyshev, the_tables_have_all_the_digits_of_a_real) {
    for (int k = 0; k < FIT_NODES; k++) {
        const real node = chebyshev_node[k];
        cr_assert(fabs(node - (1 - cos(k * PI / FIT_DEGREE)) / 2) <= RESIDUE, "node %d", k);
        for (int power = 0; power <= FIT_DEGREE; power++) {
            real integral = 0, highest = 0;
            for (int j = 0; j < FIT_NODES; j++) {
                integral += chebyshev_integral[k][j] * pow(chebyshev_node[j], power);
                highest += chebyshev_highest[j] * cos(power * j * PI / FIT_DEGREE);
            }
            cr_assert(fabs(integral - pow(node, power + 1) / (power + 1)) <= RESIDUE, "%d, %d", k, power);
            cr_assert(fabs(highest - (power == FIT_DEGREE)) <= ROUNDING, "term %d", power);
        }
    }
}
