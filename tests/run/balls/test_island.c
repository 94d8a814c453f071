// A few balls that press on each other. Figures of ten digits are from a separate solution of the equations
// of motion, with the contacts as constraints.
#include "harness/path.h"

#include <stdio.h>
#include <string.h>

#define FLOOR "plane 0,1|gravity 10|radius 0.5|"
#define THREE "gravity 10|radius 0.5|ball 0,0.5+sqrt(3)/2|ball -0.5,0.5|ball 0.5,0.5|"
#define FOUR                                                                                                 \
    "plane 0,1|gravity 9.81|radius 1|ball 0,1+sqrt(8/3),0|ball 2/sqrt(3),1,0|ball -1/sqrt(3),1,1|"           \
    "ball -1/sqrt(3),1,-1|"
#define BOWL                                                                                                 \
    "circle 0,0 3|gravity 10|radius 0.5|ball 2.5*sin(0.6-asin(0.2)),-2.5*cos(0.6-asin(0.2))|"                \
    "ball 2.5*sin(0.6+asin(0.2)),-2.5*cos(0.6+asin(0.2))|"

#define PROMISED 1e-6

// Three need a friction of 2 - sqrt(3), and four sqrt(3) - sqrt(2).
Test(island, a_pyramid_stands_just_above_the_least_friction_and_falls_just_below) {
    const struct {
        const char *scene;
        double least, top;
    } pyramids[] = {{"plane 0,1|" THREE, 2 - sqrt(3), 0.5 + sqrt(3) / 2},
                    {FOUR, sqrt(3) - sqrt(2), 1 + sqrt(8 / 3.0)}};
    for (size_t i = 0; i < COUNT_OF(pyramids); i++)
        for (int halves = 0; halves <= 2; halves++) {
            const double frictions[] = {0.99 * pyramids[i].least, 1.001 * pyramids[i].least, 0.5, 1};
            for (size_t k = 0; k < COUNT_OF(frictions); k++) {
                run_rows(ROWS_LAST, "%srestitution %g|friction %.17g|time 20", pyramids[i].scene,
                         halves / 2.0, frictions[k]);
                cr_assert_eq(count_of(EVENT_REST) == row_count() &&
                                 fabs(row_at(0)->position.y - pyramids[i].top) < PROMISED,
                             k > 0, "pyramid %zu with friction %g", i, frictions[k]);
                cr_assert(k > 0 || row_at(0)->position.y < pyramids[i].top - 0.1);
            }
        }
}

// The least frictions are those of a linear program over the forces in their cones.
Test(island, a_pyramid_stands_if_any_forces_can_hold_it) {
    const double least[] = {[3] = 0.434, [4] = 0.473, [5] = 0.498};
    for (int layers = 3; layers <= 5; layers++) {
        char balls[1024] = "";
        for (int layer = 0; layer < layers; layer++)
            for (int i = 0; i < layers - layer; i++)
                snprintf(balls + strlen(balls), sizeof balls - strlen(balls), "ball %g,0.5+%d*sqrt(3)/2|",
                         i + layer / 2.0, layer);
        for (int side = -1; side <= 1; side += 2) {
            run_rows(ROWS_LAST, FLOOR "%srestitution 0.5|friction %g|time 3", balls,
                     least[layers] + 0.005 * side);
            const double fall = 0.5 + (layers - 1) * sqrt(3) / 2 - row_at(-1)->position.y;
            cr_assert(side > 0 ? fabs(fall) < PROMISED : fall > 0.1, "%d layers fell by %g", layers, fall);
        }
    }
}

// Friction could hold them only with a force on the walls that nothing makes.
Test(island, a_column_falls_in_a_tube_that_it_fills) {
    run_rows(ROWS_LAST,
             "gravity 10|radius 0.5|friction 0.5|plane 0,1 move=0,-6*max(t-1,0)^2|wall -0.5,-9 -0.5,9|"
             "wall 0.5,-9 0.5,9|ball 0,0.5|ball 0,1.5|time 2");
    NEAR(row_at(0)->position.y, 0.5 - 5, PROMISED);
}

Test(island, a_ball_that_is_hit_and_does_not_move_rests_again) {
    run_rows(ROWS_LAST, FLOOR "restitution 0.5|ball 0,0.5|ball 0,1.5|ball 0,3");
    EVENTS_ARE("rest rest rest");
    cr_assert_gt(row_at(1)->time, sqrt(0.1));
}

