// --from in tables, plots and pictures; and --view screen.
#include "harness/table.h"
#include "picture/drawn.h"

TestSuite(from, .init = scratch_enter, .fini = scratch_leave);
TestSuite(drawn_from, .fini = forget);

// It bounces at t = 0.5, 1.5 and so on, first on the right.
#define SHUTTLE "bounce --box 0,0:1,2 --pos 0.5,1 --vel 1,0 "

// It lands at t = 1, 2 and 2.5, and is at rest at t = 3.
#define DROP "bounce --plane 0,1 --pos 0,5 -g 10 -e 0.5 "

Test(from, a_row_at_the_time_stays_whichever_way_it_rounds) {
    shell_prints(SHUTTLE "--from 0.3 --dt 0.1 -t 0.4 -c t", "t\n0.3\n0.4\n");
    shell_prints(SHUTTLE "--from 2.1 --dt 0.7 -t 2.9 --samples -c t", "t\n2.1\n2.8\n");
    shell_prints(SHUTTLE "--from 2.1 --dt 0.7 -t 2.9 --samples --stepped -c t", "t\n2.1\n2.8\n");
}

Test(from, bounces_count_from_the_start) {
    shell_prints(SHUTTLE "--from 99999 -n 100001 --events -c t,x,bounces",
                 "t,x,bounces\n99999.5,0,100000\n100000.5,1,100001\n");
}

Test(from, earlier_samples_are_not_made) {
    shell_prints("bounce --vel 1,0 --dt 1e-6 --from 999999.999999 -t 1e6 -p 13 -c x",
                 "x\n999999.999999\n1000000\n");
    shell_prints("bounce --vel 1,0 --from 1e30 -t 1 -c x 2>/dev/null", "x\n");
}

Test(from, balls_at_rest_keep_their_samples) {
    shell_prints(DROP "--samples --dt 1 --from 4 -t 5 -c t,y", "t,y\n4,0\n5,0\n");
    shell_prints("bounce -r 0.5 --pos 0,0 --vel 1,0 --ball 2,0 --samples --dt 1 --from 3 -t 3 -c t,x",
                 "t,x\n3,1\n3,4\n");
}

Test(from, a_run_that_is_left_no_rows_is_warned_of) {
    HOLDS(shell(DROP "--from 4")->err, "--from 4 leaves a run no rows");
    HOLDS(shell(DROP "--ball 3,5 -r 0.1 --from 4 --last")->err, "--from 4 leaves a run no rows");
}

Test(from, each_shot_may_have_its_own) {
    shell_prints(SHUTTLE "--from wait --sweep wait:1:2:2 -t 2.2 --events -c shot,t",
                 "shot,t\n1,1.5\n1,2.2\n2,2.2\n");
}

// At t = 1.5 it is at the top of its first rebound.
Test(from, a_line_of_a_plot_starts_within_a_flight) {
    HOLDS(shell(DROP "--from 1.5 --plot t,y")->out, "# t y t\n1.5 1.25 1.5\n");
    HOLDS(shell(DROP "--from 4 -t 5 --samples --plot t,y")->out, "# t y t\n4 0 4\n5 0 5\nEND");
    HOLDS(shell(DROP "--from 4 --plot t,y")->err, "nothing happens after --from 4");
}

Test(from, the_animation_lasts_from_then_on) {
    const char *svg = shell(SHUTTLE "--from 8 --format svg")->out;
    HOLDS(svg, "dur=\"2.000000s\"");
    HOLDS(svg, "keyTimes=\"0;0.2500000;0.7500000;1\"");
    HOLDS(svg, "bounce 9: ");
}

Test(drawn_from, earlier_bounces_use_up_no_limit) {
    draw("box 0,0 1,2\npos 0.5,1\nvel 1,0\nfrom 50000\ntime 50003\n");
    const Track *track = picture.tracks.items;
    cr_assert_str_empty(notes);
    cr_assert_eq(track->dots.count, 3);
    NEAR(track->line.items->time, 50000, 0);
    NEAR_VECTOR(track->line.items->at, 0.5, 1, 0, 1e-9);
}

Test(drawn_from, a_surface_starts_in_its_pose_of_that_time) {
    const double error = draw("wall 0,0 1,0 move=t,0\npos 0,1\nfrom 5\ntime 6\n");
    const Group *wall = picture.display.layers[LAYER_ANIMATED].groups.items;
    NEAR(box_of(wall).min.x, 5, error);
    NEAR_VECTOR(polyline_last(&wall->shift)->at, 1, 0, 0, error);
}

Test(drawn_from, what_is_broken_is_gone_and_what_rests_stays) {
    draw("wall -1,0 1,0 breaks=1\nplane 0,1 move=0,-3\npos 0,1\ngravity 10\nrestitution 0.5\nfrom 9\n");
    cr_assert_eq(picture.display.layers[LAYER_ANIMATED].groups.count, 0);
    cr_assert_eq(FIXED->figures.count, 1);
    cr_assert_not(view->deep);
    NEAR_VECTOR(picture.tracks.items->line.items->at, 0, -3, 0, 1e-9);
    HOLDS(notes, "nothing happens after --from 9");
}

// With y downwards, a turn from x towards y is clockwise.
Test(drawn_from, a_screen_has_y_downwards_whatever_gravity_is) {
    draw("bar 0,0 0 1 turn=10*t\npos 3,3\ngravity 1,0\ntime 1\nview screen\n");
    NEAR_VECTOR(view->right, 1, 0, 0, 0);
    NEAR_VECTOR(view->down, 0, 1, 0, 0);
    const Group *bar = picture.display.layers[LAYER_ANIMATED].groups.items->groups.items;
    NEAR(polyline_last(&bar->turn)->at.x, -10, 1e-9);
}

Test(from, a_screen_turns_over_only_a_plot_of_y) {
    HOLDS(shell(DROP "--view screen --plot t,y")->out, "set yrange [5.");
    HOLDS(shell(DROP "--view screen --plot t,speed")->out, "set yrange [-");
}
