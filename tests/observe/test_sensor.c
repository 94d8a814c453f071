#include "harness/path.h"

#define EXACT 1e-12

Test(sensor, every_kind_is_entered_and_left) {
    RUN("box 1,0 2,2 sensor|circle 4,1 1 sensor|rod 6,1,0 7,1,0 0.5 sensor|box 8,0,-1 9,2,1 sensor|vel 1,0|radius 0.3");
    const double times[] = {1, 2, 3, 5, 5.5, 7.5, 8, 9};
    cr_assert_eq(count_of(EVENT_CROSS), COUNT_OF(times));
    for (size_t i = 0; i < COUNT_OF(times); i++)
        NEAR(row_of(EVENT_CROSS, i)->time, times[i], EXACT);
}

Test(sensor, through_a_corner_once_and_past_it_never) {
    RUN("box 1,1 2,2 sensor|pos 0,0|vel 1,1");
    EVENTS_ARE("start cross cross end");
    RUN("box 1,1 2,2 sensor|pos 0,2|vel 1,-1");
    EVENTS_ARE("start end");
}

Test(sensor, touched_but_not_crossed) {
    RUN("wall -50,0 50,0|plane 0,1 sensor|vel 1,-1|gravity 1|restitution 0.5");
    cr_assert_eq(count_of(EVENT_CROSS), 0);
}

Test(sensor, crossed_after_sliding_level_with_it) {
    RUN("wall -1,0 2,0|plane 0,1,0,0.1 sensor|radius 0.1|pos 0,0.1|vel 2,0|gravity 10|time 2");
    EVENTS_ARE("start slide leave cross end");
    NEAR(row_at(3)->time, 1, EXACT);
}

Test(sensor, a_closed_one_is_left_as_often_as_it_is_entered) {
    const char *const sensors[] = {"wall 0,0 0,1 1,1 1,2 3,2 3,0 closed", "mesh tests/data/cube.obj"};
    for (int shot = 0; shot < 2 * 125; shot++) {
        const int x = shot % 5 - 2, y = shot / 5 % 5 - 2, z = shot / 25 % 5 - 2;
        RUN("%s sensor|pos %d,%d,%d|vel %d,%d,%d", sensors[shot / 125], 1 - 5 * x, 1 - 5 * y, 1 - 5 * z, x, y,
            z);
        cr_assert_eq(count_of(EVENT_CROSS) % 2, 0, "shot %d", shot);
    }
}
