#include "harness/path.h"

#define CRADLE "radius 0.5|ball 0,0 vel=1,0|ball 2,0|"

Test(ball_rows, an_instant_is_told_ball_by_ball) {
    RUN(CRADLE "time 3");
    EVENTS_ARE("start start rest bounce rest bounce end");
    const uint32_t balls[] = {0, 1, 1, 0, 0, 1, 1};
    for (size_t i = 0; i < COUNT_OF(balls); i++)
        cr_assert_eq(row_at((long)i)->ball, balls[i]);
    cr_assert_eq(record_of(EVENT_BOUNCE, 0)->surfaces.index[0], FIRST_BALL_INDEX + 1);
    NEAR_VECTOR(record_of(EVENT_BOUNCE, 1)->contact.normal, 1, 0, 0, 0);
    NEAR_VECTOR(record_of(EVENT_BOUNCE, 1)->contact.point, 1.5, 0, 0, 0);
}

Test(ball_rows, a_ball_and_a_surface_at_once_are_one_bounce) {
    RUN("plane 1,0,0,2.5|" CRADLE "time 3");
    cr_assert_eq(count_of(EVENT_BOUNCE), 2);
    cr_assert_eq(record_of(EVENT_BOUNCE, 1)->surfaces.count, 2);
    NEAR(ball_row_of(0, EVENT_BOUNCE, 0)->velocity.x, -1, 1e-15);
    cr_assert_eq(row_at(-1)->bounces, 1);
}

Test(ball_rows, a_ball_at_rest_has_samples_only_on_request) {
    run_rows(ROWS_ALL, CRADLE "time 3|dt 0.4");
    cr_assert_eq(count_of(EVENT_SAMPLE), 7);
    cr_assert_eq(row_of(EVENT_SAMPLE, 2)->ball, 1);
    run_rows(ROWS_SAMPLES, CRADLE "time 3|dt 0.5");
    cr_assert_eq(row_count(), 14);
    NEAR(row_at(-2)->position.x, 1, 0);
    NEAR(row_at(-1)->position.x, 4, 0);
}

Test(ball_rows, each_ball_has_its_own_distance) {
    run_rows(ROWS_LAST, CRADLE "time 3");
    EVENTS_ARE("rest end");
    NEAR(row_at(0)->distance, 1, 1e-15);
    NEAR(row_at(1)->distance, 2, 1e-15);
}

Test(ball_rows, the_bounces_count_instants) {
    RUN("box -3,-1 3,1|radius 0.5|ball -1,0 vel=1,0|ball 1,0 vel=-1,0|bounces 2");
    EVENTS_ARE("start start bounce bounce bounce end bounce end");
    NEAR(row_at(-1)->time, 2.5, 1e-15);
}

Test(ball_rows, balls_that_can_meet_nothing_more_escape) {
    run_rows(ROWS_ALL, "plane 0,1,0,-9|" CRADLE "bounces 5");
    cr_assert_eq(row_at(-1)->event, EVENT_ESCAPE);
    NEAR(row_at(-1)->time, 1, 0);
    RUN("random-balls 200 0,0 30,30 speed=1 radius=0.5|time inf");
    cr_assert_eq(count_of(EVENT_ESCAPE), 200);
}

Test(ball_rows, a_stop_or_the_bounds_take_one_ball) {
    run_rows(
        ROWS_LAST,
        "plane 1,0,0,6 stop|bounds -9,-9 9,9|radius 0.5|ball 0,0 vel=1,0|ball 0,2 vel=0,1|ball -3,0 vel=1,0|time 8");
    EVENTS_ARE("stop exit end");
    NEAR(row_at(0)->time, 5.5, 1e-15);
    NEAR(row_at(1)->time, 7, 1e-15);
}

Test(ball_rows, a_hit_undoes_the_crossings_that_were_to_come) {
    RUN("wall 5,-1 5,1 sensor|radius 0.5|ball 0,0 vel=1,0|ball 4,0 vel=-1,0|time 9");
    cr_assert_eq(count_of(EVENT_CROSS), 1);
    NEAR(ball_row_of(1, EVENT_CROSS, 0)->time, 4, 1e-15);
}

Test(ball_rows, a_hit_on_a_sensor_gives_one_crossing) {
    RUN("wall 1,-1 1,1 sensor|radius 0.5|ball 0,0 vel=1,0 mass=3|ball 2,0");
    cr_assert_eq(count_of(EVENT_CROSS), 1);
    NEAR(ball_row_of(0, EVENT_CROSS, 0)->time, 1, 1e-15);
}

Test(ball_rows, a_distant_ball_changes_no_row_of_another) {
    const char *const alone =
        "plane 0,1|arc 4,3 3 270 360|gravity 9.81|restitution 0.5|friction 0.3|rolling 0.05|drag 0.02|"
        "radius 0.2|pos 0,1|vel 5,0|spin 3|time 30|%s";
    RUN(alone, "");
    const size_t count = row_count();
    const Row last = *row_at(-1);
    RUN(alone, "ball 0,0.2,100");
    cr_assert_eq(row_count(), count + 2);
    cr_assert_eq(row_at(-1)->event, last.event);
    NEAR(row_at(-1)->time, last.time, 1e-12);
    NEAR(row_at(-1)->position.x, last.position.x, 1e-12);
}

// Under drag K the first has gone log(1 + K t) / K.
Test(ball_rows, in_air_too_they_escape_at_the_last_event) {
    run_rows(ROWS_ALL, "drag 0.1|" CRADLE "bounces 5");
    cr_assert_eq(row_at(-1)->event, EVENT_ESCAPE);
    NEAR(row_at(-1)->time, expm1(0.1) / 0.1, 1e-10);
    cr_assert_lt(row_count(), 30);
}
