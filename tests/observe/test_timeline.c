// What happens on a segment, in what order, and how a run ends.
#include "harness/path.h"

#define EXACT 1e-12

Test(timeline, apexes_but_not_at_the_start) {
    RUN("plane 0,1|pos 0,5|gravity 10|restitution 0.5|time 1.9 # with apexes");
    EVENTS_ARE("start bounce apex end");
    NEAR(row_at(2)->time, 1.5, EXACT);
    NEAR_VECTOR(row_at(2)->position, 0, 1.25, 0, EXACT);
}

Test(timeline, ties_go_stop_bounce_cross_exit_end) {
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

Test(timeline, escape_is_at_the_last_event) {
    run_rows(ROWS_ALL, "plane 0,1|plane 0,1,0,3 sensor|vel 1,-1|time inf");
    EVENTS_ARE("start bounce cross escape");
    NEAR(row_at(-1)->time, 4, EXACT);
    cr_assert_eq(row_at(-2)->event, EVENT_CROSS);
}

Test(timeline, an_apex_that_ties_with_a_bounce) {
    RUN("plane 1,0,0,1|pos 0,0|vel 1,1|gravity 1|time 2 # with apexes");
    EVENTS_ARE("start apex bounce end");
}
