#include "harness/check.h"
#include "math/chebyshev.h"

static Evaluation sine(const void *context, real s) {
    (void)context;
    return (Evaluation){sin(s), cos(s), REAL_EPSILON};
}

static Evaluation corner(const void *context, real s) {
    const real offset = s - *(const real *)context;
    return (Evaluation){fabs(offset), copysign(1, offset), REAL_EPSILON};
}

Test(turning_points, are_found_until_the_partition_is_full) {
    Partition partition;
    turning_points(&(TurningQuery){sine, NULL, {2, 200}, 1e-14, 1, INFINITY}, &partition);
    cr_assert_eq(partition.count, POLY_DEGREE_MAX + 1);
    for (int i = 0; i < partition.count; i++)
        NEAR(partition.end[i], (i + 1.5) * PI, 1e-7);
}

Test(turning_points, a_corner_is_found_anywhere) {
    for (int i = 0; i < 39; i++) {
        const real at = 1e-9 * pow(1.7, i);
        Partition partition;
        turning_points(&(TurningQuery){corner, &at, {0, 1}, 1e-14, 1, 0}, &partition);
        cr_assert_eq(partition.count, 2);
        NEAR(partition.end[0], at, 1e-12);
    }
}
