// Which rows there are.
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
