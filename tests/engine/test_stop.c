#include "harness/path.h"

#define EXACT 1e-12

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
