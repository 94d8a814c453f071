#include "base/random.h"
#include "harness/check.h"
#include "math/half_space.h"

static Vec3 any_vector(Random *random) {
    const double x = random_between(random, -1, 1), y = random_between(random, -1, 1);
    return (Vec3){x, y, random_between(random, -1, 1)};
}

// Karush, Kuhn and Tucker: these conditions make a point the nearest one.
Test(half_space, the_nearest_point_is_allowed_and_only_pushed) {
    Random random = {1};
    for (int trial = 0; trial < 3000; trial++) {
        HalfSpace half_spaces[8];
        const int count = 1 + trial % 8;
        for (int i = 0; i < count; i++)
            half_spaces[i] =
                (HalfSpace){vec3_unit(any_vector(&random)), trial % 3 ? 0 : -random_between(&random, 0, 0.5),
                            ROUNDING, ROUNDING};
        Vec3 pushed = any_vector(&random);
        const Projection projection = half_spaces_project(pushed, half_spaces, count);
        for (int i = 0; i < count; i++)
            cr_assert_geq(vec3_dot(half_spaces[i].normal, projection.point), half_spaces[i].offset - 1e-13);
        for (int j = 0; j < projection.count; j++) {
            const HalfSpace *half_space = &half_spaces[projection.index[j]];
            cr_assert_geq(projection.multiplier[j], 0);
            NEAR(vec3_dot(half_space->normal, projection.point), half_space->offset, 1e-13);
            pushed = vec3_madd(pushed, half_space->normal, projection.multiplier[j]);
        }
        NEAR(vec3_distance(pushed, projection.point), 0, 1e-10);
    }
}

Test(half_space, a_thin_wedge_keeps_its_digits) {
    const HalfSpace wedge[] = {{{0, 1, 0}, 0, 0, ROUNDING},
                               {vec3_unit((Vec3){-1e-7, -1, 0}), 0, 0, ROUNDING}};
    NEAR_VECTOR(half_spaces_project((Vec3){1, 0, 2}, wedge, 2).point, 0, 0, 2, 1e-15);
}
