// The pictures are read back by xmllint.
#include "harness/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(svg, .init = scratch_enter, .fini = scratch_leave);

#define HOP "--plane 0,1:name=floor --pos 0,5.5 -r 0.5 --vel 3,0 -g 10 -t 4"
#define BALL "//g[animateMotion][circle]"
#define KNOCK "(//circle[title])"

// Returns the notes.
static const char *draw(const char *scene) {
    char command[512];
    snprintf(command, sizeof command,
             "bounce %s --format svg | sed 's/ xmlns=\"[^\"]*\"//' >picture; xmllint --noout picture", scene);
    const Outcome *outcome = shell(command);
    cr_assert_eq(outcome->status, 0, "%s", outcome->err);
    return outcome->err;
}

static const char *text_of(const char *xpath) {
    char command[512];
    snprintf(command, sizeof command, "printf %%s \"$(xmllint --xpath 'string(%s)' picture)\"", xpath);
    return shell(command)->out;
}

static double number_of(const char *xpath) {
    return strtod(text_of(xpath), NULL);
}

Test(svg, every_example_is_well_formed_and_needs_nothing_else) {
    shell_prints(
        "for scene in man/examples/*.scene; do bounce $scene --format svg >picture && xmllint --noout picture && "
        "grep -q '^<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 ' picture && "
        "! grep -E 'script|href|url[(][^#]|nan|inf[^i]' picture || exit; done",
        "");
}

// The bounces are at x = 3 and x = 9, and 5 below the start.
Test(svg, has_equal_scale_a_ball_of_true_size_and_a_tooltip_on_each_bounce) {
    cr_assert_str_empty(draw(HOP));
    const double scale = number_of(KNOCK "[2]/@cx - " KNOCK "[1]/@cx") / 6;
    NEAR(number_of(KNOCK "[1]/@cy - " BALL "/circle/@cy"), 5 * scale, 1e-4);
    NEAR(number_of(BALL "/circle/@r"), 0.5 * scale, 1e-3);
    cr_assert_eq(number_of("count(" KNOCK ")"), 2);
    cr_assert_str_eq(text_of(KNOCK "[2]/title"), "bounce 2: floor\nt = 3 at 9, 0.5\nspeed after: 10.4403");
    cr_assert_eq(number_of("count(//text[. = \"x\" or . = \"y\" or . = \"z\"])"), 2);
    char corner[64];
    const double x = number_of(KNOCK "[2]/@cx");
    snprintf(corner, sizeof corner, "L%.2f %.2fL", x, number_of(KNOCK "[2]/@cy"));
    HOLDS(text_of("(//g/path)[last()]/@d"), corner);
}

Test(svg, the_ball_moves_in_true_time) {
    draw(HOP);
    const double scale = number_of(KNOCK "[2]/@cx - " KNOCK "[1]/@cx") / 6;
    cr_assert_eq(number_of("//@dur"), 4);
    const size_t rows = table_read("list() { xmllint --xpath \"string(//@$1)\" picture | tr ';' '\\n'; }; "
                                   "echo key,x,y; paste -d, <(list keyTimes) <(list values)");
    cr_assert(rows > 50 && number_at(0, "key") == 0 && number_at(rows - 1, "key") == 1);
    for (size_t i = 0; i < rows; i++) {
        const double time = 4 * number_at(i, "key"), phase = fmod(time + 1, 2) - 1;
        NEAR(number_at(i, "x") / scale, 3 * time, 1e-3);
        NEAR(number_at(i, "y") / scale, 5 * phase * phase, 1e-3);
    }
}

Test(svg, a_ball_that_is_done_waits_for_the_others) {
    draw("--plane 1,0,0,4:stop --sweep vx:1:4:2");
    cr_assert_eq(number_of(BALL "[2]//@dur"), 4);
    cr_assert_str_eq(text_of(BALL "[2]//@keyTimes"), "0;0.2500000;1");
}

// The first ball is gone at t = 2, and the second goes on until t = 8.
Test(svg, a_ball_that_is_taken_from_among_others_vanishes_and_its_end_is_marked) {
    const char *const takers[] = {"--wall 2.5,-1:2.5,1:stop", "--wall 2,-1:2,1:sensor:stop",
                                  "--bounds -9,-9:2,9", "--wall 2.5,-1:2.5,1 --wall -0.5,-1:-0.5,1:move=t,0"};
    for (size_t i = 0; i < COUNT_OF(takers); i++) {
        char scene[256];
        snprintf(scene, sizeof scene, "-r 0.5 -t 8 --ball 0,0:vel=1,0 --ball 0,3:vel=-0.5,0 %s", takers[i]);
        draw(scene);
        cr_assert_str_eq(text_of(BALL "[1]/animate/@values"), "1;0", "%s", takers[i]);
        NEAR(number_of("substring-after(" BALL "[1]/animate/@keyTimes, \";\")"), 0.25, 1e-3);
        cr_assert_str_eq(text_of(BALL "[1]/@opacity"), "0");
        cr_assert_eq(number_of("count(" BALL "[2][animate or @opacity])"), 0);
        NEAR(number_of("(//rect)[last()]/@x + (//rect)[last()]/@width div 2"),
             number_of(BALL "[1]/circle/@cx"), 1e-3);
    }
}

