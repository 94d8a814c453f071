#include "harness/path.h"

// The gap is 2e-10, so an elastic ball would cross it 5e10 times in the run.
Test(resolve, a_rattle_in_a_gap_is_ended) {
    run_rows(ROWS_LAST, "wall -10,0 10,0|wall -10,0.2000000002 10,0.2000000002|radius 0.1|pos 0,0.1|vel 0,1");
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
    NEAR(row_at(-1)->position.y, 0.1, 3e-10);
}

// The ball fits exactly between the circle and the wall through its middle, so it can go nowhere.
Test(resolve, a_ball_that_is_only_pressed_in_does_not_rebound) {
    RUN("circle -1,-2 1|wall -1,-1 -1,-3 3,-3|pos -1.5,-2|vel 2,-4|gravity 10|radius 0.5|bounces 1000");
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
}

// The hop would be 5e-20 high.
Test(resolve, a_landing_too_soft_to_resolve_is_no_bounce) {
    RUN("plane 0,1|radius 0.1|pos 0,0.1|vel 1,-1e-9|gravity 10");
    EVENTS_ARE("start slide end");
}
