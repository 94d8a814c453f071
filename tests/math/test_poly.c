#include "harness/check.h"
#include "math/poly.h"

Test(poly, finds_each_root_of_a_quintic) {
    const Poly poly = {5, {-120, 274, -225, 85, -15, 1}}; // (s - 1)(s - 2)...(s - 5)
    Partition partition;
    poly_cut_at_roots(&poly, 4.5, &partition);
    cr_assert_eq(partition.count, 5);
    for (int i = 0; i < 4; i++)
        NEAR(partition.end[i], i + 1, 1e-13);
}

Test(poly, a_quadratic_keeps_its_small_root) {
    const Poly poly = {2, {1, -1e9, 1}};
    NEAR(poly_solve(&poly, 0, (Interval){0, 5e8}) * 1e9, 1, 1e-15);
    NEAR(poly_solve(&poly, 0, (Interval){5e8, INFINITY}), 1e9, 1e-15);
}

Test(poly, a_dip_must_be_deep_enough) {
    const Poly poly = {2, {0.75, -2, 1}}; // (s - 1)^2 - 1/4
    cr_assert(isinf(poly_first_dip(&poly, 0.3, INFINITY).begin));
    const Interval dip = poly_first_dip(&poly, 0.1875, INFINITY);
    NEAR(dip.begin, 0.5, 1e-15);
    NEAR(dip.end, 0.75, 1e-15);
}
