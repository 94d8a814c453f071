// The last turns in a funnel.
#include "harness/path.h"

// What the manual promises for the time of rest. The last turns are chaotic.
#define EXTRAPOLATED 1e-3

#define FUNNEL "wall 0,0 0.3,0.3 revolve|gravity 9.81|radius 0.01|restitution 0.5|friction 0.4|"
#define ORBIT "pos 0.2,0.2+0.01*sqrt(2)|vel 0,0,1.4|rolling 0.03|time 90"

Test(whirl, neither_a_far_wall_nor_the_unit_changes_the_time_of_rest) {
    run_rows(ROWS_LAST, FUNNEL ORBIT);
    const double time = row_at(-1)->time;
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
    run_rows(ROWS_LAST, FUNNEL ORBIT "|wall 100,0 100,1");
    NEAR(row_at(-1)->time, time, EXTRAPOLATED);
    run_rows(ROWS_LAST, "wall 0,0 300,300 revolve|gravity 9810|radius 10|restitution 0.5|friction 0.4|"
                        "pos 200,200+10*sqrt(2)|vel 0,0,1400|rolling 0.03|time 90");
    NEAR(row_at(-1)->time, time, EXTRAPOLATED);
}

// A ball with next to no inertia rolls as a point slides. On a circle in a cone of 45 degrees v^2 = g h, so
// the energy is 1.5 v^2 and the normal force g sqrt(2). Then 3 v' = -0.01 g sqrt(2), to first order in the
// 0.01.
Test(whirl, the_rest_waits_for_the_turns_that_were_cut_off) {
    run_rows(ROWS_LAST,
             FUNNEL "pos 0.2,0.2+0.01*sqrt(2)|vel 0,0,sqrt(9.81*0.2)|inertia 1e-6|rolling 0.01|time 90");
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
    NEAR(row_at(-1)->time, 3 * sqrt(9.81 * 0.2) / (0.01 * 9.81 * sqrt(2)), 1e-3);
}

// Damping D takes the radius of the circle down as exp(-2 D t / 3), and the ball never gets to the tip.
Test(whirl, the_uncertainty_covers_the_turns_that_were_cut_off) {
    Trial trial;
    Records records;
    cr_assert(trial_open(&trial,
                         "wall 0,0 0.3,0.3 revolve\ngravity 9.81\nradius 0.01\npos 0.2,0.2+0.01*sqrt(2)\n"
                         "vel 0,0,sqrt(9.81*0.2)\ndamping 0.2\ntime 100\n"));
    cr_assert(trial_record_estimates(&trial, ROWS_LAST, (Estimates){.uncertainty = true}, &records));
    const double radius = 0.2 * exp(-2 * 0.2 * records.items->row.time / 3);
    cr_assert_eq(records.items->row.event, EVENT_REST);
    cr_assert(records.items->row.uncertainty > radius && records.items->row.uncertainty < 100 * radius);
    free(records.items);
    trial_close(&trial);
}

Test(whirl, a_printed_ball_in_the_tip_rests_there) {
    RUN("wall 0,0 20,20 revolve|gravity 10|radius 0.5|restitution 0|friction 0.05|rolling 0.05|spin-friction 0.02|"
        "pos 1.09965768337e-12,0.707106781185,-5.33421009204e-13");
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
    NEAR_VECTOR(row_at(-1)->position, 0, sqrt(0.5), 0, 1e-14);
}

Test(whirl, a_ball_comes_to_ride_in_a_gently_shaken_cone) {
    RUN("wall 0,-0.2 0.3,0.2 0,0.2 revolve move=0.02*sin(10*t),0|gravity 9.81|radius 0.01|restitution 0.7|friction 0.6|"
        "rolling 0.02|drag 0.13|inertia 2/3|random-balls 1 -0.045,-0.04,-0.045 0.045,0.08,0.045 seed=1047");
    NEAR_VECTOR(row_at(-1)->position, 0.02 * sin(100), -0.2 + 0.01 / 0.6, 0, 1e-12);
}

Test(whirl, a_point_gets_to_the_tip_of_a_cone_that_moves) {
    RUN("wall 0,0 0.5,0.5 revolve move=0.02*sin(10*t),0,0.02*cos(10*t)|gravity 9.81|restitution 0.5|friction 0.8|"
        "pos 0.06,0.28,0.01|vel 0.08,0,0.84|time 5");
    NEAR_VECTOR(row_at(-1)->position, 0.02 * sin(50), 0, 0.02 * cos(50), 1e-11);
    RUN("wall 0,0 0.5,0.5 revolve turn=200*t axis=0,1,0|gravity 9.81|restitution 0.3|friction 0.1|pos 0.09,0.28,-0.01|"
        "vel 0.26,0,0.74|time 5");
    NEAR_VECTOR(row_at(-1)->position, 0, 0, 0, 1e-11);
}

// The floor cuts off the last 1e-6 of the cone, which the point would skip on its way to the tip.
Test(whirl, a_seat_is_not_taken_through_a_floor) {
    RUN("wall 0,0 0.3,0.3 revolve|plane 0,1,0,1e-6|gravity 9.81|pos 0.2,0.2|vel 0,0,1.4|damping 0.2|time 70");
    NEAR(row_at(-1)->position.y, 1e-6, 1e-11);
}
