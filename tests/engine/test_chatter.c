// Tiny bounces that do not die out by themselves.
#include "harness/path.h"
#include "harness/rig.h"
#include "math/vec3.h"

#include <stdio.h>

enum { FEW_THOUSAND = 6000 };

// Of flat facets, with its tip at the origin.
static const char *cone(int facets, double height) {
    static char text[20000];
    size_t length = 0;
    for (int i = 0; i < facets; i++) {
        const Vec3 from = angle_direction(360.0 * i / facets), to = angle_direction(360.0 * (i + 1) / facets);
        length += (size_t)snprintf(text + length, sizeof text - length,
                                   "polygon 0,0,0 %.17g,%g,%.17g %.17g,%g,%.17g|", from.x, height, from.y,
                                   to.x, height, to.y);
    }
    return text;
}

Test(chatter, hops_that_only_air_wears_down_come_to_an_end) {
    const char *const scenes[] = {"damping 5", "damping 1", "drag 1",
                                  "damping 0.1|radius 0.1|pos 0,0.1000001"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        RUN("plane 0,1|gravity 9.81|time 600|%s", scenes[i]);
        cr_assert_eq(row_at(-1)->event, EVENT_REST, "%s", scenes[i]);
        cr_assert(row_count() > 2000 && row_count() < FEW_THOUSAND, "%zu rows", row_count());
    }
}

// A hop of 1e-4 lasts 2e-5.
Test(chatter, hops_without_loss_stay_exact) {
    run_rows(ROWS_LAST, "plane 0,1|pos 0,0|vel 1,1e-4|gravity 10|time 2.00001");
    cr_assert_eq(row_at(-1)->bounces, 100000);
    NEAR(row_at(-1)->position.y / 5e-10, 1, 1e-9);
}

Test(chatter, elastic_hops_end_once_energy_was_lost_elsewhere) {
    RUN("plane 0,1|plane 1,0,0,1 restitution=0.5|pos 0.99,0|vel 1,1e-4|gravity 10");
    cr_assert_lt(row_count(), FEW_THOUSAND);
    NEAR_VECTOR(row_at(-1)->position, 1 - 0.5 * 9.99, 0, 0, 1e-9);
}

// The wall is upright, so only the slope brings the ball back to it.
Test(chatter, so_do_bounces_along_a_dead_slope_against_an_elastic_wall) {
    RUN("plane 1,4 restitution=0|plane 1,0,0,0.1|pos -1,1|radius 0.1|gravity 10|damping 1|time 600");
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
    cr_assert_lt(row_count(), FEW_THOUSAND);
}

Test(chatter, but_not_hops_that_are_only_slower_than_the_throw) {
    run_rows(ROWS_LAST, "plane 0,1|plane 1,0,0,5 restitution=0|pos 0,0.2|vel 80,0|gravity 10|time 4000");
    NEAR(row_at(-1)->position.y, 0.2, 1e-9);
}

Test(chatter, a_slow_series_still_has_its_exact_sum) {
    run_rows(ROWS_LAST, "plane 0,1|pos 0,5|gravity 10|restitution 0.9999|time inf");
    NEAR(row_at(-1)->time, 1.9999 / 1e-4, 1e-9);
}

// With `settle 0` every hop is followed, down to those that cannot be resolved.
Test(chatter, damping_shortens_that_sum) {
    const char *const drop = "plane 0,1|gravity 10|restitution 0.9999|damping 5|time 100";
    run_rows(ROWS_LAST, "%s|settle 0", drop);
    const Row followed = *row_at(-1);
    run_rows(ROWS_LAST, "%s", drop);
    cr_assert_gt(followed.bounces, 10 * row_at(-1)->bounces);
    NEAR(row_at(-1)->time, followed.time, 1e-3);
}