Test(island, points_that_balls_roll_over_stay_in_their_bowl) {
    for (int seed = 160; seed < 180; seed++) {
        RUN("circle 0,5 5|gravity 10|radius 0.5|restitution 0|friction 0.6|rolling 0.01|spin-friction 0.02|"
            "random-balls 4 -1.4,3 1.4,8 seed=%d|random-balls 3 -1.4,3 1.4,8 radius=0|time 6",
            seed);
        for (long i = 0; i < (long)row_count(); i++)
            cr_assert_lt(vec3_distance(row_at(i)->position, (Vec3){0, 5, 0}), 5 + 1e-8, "seed %d", seed);
    }
}

Test(island, a_pyramid_stands_beside_things_that_move) {
    const char *const others[] = {"circle 0,0 10 turn=90*t", "bar 0,1 0 5 move=0,0.1*sin(t) sensor"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        run_rows(ROWS_LAST, "plane 0,1|" THREE "restitution 0.5|friction 0.8|time 15|%s", others[i]);
        NEAR_VECTOR(row_at(0)->position, 0, 0.5 + sqrt(3) / 2, 0, PROMISED);
    }
}

Test(island, a_pyramid_rides_a_lift_with_no_rows) {
    RUN("plane 0,1 move=0,0.1*(1-cos(t))|" THREE "restitution 0.5|friction 0.8|time 15");
    EVENTS_ARE("start start start end end end");
    NEAR_VECTOR(ball_row_of(0, EVENT_END, 0)->position, 0, 0.6 + sqrt(3) / 2 - 0.1 * cos(15), 0, 1e-12);
}

Test(island, a_stack_that_is_off_centre_topples) {
    for (int halves = 0; halves <= 2; halves++) {
        run_rows(ROWS_LAST, FLOOR "restitution %g|ball 0,0.5|ball 0.001,0.5+sqrt(1-1e-6)|time 1.7",
                 halves / 2.0);
        NEAR(row_at(0)->position.x, -0.3746093608, 1e-5);
        NEAR(row_at(0)->velocity.x, -0.9903334203, 1e-5);
        NEAR_VECTOR(row_at(1)->position, 0.3756093608, 1.1618057264, 0, 1e-5);
    }
}

Test(island, a_ball_rolls_off_another) {
    for (int tenths = 0; tenths <= 8; tenths += 8) {
        run_rows(ROWS_LAST,
                 FLOOR "restitution %g|friction 0.5|ball 0,0.5|ball sin(0.05),0.5+cos(0.05)|time 1.2",
                 tenths / 10.0);
        NEAR(row_at(0)->position.x, -0.1198142216, PROMISED);
        NEAR(row_at(0)->velocity.x, -0.2419556060, PROMISED);
        NEAR_VECTOR(row_at(1)->position, 0.5270098063, 1.2626392836, 0, PROMISED);
    }
}

Test(island, one_pushes_a_hoop_downhill) {
    run_rows(ROWS_LAST, "plane 0,1|gravity 10*sin(0.3),-10*cos(0.3)|radius 0.5|restitution 0.5|friction 0.5|"
                        "ball-friction 0.2|ball 0,0.5|ball 1,0.5 inertia=1|time 2");
    NEAR(row_at(1)->position.x, 4.3581841666, PROMISED);
    NEAR(row_at(1)->velocity.x, 3.3581841666, PROMISED);
}

Test(island, two_swing_in_a_bowl) {
    run_rows(ROWS_LAST, BOWL "time 5");
    NEAR_VECTOR(row_at(0)->position, -1.7631223951, -1.7723993399, 0, PROMISED);
    run_rows(ROWS_LAST, BOWL "restitution 0.5|friction 0.5|ball-friction 0.1|time 3");
    NEAR_VECTOR(row_at(1)->position, 0.7068905266, -2.3979795211, 0, PROMISED);
}

Test(island, two_rest_only_with_their_centre_of_mass_under_that_of_the_bowl) {
    run_rows(ROWS_LAST, "gravity 9.81|restitution 0.5|circle 0,0 5|radius 1|damping 0.5|time 200|"
                        "ball -3,0|ball 2,0 radius=1.5 mass=3.375");
    EVENTS_ARE("rest rest");
    NEAR(row_at(0)->position.x + 3.375 * row_at(1)->position.x, 0, PROMISED);
}

