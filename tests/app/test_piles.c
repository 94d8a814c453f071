// What the command prints of balls that press on each other.
#include "harness/table.h"

#include <string.h>

TestSuite(piles, .init = scratch_enter, .fini = scratch_leave);

#define FLOOR "bounce --plane 0,1 -g 10 -r 0.5 "
#define MARBLES "bounce -g 9.81 -r 0.01 -e 0.5 --box 0,0:0.15,0.3 "
#define POURED(count) "--random-balls " #count ":0,0:0.15,0.3"

Test(piles, the_floor_bears_the_whole_stack) {
    table_read(FLOOR "--mass 2 --ball 0,0.5 --ball 0,1.5:mass=3 --last -c force");
    NEAR(number_at(0, "force"), 50, 1e-6);
    NEAR(number_at(1, "force"), 0, 0);
}

// m (g + v^2 / R)
Test(piles, force_is_that_of_the_surfaces_on_one_ball_too) {
    table_read("bounce --circle 0,0:1.1 -r 0.1 -g 10 --pos 0,-1 --vel 8,0 --samples -t 0 -c force");
    NEAR(number_at(0, "force"), 74, 1e-9);
    table_read("bounce -g 10 --last -c force");
    NEAR(number_at(0, "force"), 0, 0);
}

Test(piles, a_stack_on_a_lift_weighs_more_as_that_accelerates) {
    const size_t rows = table_read("bounce --plane 0,1:move=0,1-cos\\(t\\) -g 10 -r 0.5 --ball 0,0.5 "
                                   "--ball 0,1.5 --samples -t 3 --dt 0.5 -c t,force");
    for (size_t row = 0; row < rows; row += 2)
        NEAR(number_at(row, "force"), 2 * (10 + cos(number_at(row, "t"))), 1e-4);
}

// The figure is that of island::a_stack_that_is_off_centre_topples.
Test(piles, uncertainty_covers_the_error_of_the_steps) {
    table_read(FLOOR "--ball 0,0.5 --ball '0.001,0.5+sqrt(1-1e-6)' -t 1.7 --last -c x,uncertainty");
    cr_assert_lt(fabs(number_at(1, "x") - 0.3756093608), number_at(1, "uncertainty"));
    cr_assert_lt(number_at(1, "uncertainty"), 1e-2);
}

Test(piles, a_poured_pile_does_not_claim_to_be_known) {
    const size_t rows = table_read(MARBLES POURED(60) " --friction 0.3 -t 5 --last -c uncertainty");
    size_t unknown = 0;
    for (size_t row = 0; row < rows; row++)
        unknown += number_at(row, "uncertainty") > 1e-3;
    cr_assert_gt(unknown, rows / 2);
}

Test(piles, a_printed_pile_starts_another_run_and_stays_there) {
    enum { COUNT = 25 };
    for (int seed = 1; seed <= 8; seed++) {
        const char *const material = seed % 2 ? "--friction 0.3 --rolling 0.02" : "";
        table_read(MARBLES POURED(25) ":seed=%d %s -t 100 --last -c x,y,speed,event | tee pile.csv", seed,
                   material);
        Vec3 places[COUNT];
        for (size_t row = 0; row < COUNT; row++) {
            places[row] = (Vec3){number_at(row, "x"), number_at(row, "y"), 0};
            cr_assert(seed % 2 ? strcmp(text_at(row, "event"), "rest") == 0 : number_at(row, "speed") < 1e-2);
        }
        table_read("sed '1d; s/^\\([^,]*,[^,]*\\).*/ball \\1/' pile.csv >pile.scene && " MARBLES
                   "%s pile.scene -t 1 --last",
                   material);
        for (size_t row = 0; seed % 2 && row < COUNT; row++)
            NEAR_VECTOR(places[row], number_at(row, "x"), number_at(row, "y"), 0, 1e-6);
    }
}

Test(piles, samples_change_nothing) {
    shell_prints("for dt in 0.0137 0.1; do " MARBLES POURED(
                     40) " --friction 0.3 -t 0.6 --dt $dt | "
                         "grep -v sample >$dt; done; cmp 0.0137 0.1 && grep -c start 0.1",
                 "40\n");
}

// A plane along the pile passes through all the balls at once, while they still settle.
Test(piles, events_of_one_instant_do_not_overlap) {
    enum { COUNT = 60 };
    const char *const kinds[][2] = {{"sensor", "cross"}, {"stop", "stop"}};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        const size_t rows = table_read(
            MARBLES POURED(60) " --plane 0,0,1,0.173:%s:move=0,0,-t -t 0.5 -c x,y,event | grep -E 'event|%s'",
            kinds[kind][0], kinds[kind][1]);
        cr_assert_eq(rows, COUNT);
        Vec3 places[COUNT];
        for (size_t row = 0; row < COUNT; row++) {
            places[row] = (Vec3){number_at(row, "x"), number_at(row, "y"), 0};
            for (size_t other = 0; other < row; other++)
                cr_assert_gt(vec3_distance(places[row], places[other]), 0.02 - 1e-9 * 0.3);
        }
    }
}

Test(piles, marbles_stay_in_a_bowl) {
    const char *const bowls[] = {"--sphere 0,0,0:0.15", "--arc 0,0:0.15:-90:0:revolve"};
    for (size_t i = 0; i < COUNT_OF(bowls); i++) {
        table_read("bounce -g 9.81 -r 0.015 -e 0.3 --friction 0.3 -t 3 --last %s "
                   "--random-balls 6:-0.045,-0.04,-0.045:0.045,0.08,0.045:seed=40",
                   bowls[i]);
        for (size_t row = 0; row < 6; row++)
            NEAR(vec3_length((Vec3){number_at(row, "x"), number_at(row, "y"), number_at(row, "z")}), 0.135,
                 1e-9);
    }
}
