#include "harness/path.h"

#define EXACT 1e-12

static const Row *hit_of(uint32_t ball) {
    return ball_row_of(ball, EVENT_BOUNCE, 0);
}

// The centres are 1 apart and 0.6 aside, so the normal is (0.8, 0.6).
Test(pair_impact, a_cut_sends_equal_balls_off_at_right_angles) {
    RUN("radius 0.5|ball 0,0 vel=1,0|ball 3,0.6");
    NEAR(hit_of(0)->time, 2.2, EXACT);
    NEAR_VECTOR(hit_of(0)->velocity, 0.36, -0.48, 0, EXACT);
    NEAR_VECTOR(hit_of(1)->velocity, 0.64, 0.48, 0, EXACT);
}

Test(pair_impact, the_impulse_is_shared_by_mass) {
    RUN("restitution 0.8|ball 0,0 vel=3,0 mass=2 radius=0.5|ball 4,0 vel=-1,0 mass=5 radius=0.25");
    const double impulse = 1.8 * 4 / (1 / 2.0 + 1 / 5.0);
    NEAR(hit_of(0)->time, 3.25 / 4, EXACT);
    NEAR(hit_of(0)->velocity.x, 3 - impulse / 2, EXACT);
    NEAR(hit_of(1)->velocity.x, -1 + impulse / 5, EXACT);
}

Test(pair_impact, a_formula_gets_the_closing_speed) {
    RUN("radius 0.5|restitution 0|ball-restitution 1-0.1*v|ball 0,0 vel=3,0|ball 4,0 vel=-1,0");
    NEAR(hit_of(1)->velocity.x - hit_of(0)->velocity.x, 0.6 * 4, EXACT);
    HOLDS(run_problem("radius 0.5|ball-restitution sqrt(1-v)|ball 0,0 vel=3,0|ball 4,0")->text, "sqrt(1-v)");
}

// The rim meets the other ball at 5 and the normal impulse is 2. To grip takes 5 / 7.
Test(pair_impact, friction_throws_the_ball_up_to_coulombs_limit) {
    static const struct {
        double friction, tangential, impulse;
    } cases[] = {{0.1, 0, 0.2}, {1, 0, 5 / 7.0}, {1, 0.5, 1.5 * 5 / 7}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        RUN("radius 0.5|ball-friction %g|tangential %g|ball 0,0 vel=2,0 spin=10|ball 3,0", cases[i].friction,
            cases[i].tangential);
        NEAR_VECTOR(hit_of(0)->velocity, 0, -cases[i].impulse, 0, EXACT);
        NEAR_VECTOR(hit_of(1)->velocity, 2, cases[i].impulse, 0, EXACT);
        NEAR(hit_of(0)->spin.z, 10 - 5 * cases[i].impulse, EXACT);
        NEAR(hit_of(1)->spin.z, -5 * cases[i].impulse, EXACT);
    }
}

Test(pair_impact, an_immovable_ball_is_a_sphere) {
    const char *const ball =
        "radius 0.3|pos 0,0.2,-0.1|vel 3,0.4,0.5|spin 7,-4,9|restitution 0.7|friction %g|tangential 0.3|%s";
    for (int tenths = 1; tenths <= 9; tenths += 8) {
        RUN(ball, tenths / 10.0, "sphere 3,0,0 0.9");
        const Row want = *hit_of(0);
        RUN(ball, tenths / 10.0, "ball 3,0,0 radius=0.9 mass=1e30");
        NEAR(hit_of(0)->time, want.time, EXACT);
        NEAR_VECTOR(hit_of(0)->velocity, want.velocity.x, want.velocity.y, want.velocity.z, EXACT);
        NEAR_VECTOR(hit_of(0)->spin, want.spin.x, want.spin.y, want.spin.z, EXACT);
    }
}

// Each impulse P is at 30 degrees: 1 - 2 P cos^2 = P / 2 after compression, so P = 0.4 sqrt(3) in all.
Test(pair_impact, a_ball_splits_two_symmetrically_in_any_order) {
    RUN("radius 0.5|ball 0,0 vel=1,0|ball 3,0.5|ball 3,-0.5");
    NEAR_VECTOR(hit_of(0)->velocity, -0.2, 0, 0, EXACT);
    NEAR_VECTOR(hit_of(1)->velocity, 0.6, sqrt(3) / 5, 0, EXACT);
    NEAR_VECTOR(hit_of(2)->velocity, 0.6, -sqrt(3) / 5, 0, EXACT);
    RUN("radius 0.5|ball 1003,-0.5|ball 1000,0 vel=1,0|ball 1003,0.5");
    NEAR_VECTOR(hit_of(1)->velocity, -0.2, 0, 0, 1e-11);
    cr_assert_eq(count_of(EVENT_BOUNCE), 3);
}

Test(pair_impact, a_cradle_passes_the_blow_along_with_one_row_for_each_ball) {
    RUN("radius 0.5|ball 0,0 vel=1,0|ball 1,0 vel=1,0|ball 3,0|ball 4,0|ball 5,0");
    cr_assert_eq(count_of(EVENT_BOUNCE), 5);
    for (uint32_t ball = 0; ball < 5; ball++)
        NEAR(hit_of(ball)->velocity.x, ball >= 3, EXACT);
}

Test(pair_impact, a_dead_row_moves_off_as_one) {
    RUN("radius 0.5|restitution 0|ball 0,0 vel=1,0|ball 2,0|ball 3,0|ball 4,0");
    for (uint32_t ball = 0; ball < 4; ball++)
        NEAR(hit_of(ball)->velocity.x, 0.25, EXACT);
}

Test(pair_impact, a_straight_break_is_symmetric) {
    char rack[2048];
    int length = 0;
    for (int row = 0; row < 5; row++)
        for (int i = 0; i <= row; i++)
            length += snprintf(rack + length, sizeof rack - (size_t)length, "|ball 9+%d*sqrt(3),%d", row,
                               2 * i - row);
    run_rows(ROWS_LAST, "radius 1|restitution 0.95|friction 0.06|time 3|pos 0,0|vel 8,0%s", rack);
    for (int row = 0, first = 1; row < 5; first += ++row)
        for (int i = 0; i <= row; i++) {
            const Vec3 mirror = row_at(first + row - i)->position;
            NEAR_VECTOR(row_at(first + i)->position, mirror.x, -mirror.y, 0, 1e-9);
        }
    cr_assert_gt(row_at(-1)->position.y, 5);
}

// Galperin 2003.
Test(pair_impact, blocks_count_pi) {
    for (int digits = 1; digits <= 5; digits++) {
        run_rows(ROWS_LAST, "plane 1,0|radius 0.5|pos 1,0|ball 3,0 vel=-1,0 mass=100^%d", digits - 1);
        cr_assert_eq(row_at(0)->bounces, (uint64_t)(M_PI * pow(10, digits - 1)));
    }
}

Test(pair_impact, a_stacked_drop_sends_the_light_ball_off_twice_as_fast) {
    RUN("plane 0,1|gravity 10|ball 0,5.1 radius=0.1 mass=3|ball 0,5.25 radius=0.05|time 1.5");
    NEAR(hit_of(1)->time, 1, EXACT);
    NEAR(hit_of(0)->velocity.y, 0, EXACT);
    NEAR(hit_of(1)->velocity.y, 20, EXACT);
}
