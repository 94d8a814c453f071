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

static bool keep_force(void *context, const Row *row) {
    *(real *)context = row->force;
    return true;
}

// Gravity would press a point on the inside of the circle here, but it has bounced off the outside.
Test(report, a_point_that_bounces_into_flight_has_no_force) {
    const char *const scenes[] = {"circle 0,1 0.25\npos 0,0.5\nvel 0.1,3\ngravity 2\nbounces 1",
                                  "circle 0,1 0.25\npos 0,0.5\nvel 0.1,3\ngravity 2\nbounces 1\ndrag 0.01"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        Trial trial;
        real force = NAN;
        const Sink sink = {ROWS_LAST, .write = keep_force, .context = &force, .estimates.force = true};
        cr_assert(trial_open(&trial, scenes[i]));
        cr_assert(run_shot(&trial.geometry, &trial.request.shot, &sink, &trial.problem));
        cr_assert_eq(force, 0);
        trial_close(&trial);
    }
}