Test(island, rolling_resistance_holds_a_ball_on_another) {
    const char *const stack =
        FLOOR "restitution 0|friction 1|ball 0,0.5|ball sin(0.01),0.5+cos(0.01)|rolling %g";
    run_rows(ROWS_LAST, stack, 0.1);
    EVENTS_ARE("rest rest");
    NEAR(row_at(1)->position.x, sin(0.01), PROMISED);
    run_rows(ROWS_LAST, stack, 0.0);
    NEAR(row_at(1)->position.y, 0.5, PROMISED);
}

// The stepper of one ball is a separate method. The heavy ball does not turn, and the floor holds it.
Test(island, a_ball_moves_on_an_immovable_ball_as_on_a_sphere) {
    const char *const laws[] = {"friction 0",
                                "friction 1",
                                "friction 0.1",
                                "friction 1|rolling 0.05",
                                "friction 0.5|rolling 0.03|spin-friction 0.05",
                                "friction 0.5|drag 0.3|magnus 0.02|damping 0.2|wind 1,0,0"};
    const char *const scene = "gravity 10|radius 0.2|restitution 0|plane 0,1 friction=5|time 0.6|"
                              "ball 1.2*sin(0.1),1+1.2*cos(0.1),0 vel=0,0,0.6 spin=1,3,2|%s|%s";
    for (size_t i = 0; i < COUNT_OF(laws); i++) {
        run_rows(ROWS_LAST, scene, laws[i], "sphere 0,1,0 1");
        const Row want = *row_at(0);
        run_rows(ROWS_LAST, scene, laws[i], "ball 0,1,0 radius=1 mass=1e11 inertia=inf");
        cr_assert_lt(vec3_distance(row_at(0)->position, want.position), PROMISED, "%s", laws[i]);
        cr_assert_lt(0.2 * vec3_distance(row_at(0)->spin, want.spin), 1e-5, "%s", laws[i]);
    }
}

Test(island, light_balls_bear_a_heavy_one) {
    run_rows(ROWS_LAST, FLOOR "restitution 0.5|friction 0.3|wall -0.5,0 -0.5,9|wall 0.5,0 0.5,9|"
                              "ball 0,0.5|ball 0,1.5|ball 0,2.6 mass=1e4");
    EVENTS_ARE("rest rest rest");
    NEAR(row_at(2)->position.y, 2.5, PROMISED);
}

Test(island, a_stack_far_away_changes_nothing) {
    const char *const pair = "gravity 9.81|radius 0.12|restitution 0.8|friction 0.3|rolling 0.05|plane 0,1|"
                             "ball 0,1 vel=1,0|ball 0.5,1|%s";
    run_rows(ROWS_LAST, pair, "");
    const double alone = row_at(1)->position.x;
    run_rows(ROWS_LAST, pair, "ball 50,0.12|ball 50,0.36");
    NEAR(row_at(1)->position.x, alone, PROMISED);
}

#define ROW_OF_FIVE                                                                                          \
    "radius 0.05|gravity 9.81|restitution 0.5|friction 0.3|ball 0.05,0.05|ball 0.15,0.05|ball 0.25,0.05|"    \
    "ball 0.35,0.05|ball 0.45,0.05|"

Test(island, a_row_that_fills_its_box_is_shaken_with_it) {
    run_rows(ROWS_LAST, ROW_OF_FIVE "box 0,0 0.5,1 move=0.05*(1-cos(20*t)),0|time 2");
    NEAR(row_at(2)->position.x, 0.25 + 0.05 * (1 - cos(40)), PROMISED);
}

Test(island, a_row_is_crushed_when_its_room_is_gone) {
    run_rows(ROWS_LAST, ROW_OF_FIVE "plane 0,1|plane 1,0|plane -1,0 at=0.55,0 move=-0.1*t,0|time 2");
    cr_assert_eq(count_of(EVENT_CRUSH), 5);
    NEAR(row_at(2)->time, 0.5, 1e-3);
}

Test(island, a_row_of_pucks_is_pushed_along) {
    run_rows(ROWS_LAST, ROW_OF_FIVE "inertia inf|plane 0,1|wall 0,0 0,1 move=0.1*t,0|time 5");
    for (long ball = 0; ball < 5; ball++)
        NEAR(row_at(ball)->velocity.x, 0.1, PROMISED);
}