Test(svg, a_ball_alone_stays_where_it_is_stopped) {
    draw("--plane 1,0,0,4:stop --sweep vx:1:4:2");
    cr_assert_eq(number_of("count(" BALL "[not(animate or @opacity)])"), 2);
}

Test(svg, a_still_picture_has_the_balls_that_end_in_the_window) {
    draw("-r 0.5 -t 8 --ball 0,0:vel=1,0 --ball -8,2:vel=1,0 --window -4,-4:4,4");
    cr_assert_str_eq(text_of(BALL "[1]/@opacity"), "0");
    cr_assert_eq(number_of("count(" BALL "[2][not(@opacity)])"), 1);
}

Test(svg, up_is_against_gravity_in_three_dimensions) {
    const char *const falls[] = {"-g 0,0,-1", "-g 0,0,1", "-g 1,0,0 --pos 0,0,1", "-g 1 --pos 0,0,1"};
    for (size_t i = 0; i < COUNT_OF(falls); i++) {
        draw(falls[i]);
        cr_assert_eq(number_of("count(//text[. = \"z\"])"), 1);
        char *rest;
        NEAR(strtod(strrchr(text_of("//@values"), ';') + 1, &rest), 0, 0.01);
        cr_assert_gt(strtod(rest + 1, NULL), 300);
    }
}

Test(svg, no_two_shots_share_a_colour) {
    shell_prints(
        "for n in 2 8 9 137 500; do bounce --sweep vx:1:2:$n --format svg | "
        "sed -n 's/^<path stroke=\"\\(#[0-9a-f]*\\).*<title>vx.*/\\1/p' | sort -u | wc -l; done | xargs",
        "2 8 9 137 500\n");
}

Test(svg, a_label_stays_text) {
    const char table[] = "shot,vx\n</title><script>&amp;]]>,1\n\"a\nb\xef\xbf\xbf\xc3\xa9\",2\n";
    write_file("shots.csv", table, strlen(table));
    draw("--shots shots.csv");
    cr_assert_str_eq(text_of("(//path/title)[1]"), "</title><script>&amp;]]>");
    cr_assert_str_eq(text_of("(//path/title)[2]"), "a b \xc3\xa9");
}

Test(svg, only_a_surface_with_a_name_has_a_label) {
    draw(HOP " --wall 0,9:9,9");
    cr_assert_eq(number_of("count(//text[. = \"floor\"])"), 1);
    cr_assert_eq(number_of("count(//text[. = \"wall1\"])"), 0);
}

Test(svg, y_runs_down_where_gravity_is_towards_it_and_the_end_is_marked) {
    draw("--pos 0,0 -g 0,2 -t 3");
    const double zero = number_of("(//text[. = \"0\"])[last()]/@y"),
                 scale = (number_of("//text[. = \"8\"]/@y") - zero) / 8;
    cr_assert_gt(scale, 0);
    NEAR(number_of("(//rect)[last()]/@y + (//rect)[last()]/@height div 2 - " BALL "/circle/@cy"), 9 * scale,
         1e-3);
}

Test(svg, shots_that_fail_are_told_and_the_rest_drawn) {
    HOLDS(draw("--plane 0,1 -r 0.5 --vel 1,0 --sweep y:0:2:3"), "shot 1: the ball starts");
    cr_assert_eq(number_of("count(" BALL ")"), 2);
    cr_assert_eq(shell("bounce --plane 0,1 -r 0.5 --sweep y:0:2:3 --format svg")->status, 1);
    shell_refuses("bounce --plane 0,1 -r 2 --format svg", 2, "inside", "");
    shell_refuses("bounce --format svg >/dev/full", 1, "cannot write", "");
}

Test(svg, a_thinned_grid_keeps_each_value_of_the_last_sweep) {
    HOLDS(draw("--sweep vx:1:2:300 --sweep vy:1:2:2"), "one shot in 3");
    cr_assert_eq(number_of("count(//path[contains(title, \"vy = 2\")])"), 100);
}

