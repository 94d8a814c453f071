#include "harness/check.h"
#include "support/plain.h"
#include "support/trial.h"

Test(random_bars, lie_in_the_bounds_clear_of_the_ball_in_their_place) {
    Trial trial;
    cr_assert(trial_open(
        &trial,
        "bar 50,0 0 1\nrandom-bars 500 length=3 stop\nplane 0,1,0,-9\nbounds -9,-5 9,5\nradius 2\npos 1,1"));
    const Surface *list = trial.request.surfaces.list.items;
    cr_assert(trial.request.surfaces.list.count == 502 && list[501].kind == SURFACE_PLANE);
    for (uint32_t i = 1; i <= 500; i++) {
        cr_assert(list[i].kind == SURFACE_BAR && list[i].ordinal == i + 1 && list[i].stop &&
                  list[i].numbers[1] == 3);
        cr_assert(aabb_contains(trial.request.shot.world.bounds, list[i].points[0]));
        cr_assert_gt(plain_distance(&list[i], (Point){1, 1, 0}), 2);
    }
    trial_close(&trial);
}

// Scene files rely on this: x, y and the angle are SplitMix64's outputs in turn, as 53-bit fractions.
Test(random_bars, a_seed_always_means_the_same_bars) {
    Trial trial;
    cr_assert(trial_open(&trial, "random-bars 1 seed=0 length=0.01\nbounds 0,0 1,1\npos 0,0"));
    const Surface *bar = trial.request.surfaces.list.items;
    NEAR_VECTOR(bar->points[0], (0xe220a8397b1dcdafU >> 11) * 0x1p-53, (0x6e789e6aa1b965f4U >> 11) * 0x1p-53,
                0, 0);
    NEAR(bar->numbers[0], 180 * ((0x06c45d188009454fU >> 11) * 0x1p-53), 0);
    trial_close(&trial);
}
