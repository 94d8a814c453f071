#include "sim/fit.h"

const double fit_node[FIT_NODES] = {
    0.0, 0.02447174185242321, 0.09549150281252627, 0.2061073738537634, 0.3454915028125263,
    0.5, 0.6545084971874737,  0.7938926261462365,  0.9045084971874736, 0.9755282581475768,
    1.0};

// By Newton's divided differences: their rounding amounts to a tiny change of the values, so the
// polynomial is accurate on [0, 1] even though its single coefficients are not.
double fit_in_place(Vec3 values[FIT_NODES]) {
    for (int order = 1; order < FIT_NODES; order++)
        for (int i = FIT_DEGREE; i >= order; i--)
            values[i] =
                vec3_scale(vec3_sub(values[i], values[i - 1]), 1 / (fit_node[i] - fit_node[i - order]));
    // On [0, 1], the Chebyshev polynomial of degree n begins with 2^(2n - 1) s^n.
    double tail = (vec3_largest(values[FIT_DEGREE]) + vec3_largest(values[FIT_DEGREE - 1])) /
                  (1 << (2 * FIT_DEGREE - 1));
    for (int i = FIT_DEGREE - 1; i >= 0; i--)
        for (int k = i; k < FIT_DEGREE; k++)
            values[k] = vec3_step(values[k], values[k + 1], -fit_node[i]);
    return tail;
}
