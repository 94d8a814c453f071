// Bumpers and bricks.
#include "harness/path.h"

#define EXACT 1e-12

Test(kick, adds_to_the_rebound_along_the_normal) {
    RUN("plane 0,1 kick=0.5|restitution 0.5|vel 3,-2|bounces 1");
    NEAR_VECTOR(row_at(-1)->velocity, 3, 1.5, 0, EXACT);
    RUN("plane 0,1 kick=0.5 move=0,t|restitution 0|pos 0,1|bounces 1");
    NEAR(row_at(-1)->velocity.y, 1.5, EXACT);
}

Test(kick, brings_no_friction) {
    RUN("plane 0,1 kick=9|restitution 0|friction 0.1|vel 3,-2|bounces 1");
    NEAR_VECTOR(row_at(-1)->velocity, 2.8, 9, 0, EXACT);
}

Test(kick, comes_once_on_a_seam_and_from_each_side_of_a_corner) {
    RUN("wall -1,0 0,0 kick=1|wall 0,0 1,0 kick=2|radius 0.1|vel 0,-1|bounces 1");
    NEAR(row_at(-1)->velocity.y, 3, EXACT);
    RUN("box 0,0 9,9 kick=1|radius 0.1|pos 1,1|vel -1,-1|bounces 1");
    NEAR_VECTOR(row_at(-1)->velocity, 2, 2, 0, EXACT);
}

Test(kick, leaves_a_ball_that_lies_on_it) {
    RUN("plane 0,1 kick=1|radius 0.1|pos 0,0.1|gravity 10");
    EVENTS_ARE("start rest");
}

Test(breaks, a_surface_is_gone_after_its_nth_bounce) {
    RUN("plane 0,1|wall -1,2 1,2 breaks|wall -1,3 1,3 breaks=2|vel 0,1|bounces 99");
    const double times[] = {1, 3, 6, 9, 12, 15};
    cr_assert_eq(count_of(EVENT_BOUNCE), COUNT_OF(times));
    for (size_t i = 0; i < COUNT_OF(times); i++)
        NEAR(row_of(EVENT_BOUNCE, i)->time, times[i], EXACT);
    cr_assert_eq(row_at(-1)->event, EVENT_ESCAPE);
}

Test(breaks, a_ball_that_lands_dead_falls_through) {
    RUN("plane 0,1 breaks|plane 0,1,0,-5 stop|restitution 0|pos 0,5|gravity 10");
    EVENTS_ARE("start bounce stop");
    NEAR(row_at(-1)->time, 2, EXACT);
}

Test(breaks, a_box_lets_the_ball_out) {
    RUN("box -1,-1 1,1 breaks=3|radius 0.1|pos 0,0|vel 1,0|bounces 99");
    EVENTS_ARE("start bounce bounce bounce escape");
}

Test(breaks, two_balls_that_strike_a_brick_at_once_both_bounce) {
    RUN("wall -3,1 3,1 breaks|radius 0.1|pos -1,0|vel 0,1|ball 1,0 vel=0,1|time 2");
    for (uint32_t ball = 0; ball < 2; ball++) {
        NEAR(ball_row_of(ball, EVENT_BOUNCE, 0)->time, 0.9, EXACT);
        NEAR(ball_row_of(ball, EVENT_END, 0)->velocity.y, -1, EXACT);
    }
}

Test(breaks, a_brick_breaks_where_it_would_crush) {
    RUN("plane 0,1|wall -1,2 1,2 move=0,-t breaks|radius 0.1|pos 0,0.1|gravity 10|restitution 0|time 3");
    EVENTS_ARE("start rest bounce end");
    NEAR(row_of(EVENT_BOUNCE, 0)->time, 1.8, EXACT);
}
