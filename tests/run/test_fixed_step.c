#include "harness/path.h"

Test(fixed_step, is_the_plain_game_loop) {
    run_rows(ROWS_SAMPLES,
             "plane 0,1|pos 0,3|vel 1,0|radius 0.5|gravity 9.81|restitution 0.8|dt 1/60|time 5|stepped");
    cr_assert_eq(row_count(), 301);
    double y = 3, vy = 0;
    for (long frame = 1; frame <= 300; frame++) {
        vy -= 9.81 / 60;
        y += vy / 60;
        if (y < 0.5 && vy < 0)
            vy *= -0.8;
        NEAR(row_at(frame)->position.y, y, 1e-12);
        NEAR(row_at(frame)->velocity.y, vy, 1e-12);
    }
}

Test(fixed_step, a_fast_ball_passes_a_bar_but_not_a_plane) {
    RUN("bar 0,0 90 2|pos -5,0|vel 700,0|radius 0.1|dt 1/60|bounces 1|stepped");
    EVENTS_ARE("start escape");
    RUN("plane 1,0|pos -5,0|vel 600,0|dt 1/60|bounces 1|stepped");
    NEAR(row_at(1)->position.x, 5, 1e-12);
}

Test(fixed_step, reflects_once_about_the_nearest_point) {
    RUN("sphere 0,0,0 0.75|radius 0.5|pos -2.8,0.6|vel 1,0|dt 1|time 4|stepped");
    EVENTS_ARE("start bounce end");
    NEAR_VECTOR(row_at(1)->velocity, -0.28, 0.96, 0, 1e-12);
}

Test(fixed_step, sensors_stops_and_bounds_are_tested_once_a_frame) {
    RUN("plane 1,0,0,1.5 sensor|box 2.2,0 2.8,2 sensor|bounds -1,-1 3.5,2|vel 1,0|dt 1|stepped");
    EVENTS_ARE("start cross exit");
    cr_assert(row_at(1)->time == 2 && row_at(2)->time == 4);
    RUN("plane 1,0,0,1.5 stop|vel 1,0|dt 1|stepped");
    cr_assert(row_at(1)->event == EVENT_STOP && row_at(1)->position.x == 2);
}
