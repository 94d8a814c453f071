#include "harness/table.h"
#include "support/ball_box.h"
#include "support/room.h"

#include <string.h>

TestSuite(perturbed, .init = scratch_enter, .fini = scratch_leave);

static bool have_the_same_state(const Row *a, const Row *b) {
    return a->event == b->event && a->time == b->time && a->ball == b->ball && a->bounces == b->bounces &&
           vec3_equal(a->position, b->position) && vec3_equal(a->velocity, b->velocity) &&
           vec3_equal(a->spin, b->spin) && a->distance == b->distance;
}

static void check_only_looks_on(Trial *trial) {
    Records plain, estimated;
    trial->request.shot.schedule.time = 1;
    const bool ran = trial_record(trial, ROWS_ALL, &plain);
    cr_assert_eq(trial_record_estimates(trial, ROWS_ALL, (Estimates){true, true, true}, &estimated), ran);
    cr_assert_eq(estimated.count, plain.count);
    for (size_t i = 0; i < plain.count; i++) {
        const Row *row = &estimated.items[i].row;
        if (!have_the_same_state(row, &plain.items[i].row) || !isfinite(row->lyapunov + row->uncertainty))
            cr_assert_fail("row %zu: %g, %g", i, row->lyapunov, row->uncertainty);
    }
    free(plain.items);
    free(estimated.items);
    trial_close(trial);
}

// Box 14 jams, and takes minutes under AddressSanitizer.
#ifdef __SANITIZE_ADDRESS__
enum { BOXES = 14 };
#else
enum { BOXES = 16 };
#endif

Test(perturbed, random_rooms_and_boxes_of_balls_are_the_same_to_the_bit) {
    Trial trial;
    for (uint64_t seed = 0; seed < 160; seed++) {
        room_open(&trial, &(Room){0}, (RoomKind)(seed / 40), seed);
        check_only_looks_on(&trial);
    }
    for (uint64_t seed = 0; seed < BOXES; seed++) {
        ball_box_open(&trial, &(BallBox){0}, false, seed);
        check_only_looks_on(&trial);
    }
}

Test(perturbed, neither_estimate_depends_on_the_other_or_on_the_rows) {
    shell_prints(
        "for name in bars breakout pinball pool gas plate; do for column in lyapunov uncertainty; do\n"
        "  for rest in '--last -c' '--events -c' '-c' '--last -c lyapunov,uncertainty,'; do\n"
        "    case $rest in *,) ;; *) rest=\"$rest \" ;; esac\n"
        "    bounce man/examples/$name.scene -p 17 $rest$column | tail -n 1 | sed 's/.*,//'\n"
        "  done | uniq | wc -l\n"
        "done; done | uniq",
        "1\n");
}

Test(perturbed, shots_have_the_same_estimates_on_any_number_of_threads) {
    shell_prints(
        "for j in 1 2 7; do bounce man/examples/stadium.scene -n 20 --sweep angle:0:90:300 --last -p 17 "
        "-c lyapunov,uncertainty -j $j | cksum; done | uniq | wc -l",
        "1\n");
}

// The ball comes straight back off the end of the bar, or of the brick, and a perturbed run goes elsewhere.
Test(perturbed, a_perturbed_run_may_take_another_branch) {
    table_read(
        "bounce --bar 2,0:0:2:breaks --box -3,-1:9,1 --vel 1,0 -n 50 --last -c x,lyapunov,uncertainty");
    NEAR(number_at(0, "x"), -3, 0);
    cr_assert_gt(number_at(0, "lyapunov"), 0);
}

Test(perturbed, a_plot_ends_with_the_values_of_the_last_row) {
    shell_prints("run() { bounce man/examples/stadium.scene \"$@\"; }\n"
                 "run --last --no-header -p 3 -c lyapunov,uncertainty >want\n"
                 "run --plot lyapunov,uncertainty | awk '/^[0-9]/ { x = $1; y = $2 }\n"
                 "  END { printf \"%.3g,%.3g\\n\", x, y }' | diff want -",
                 "");
}

Test(perturbed, they_are_refused_where_there_is_no_exact_run) {
    shell_refuses("bounce --stepped -c t,lyapunov", 2, "lyapunov", "--stepped");
    shell_refuses("bounce --stepped --plot t,uncertainty", 2, "uncertainty", "--stepped");
    shell_refuses("bounce --speed 1 --aim 1,1 -c uncertainty", 2, "uncertainty", "--aim");
}
