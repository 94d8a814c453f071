// The scripts are run by the real gnuplot. `make test-systems` runs them with version 6 too.
#include "harness/table.h"

#include <stdio.h>
#include <string.h>

TestSuite(gnuplot, .init = scratch_enter, .fini = scratch_leave);

Test(gnuplot, draws_every_example_and_surface_in_any_terminal_without_a_warning) {
    shell_prints(
        "draw() { bounce \"$@\" --format gnuplot >script && for terminal in dumb svg pngcairo; do "
        "gnuplot -e \"set terminal $terminal\" - <script >drawn && test -s drawn || return; done; }\n"
        "flat='--plane 1,4:at=0,-1 --bar 2,1:30:1 --wall 3,0:4,1:5,0:closed --circle -2,1:0.5:stop "
        "--arc 0,3:1:0:120:sensor --box -6,-3:6,5 --bounds -5,-2:5,4 --vel 1,0'\n"
        "deep='--sphere 1,3,1:0.3 --rod 3,3,0:4,3,1:0.1 --polygon 0,0,1:1,0,1:0,1,2 "
        "--mesh man/examples/funnel.obj:at=0,0,5'\n"
        "for scene in man/examples/*.scene; do draw $scene || exit; done\n"
        "draw $flat -g 9 && draw $flat $deep -g 0,0,9 && draw -t 0 && "
        "draw --pos 1e20,0 --view 0,90 && draw --pos 1e20,0 && draw --circle 0,0:1e-20 --pos 0,0 --vel 1e-20,0 && "
        "for view in top side 0,0 200,-90; do draw $flat $deep --view $view --window -4,-1:4,4 || exit; done\n"
        "draw $flat -g 9 --plot t,vy && draw $flat --sweep vx:1:2:9 --events --plot t,x && draw -t 0 --plot t,y &&\n"
        "draw man/examples/yard.scene --aim 6.5,1 && ! grep '^set term' script",
        "");
}

// Of gnuplot's own variables after the plot.
static void ask(const char *scene, const char *header, const char *values) {
    cr_assert_eq(table_read("echo %s; { bounce %s --format gnuplot; echo 'set print \"-\"; print %s'; } | "
                            "gnuplot -e 'set terminal svg; set output \"plot\"' - | tr ' ' ,",
                            header, scene, values),
                 1);
}

Test(gnuplot, has_equal_scale_and_cuts_planes_to_the_view) {
    ask("--plane 0,1 --pos 0,5 --vel 3,0 -g 10 -t 4", "across,up,least,most",
        "(GPVAL_TERM_XMAX - GPVAL_TERM_XMIN) / (GPVAL_X_MAX - GPVAL_X_MIN), "
        "(GPVAL_TERM_YMAX - GPVAL_TERM_YMIN) / (GPVAL_Y_MAX - GPVAL_Y_MIN), GPVAL_DATA_X_MIN, GPVAL_DATA_X_MAX");
    NEAR(number_at(0, "across"), number_at(0, "up"), 0.01);
    cr_assert(number_at(0, "least") < 0 && number_at(0, "least") > -1);
    cr_assert(number_at(0, "most") > 12 && number_at(0, "most") < 13);
}

Test(gnuplot, is_deep_when_the_scene_or_the_path_is_with_up_against_gravity) {
    shell_prints(
        "for scene in '--vel 1,1 --plane 1,1 -g 3,0' '--vel 0,0,1' '--sphere 5,0,0:1' '--plane 0,1,1' '-g 0,0,-1' "
        "'-g -5,1,1' '-g 0,0,1'; do bounce $scene --format gnuplot | "
        "sed -n 's/^set view \\([0-9]*\\),.*/\\1/p; s/^plot .*/plot/p; s/^splot [^ ]* using .:.:\\(.\\).*/\\1 splot/p' | "
        "sed '/splot/y/123/xyz/' | xargs; done",
        "plot\n66 y splot\n66 y splot\n66 y splot\n66 z splot\n66 x splot\n246 z splot\n");
}

// The first ball is stopped at x = 2. The second reaches x = 1 at t = 4, and the stop at t = 8.
Test(gnuplot, a_ball_that_is_taken_away_leaves_only_the_mark_of_its_end) {
    shell_prints(
        "block() { sed -n \"/^.$1 <</,/^END/p\" script | grep '^[0-9]' | cut -d' ' -f1,2 | xargs; }\n"
        "for time in 4 9; do bounce -r 0.5 --ball 0,0:vel=1,0 --ball 0,3:vel=0.25,0 --wall 2.5,-9:2.5,9:stop "
        "-t $time --format gnuplot >script; gnuplot -e 'set terminal svg' script >drawn; "
        "echo \"$(block balls); $(block ends)\"; done",
        "1 3; 2 0\n; 2 0 2 3\n");
}

Test(gnuplot, y_runs_down_where_gravity_is_towards_it) {
    ask("--pos 0,0 -g 0,2 -t 3", "bottom,top", "GPVAL_Y_MIN, GPVAL_Y_MAX");
    cr_assert(number_at(0, "bottom") > 9 && number_at(0, "top") < 0);
}

Test(gnuplot, the_name_of_a_surface_gets_no_subscript) {
    shell_prints(
        "bounce --wall '0,0:9,0:name=\"top_shelf 2\"' --format gnuplot | gnuplot -e 'set terminal svg' - | "
        "grep -c '>top_shelf 2<'",
        "1\n");
}

Test(gnuplot, marks_each_bounce) {
    shell_prints(
        "bounce --plane 0,1 --pos 0,5 --vel 3,0 -g 10 -t 4 --format gnuplot | sed -n '/^.dots <</,/^END/p'",
        "$dots << END\n# x y z colour t\n3 0 0 0x2b7de0 1\n9 0 0 0x2b7de0 3\nEND\n");
}

// It comes off the underside of the bar at 0,0 and falls along y = -x - x^2 / 2.
Test(gnuplot, follows_an_escape_to_the_edge) {
    table_read("echo x,y,z,t; bounce --bar 0,0:0:1 --pos -1,-1.5 --vel 1,2 -g 1 -n 5 --format gnuplot | "
               "sed -n '/^.path1 <</,/^END/p' | tail -n 2 | head -n 1 | tr ' ' ,");
    const double x = number_at(0, "x");
    cr_assert_gt(x, 0.5);
    NEAR(number_at(0, "y"), -x - x * x / 2, 1e-10);
}

Test(gnuplot, a_label_stays_text) {
    const char table[] =
        "shot,vx\n`touch ran`,1\n\"\"\";system \"\"touch ran\"\"#\",2\n';system 'touch ran,3\n@macro a_b^c {/d} \\n1,4\n"
        "\"two\nlines\\\",5\nBob's lob,6\n6'2\" @45 \\101,7\n!#$%&()*+-./:<=>?[]|~,8\n";
    write_file("shots.csv", table, strlen(table));
    const char *drawn =
        shell(
            "bounce --shots shots.csv --format gnuplot | gnuplot -e 'set terminal dumb size 200,40' - 2>&1; ls")
            ->out;
    const char *const labels[] = {"`touch ran`",         "\";system \"touch ran\"#",
                                  "';system 'touch ran", "@macro a_b^c {/d} \\n1",
                                  "two lines\\",         "Bob's lob",
                                  "6'2\" @45 \\101",     "!#$%&()*+-./:<=>?[]|~"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        HOLDS(drawn, labels[i]);
    cr_assert_null(strstr(drawn, "\nran\n"));
}
