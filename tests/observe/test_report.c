// Which rows there are, and how a run ends.
#include "harness/path.h"

#define EXACT 1e-12

Test(report, a_sample_gives_way_to_an_event_at_its_time) {
    run_rows(ROWS_ALL, "plane 0,1|pos 0,0.3|vel 0,-1|time 0.5");
    cr_assert(row_count() == 6 && row_at(3)->event == EVENT_BOUNCE && row_at(5)->event == EVENT_END);
}

Test(report, samples_alone_go_on_after_rest) {
    run_rows(ROWS_SAMPLES, "plane 0,1|gravity 10|restitution 0.5|dt 1/60");
    cr_assert(row_count() == 601 && count_of(EVENT_SAMPLE) == 601);
    NEAR(row_at(-1)->time, 10, EXACT);
    NEAR_VECTOR(row_at(-1)->position, 0, 0, 0, 0);
}

Test(report, a_sample_at_a_bounce_has_the_state_after_it) {
    run_rows(ROWS_SAMPLES, "plane 0,1|vel 0,-1|dt 1|time 2");
    NEAR(row_at(1)->velocity.y, 1, 0);
}

Test(report, dt_does_not_change_the_path) {
    run_rows(ROWS_ALL, "sphere 0,0,0 2|vel 1,0,1|gravity 10|restitution 0.5|dt 0.7");
    const Vec3 coarse = row_at(-1)->position;
    run_rows(ROWS_ALL, "sphere 0,0,0 2|vel 1,0,1|gravity 10|restitution 0.5|dt 0.003");
    cr_assert(vec3_equal(row_at(-1)->position, coarse));
}

Test(report, apexes_but_not_at_the_start) {
    RUN("plane 0,1|pos 0,5|gravity 10|restitution 0.5|time 1.9 # with apexes");
    EVENTS_ARE("start bounce apex end");
    NEAR(row_at(2)->time, 1.5, EXACT);
    NEAR_VECTOR(row_at(2)->position, 0, 1.25, 0, EXACT);
}

Test(report, ties_go_stop_bounce_cross_exit_end) {
    RUN("plane 0,1|plane 1,0,0,1 stop|vel 1,-1");
    EVENTS_ARE("start stop");
    RUN("plane 0,1|wall 1,0 1,-1 stop|vel 1,-1|radius 0.1|pos 0,1.1");
    EVENTS_ARE("start stop");
    RUN("plane 1,0,0,1 sensor|plane 1,0,0,1 stop sensor|vel 1,0");
    EVENTS_ARE("start stop");
    RUN("plane 0,1|plane 1,0,0,1 stop sensor|vel 1,-1|stepped|dt 0.3");
    EVENTS_ARE("start stop");
    RUN("plane 0,1|plane 1,0,0,1 stop sensor|vel 1,-1");
    EVENTS_ARE("start stop");
    RUN("plane 0,1|plane 1,0,0,1 sensor|bounds -1,-1 1,2|vel 1,-1|time 1");
    EVENTS_ARE("start bounce cross exit");
    RUN("wall -5,0 5,0|bounds -5,0 5,5|pos 0,0.3|vel 0,-0.1|time 3");
    EVENTS_ARE("start bounce end");
}

Test(report, escape_is_at_the_last_event) {
    run_rows(ROWS_ALL, "plane 0,1|plane 0,1,0,3 sensor|vel 1,-1|time inf");
    EVENTS_ARE("start bounce cross escape");
    NEAR(row_at(-1)->time, 4, EXACT);
    cr_assert_eq(row_at(-2)->event, EVENT_CROSS);
}

Test(stop, keeps_the_velocity_of_arrival) {
    RUN("plane 0,1 stop|pos 0,0|vel 3,10|gravity 10");
    EVENTS_ARE("start stop");
    NEAR(row_at(1)->time, 2, EXACT);
    NEAR_VECTOR(row_at(1)->velocity, 3, -10, 0, EXACT);
}

Test(stop, a_hop_too_low_to_follow_does_not_slide_on) {
    RUN("plane 0,1 stop|radius 0.1|pos 0,0.1|vel 30,1e-8|gravity 10");
    EVENTS_ARE("start stop");
    RUN("plane 0,1 stop|radius 0.1|pos 0,0.1|vel 30,1e-8");
    EVENTS_ARE("start end");
}

Test(stop, a_goal_drawn_on_the_floor) {
    RUN("plane 0,1|wall 2,0 3,0 stop|radius 0.1|pos 0,0.1|vel 1,0|gravity 10");
    EVENTS_ARE("start slide stop");
    NEAR(row_at(2)->time, 2, EXACT);
}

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

Test(report, an_apex_that_ties_with_a_bounce) {
    RUN("plane 1,0,0,1|pos 0,0|vel 1,1|gravity 1|time 2 # with apexes");
    EVENTS_ARE("start apex bounce end");
}