Test(svg, any_kind_of_stop_is_red) {
    draw("--sphere 3,0,0:1:stop --circle 6,0:1:sensor:stop --bar 9,0:0:1:stop --bar 9,2:0:1");
    cr_assert_eq(
        number_of("count(//path[title and @stroke and (@stroke = \"#d1453b\") = (title = \"bar2\")])"), 0);
    cr_assert_geq(number_of("count(//path[title])"), 4);
}

Test(svg, a_cube_of_triangles_has_twelve_edges_and_a_sheet_with_two_sides_four) {
    draw("--mesh $PROJECT/tests/data/cube.stl --pos 9,9,9");
    shell_prints("grep '#4b5563.*mesh1' picture | tr -cd M | wc -c", "12\n");
    shell_prints(
        "printf 'v 0 0 0\\nv 1 0 0\\nv 1 0 1\\nv 0 0 1\\nf 1 2 3 4\\nf 3 2 1\\nf 4 3 1\\n' >sheet.obj; "
        "bounce --mesh sheet.obj --format svg | grep '#4b5563.*mesh1' | tr -cd M | wc -c",
        "4\n");
}

static void check_bounded(const char *scene, const char *note) {
    HOLDS(draw(scene), note);
    char command[512];
    snprintf(command, sizeof command,
             "bounce %s --format gnuplot 2>/dev/null >script; find picture script -size +4000k", scene);
    shell_prints(command, "");
}

Test(svg, too_much_gives_a_picture_of_bounded_size_and_a_note) {
    check_bounded("man/examples/stadium.scene -n 1e9", "ends a path early");
    check_bounded("--box -1,0:1,2 --vel 1,1 -g 9 -t inf", "ends a path early");
    check_bounded("--speed 1 --sweep angle:0:90:1e12", "only one shot in 2147483648");
    check_bounded("man/examples/stadium.scene --sweep angle:1:90:200", "first 25 bounces");
    check_bounded("--bounds -99,-99:99,99 --random-bars 100000 --box -99,-99:99,99:name=kept",
                  "of the 100001 surfaces");
    shell_prints("grep -c '<title>kept<' picture", "1\n");
    shell_prints(
        "awk 'BEGIN { for (i = 0; i < 90000; i++) print \"v\", i % 300, sin(i % 300 / 20) * 9, int(i / 300); "
        "for (i = 1; i < 89700; i++) if (i % 300) print \"f\", i, i + 1, i + 301, i + 300 }' >waves.obj",
        "");
    check_bounded("--mesh waves.obj --pos 0,20", "fewer lines");
}

// Each of 150 balls hops on its own spot, to a height of 5 at each even t. At t = 60.5 it is at 3.75.
Test(svg, a_crowd_is_thinned_to_show_the_end_of_the_run_in_both_formats) {
    shell_prints("for x in $(seq 150); do echo ball $x/30,5.01; done >crowd.scene", "");
    check_bounded("crowd.scene -r 0.01 --plane 0,1 -g 10 -t 60.5", "thins its paths");
    cr_assert_eq(number_of("count(//animateMotion[@dur = \"60.500000s\"])"), 150);
    cr_assert_eq(
        table_read("echo x,y,z,colour,radius; sed -n '/^.balls <</,/^END/p' script | grep 0x | tr ' ' ,"),
        150);
    for (size_t i = 0; i < 150; i++)
        NEAR(number_at(i, "y"), 3.76, 1e-9);
}

Test(svg, bounces_that_are_not_marked_are_noted) {
    cr_assert_str_eq(draw("--box -1,0:1,2 --vel 1,0 -t 6000"),
                     "bounce: note: the picture marks only the first 2000 bounces of each shot\n");
}

// The first ball crosses the cell 1000 times, which is more than its share among 100.
Test(svg, one_wrapped_path_may_take_the_points_that_the_others_leave) {
    shell_prints("{ echo ball 0.5,0 vel=1,0; for y in $(seq 99); do echo ball 0.5,$y; done; } >crowd.scene",
                 "");
    cr_assert_str_empty(draw("crowd.scene -r 0.1 --periodic 1,0 -t 1000"));
    cr_assert_eq(number_of("//@dur"), 1000);
}

#define CLEAR "--pos -2,3 --vel 0.01,0 "