Test(chatter, a_spinning_marble_comes_to_rest_in_the_tip_of_a_cone) {
    RUN("%spos 0.001,0.06|spin 0,3,0|radius 0.05|gravity 10|restitution 0.5|friction 0.3|rolling 0.02|time 60",
        cone(32, 0.05));
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
    cr_assert_lt(row_count(), FEW_THOUSAND);
    NEAR_VECTOR(row_at(-1)->position, 0, 0.05 * hypot(1, 0.05 / angle_direction(180.0 / 32).x), 0, 1e-9);
}

// Seated where the faces have the slope T, it loses its spin at the rate MU g T / (K R). It jiggles first,
// which takes less away.
Test(chatter, a_marble_that_jiggles_in_the_tip_keeps_its_spin) {
    RUN("%spos 0.001,0.06|spin 0,30,0|radius 0.05|gravity 10|restitution 0.5|friction 0.3|rolling 0.02|time 60",
        cone(32, 0.05));
    const Row *last_bounce = row_of(EVENT_BOUNCE, count_of(EVENT_BOUNCE) - 1);
    const double rate = 0.3 * 10 * 0.05 / angle_direction(180.0 / 32).x / (0.4 * 0.05);
    cr_assert_gt(last_bounce->spin.y, 20);
    NEAR(row_of(EVENT_REST, 0)->time - last_bounce->time, last_bounce->spin.y / rate, 0.01);
}

Test(chatter, so_does_a_point_that_air_slows) {
    RUN("%spos 0.01,0.1|vel 0,0,0.1|gravity 10|restitution 0.5|damping 5|time 60", cone(16, 0.1));
    cr_assert_eq(row_at(-1)->event, EVENT_REST);
    cr_assert_lt(row_count(), FEW_THOUSAND);
    NEAR_VECTOR(row_at(-1)->position, 0, 0, 0, 1e-9);
}

// Friction has taken 2/7 of the speed along the gutter, and the end of the swing takes no more.
Test(chatter, a_swing_across_a_gutter_ends_and_the_ball_rolls_on) {
    RUN("plane 1,20|plane -1,20|radius 0.1|pos 0.001,0.11|vel 0,0,7|gravity 10|restitution 0.5|friction 0.3|time 200");
    cr_assert_lt(row_count(), FEW_THOUSAND);
    NEAR(row_at(-1)->position.x, 0, 1e-12);
    NEAR(row_at(-1)->velocity.z, 5, 0.01);
}

// The ball makes more bounces than it takes to end chatter, yet keeps the settling speed that it began with.
static void check_left_alone(const char *scene) {
    Rig rig;
    rig_open(&rig, scene);
    for (int bounces = 0; bounces < 2 * CHATTER_ONSET; rig_advance(&rig, INFINITY)) {
        rig_look_ahead(&rig);
        bounces += rig.resolution.has_event;
        cr_assert(!isinf(rig.prediction.segment.motion.path.end));
        cr_assert_eq(ball_settle_speed(&rig.ball, &rig.model), 1e-6 * rig.ball.top_speed);
    }
    rig_close(&rig);
}

Test(chatter, a_ball_that_circles_over_facets_is_left_alone) {
    static char scene[24000];
    snprintf(scene, sizeof scene, "%spos 0.5,0.65|vel 0,0,2|radius 0.1|gravity 10|restitution 0.8",
             cone(128, 1));
    check_left_alone(scene);
}

// The throw at the ceiling is so hard that every bounce on the stairs is slow beside it.
Test(chatter, so_is_one_that_bounces_down_stairs) {
    static char scene[60000];
    size_t length =
        (size_t)snprintf(scene, sizeof scene,
                         "wall -1,2 1,2 restitution=0|pos 0.1,1|vel 0.4,1e4|gravity 10|restitution 0.6|wall");
    for (int step = 0; step < 2000; step++)
        length += (size_t)snprintf(scene + length, sizeof scene - length, " %d,%d %d,%d", step, -step,
                                   step + 1, -step);
    check_left_alone(scene);
}

Test(chatter, so_is_a_swing_that_can_be_seen) {
    check_left_alone(
        "wall -1,0.05 0,0 1,0.05|pos 0.3,0.3|radius 0.15|gravity 9.81|restitution 0.8|friction 0.3");
}
