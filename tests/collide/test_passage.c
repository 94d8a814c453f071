#include "collide/sphere_cast.h"
#include "harness/check.h"

static double distance_at(const Passage *passage, double time) {
    return vec3_length(parabola_position(passage->offset, passage->velocity, passage->acceleration, time));
}

// By small steps.
static double first_crossing(const Passage *passage, double side, double horizon) {
    for (int step = 0; step < horizon * 1e4; step++)
        if (side * (distance_at(passage, step / 1e4) - 1) < 0)
            return step / 1e4;
    return INFINITY;
}

Test(passage, finds_the_first_crossing_of_a_sphere_from_either_side) {
    int crossings = 0;
    for (int i = 0; i < 400; i++) {
        const Passage start = {
            {1.5 * sin(i), 1.5 * cos(3 * i), 0.3}, {2 * cos(5 * i), 3 * sin(7 * i), 0}, {0.5, -3, 0}, 0, 0};
        const double side = distance_at(&start, 0) > 1 ? 1 : -1, want = first_crossing(&start, side, 4);
        Passage passage = start;
        cr_assert_eq(passage_advance(&passage, side, 1, 1e-13, 4),
                     isinf(want) ? PASSAGE_MISSES : PASSAGE_REACHES);
        if (isinf(want))
            continue;
        crossings++;
        NEAR(passage.time, want, 1e-4);
        NEAR(distance_at(&start, passage.time), 1, 1e-12);
    }
    cr_assert(crossings > 100 && crossings < 380);
}