// The page's y runs down, and its angles run clockwise.
Test(svg, a_surface_slides_and_spins_in_step_with_the_ball) {
    cr_assert_str_empty(draw(CLEAR "-r 0.5 -t 2 --bar '0,0:0:2:turn=100*t:move=t,t^2/4'"));
    const double scale = number_of(BALL "/circle/@r") / 0.5;
    cr_assert_eq(number_of("count(//*[@dur = //animateMotion/@dur])"), 3);
    const size_t rows =
        table_read("list() { xmllint --xpath \"string(//animateMotion/@$1)\" picture | tr ';' '\\n'; }; "
                   "echo key,x,y; paste -d, <(list keyTimes) <(list values)");
    cr_assert(rows > 5 && number_at(rows - 1, "key") == 1);
    for (size_t i = 0; i < rows; i++) {
        const double time = 2 * number_at(i, "key");
        NEAR(number_at(i, "x") / scale, time, 1e-3);
        NEAR(number_at(i, "y") / scale, -time * time / 4, 1e-3);
    }
    cr_assert_str_eq(text_of("//animateTransform/@keyTimes"), "0;1");
    table_read("echo angle,x,y; xmllint --xpath 'string(//animateTransform/@values)' picture | tr ';' '\\n'");
    cr_assert(number_at(0, "angle") == 0 && number_at(1, "angle") == -200);
    NEAR(number_at(1, "x") - number_of(BALL "/circle/@cx"), 2 * scale, 1e-3);
    NEAR(number_at(1, "y") - number_of(BALL "/circle/@cy"), 3 * scale, 1e-3);
    cr_assert_eq(number_of("count(//path[title = \"bar1\" and not(../@opacity)])"), 1);
}

// Chromium gives each <svg> element its own clock. The window is 8 by 4, and the ball starts in its middle.
Test(svg, what_moves_is_cut_at_the_frame_and_has_one_clock) {
    draw("--pos 0,0 --vel 1,0 -r 0.5 -t 6 --bar 0,1:0:1:move=t,0 --window -4,-2:4,2");
    cr_assert_eq(number_of("count(//svg)"), 1);
    cr_assert_eq(number_of("count(//*[@dur][not(ancestor::g[@clip-path])])"), 0);
    cr_assert_eq(number_of("count(//g[@clip-path = concat(\"url(#\", preceding-sibling::*[1]/@id, \")\")])"),
                 2);
    cr_assert_eq(number_of("count(//clipPath[@id = preceding::*/@id])"), 0);
    const double scale = number_of(BALL "/circle/@r") / 0.5;
    NEAR(number_of("//clipPath/rect/@width"), 8 * scale, 1e-3);
    NEAR(number_of("//clipPath/rect/@height"), 4 * scale, 1e-3);
    NEAR(number_of(BALL "/circle/@cx - //clipPath/rect/@x"), 4 * scale, 1e-3);
    NEAR(number_of(BALL "/circle/@cy - //clipPath/rect/@y"), 2 * scale, 1e-3);
}

Test(svg, a_brick_is_faint_if_one_shot_breaks_it_and_goes_when_all_have) {
    draw("--wall 4,-1:4,1:breaks --sweep vx:1:4:2 -t 8");
    cr_assert_str_eq(text_of("//animate/@values"), "0.35;0");
    cr_assert_str_eq(text_of("//animate/@keyTimes"), "0;0.5000000");
    cr_assert_str_eq(text_of("//animate/../@opacity"), "0.35");
    draw("--wall 4,-1:4,1:breaks --sweep vx:-1:4:2 -t 8");
    NEAR(number_of("count(//animate)"), 0, 0);
    cr_assert_str_eq(text_of("//path[title=\"wall1\"]/../@opacity"), "0.35");
}

Test(svg, a_formula_without_a_value_leaves_no_trace) {
    shell_prints(
        "for move in 'move=sqrt(1-t),0' 'move=0,-1/(1-t)' 'turn=log(1-t):axis=1,0,0' 'move=0,-exp(900*t)'; do "
        "for surface in '--bar 0,0:0:1' '--plane 0,1'; do for format in gnuplot svg; do "
        "bounce " CLEAR "-t 2 $surface:$move --format $format >picture 2>/dev/null; "
        "test -s picture && ! grep -E 'nan|inf[^i]' picture || echo $surface $move; done; "
        "xmllint --noout picture; done; done",
        "");
}

Test(svg, much_motion_gives_a_picture_of_bounded_size) {
    check_bounded(CLEAR "-t 1000 --bar '0,0:0:1:move=0,sin(60*t)'", "holds a surface steady");
    check_bounded(CLEAR "-t 1e6 --box '0,0,0:1,1,1:turn=99*t:axis=1,1,0' --window -3,-3:3,4",
                  "holds a surface steady");
    check_bounded(CLEAR "-t 1 --bounds -99,-99:99,99 --random-bars '6000:turn=9*t'", "only 5000 of the 6000");
}
