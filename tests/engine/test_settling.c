#include "engine/zeno.h"
#include "harness/path.h"

#define EXACT 1e-12

static const double radii[] = {0, 0.25};

Test(settling, a_drop_rests_at_the_limit_of_the_series) {
    const char *const floors[] = {"plane 0,1", "wall -4,0 4,0", "box -1,-1,-1 1,0,1"};
    for (size_t i = 0; i < 2 * COUNT_OF(floors); i++)
        for (int percent = 0; percent < 100; percent += 33) {
            const double radius = radii[i % 2], e = percent / 100.0;
            run_rows(ROWS_ALL, "%s|radius %g|pos 0,%g|gravity 10|restitution %g|time 500|dt 0.37",
                     floors[i / 2], radius, 5 + radius, e);
            cr_assert_eq(row_at(-1)->event, EVENT_REST);
            NEAR(row_at(-1)->time, (1 + e) / (1 - e), 1e-9);
            for (size_t k = 0; k < row_count(); k++)
                cr_assert_geq(row_at((long)k)->position.y, radius);
        }
}

Test(settling, a_given_settle_ends_the_bouncing_at_once) {
    RUN("plane 0,1|pos 0,5|vel 1,0|gravity 10|restitution 0.5|settle 3");
    EVENTS_ARE("start bounce bounce slide end");
    NEAR(row_at(3)->time, 2, EXACT);
}

// A rebound of 1 against 10 with E = 1/2 goes on for 2u / (a (1 - E)) = 0.4.
Test(settling, a_greater_force_shortens_the_last_bounces_and_flight_ends_them) {
    BallState ball = {.arrival.kind = HIT_SURFACE};
    const Model model = {.shot = &(Shot){.schedule.settle = NAN}};
    ContactOnset onset = {.rebound = {0, 1, 0}, .force = {0, 10, 0}};
    settling_follow_force(&ball.settling, &onset, true);
    settling_begin(&ball, &model, &(Impact){{.linear = {0, 1, 0}}, .restitution = 0.5}, &onset,
                   &(ActiveSet){0});
    NEAR(ball.settling.time, 0.4, EXACT);
    onset.force.y = 40;
    settling_follow_force(&ball.settling, &onset, true);
    NEAR(ball.settling.time, 0.1, EXACT);
    settling_follow_force(&ball.settling, &onset, false);
    NEAR(ball.settling.time, 0, 0);
}
