// --plot, --view and --window, from the command line to what gnuplot is given.
#include "harness/table.h"

#include <stdio.h>
#include <string.h>

TestSuite(pictures, .init = scratch_enter, .fini = scratch_leave);

#define THROW "bounce --plane 0,1:stop --pos 0,0 -g 10 --speed 10 "
#define KEY                                                                                                  \
    " | sed -n 's/.*keyentry.* title \"\\(.*\\)\" noenhanced.*/\\1/p' | sed '/^start$/d; /^bounce$/d; /^end$/d'"

static size_t read_dots(const char *command) {
    return table_read("echo x,y,colour; %s | sed -n '/^.dots <</,/^END/p' | grep 0x | tr ' ' ,", command);
}

static double range_at(double degrees) {
    return 10 * sin(degrees * M_PI / 90);
}

Test(pictures, a_sweep_is_a_scatter_with_a_colour_for_each_shot) {
    cr_assert_eq(read_dots(THROW "--sweep angle:5:85:17 --last --plot sweep_angle,x"), 17);
    for (size_t i = 0; i < 17; i++) {
        NEAR(number_at(i, "x"), 5 + 5 * (double)i, 0);
        NEAR(number_at(i, "y"), range_at(number_at(i, "x")), 1e-11);
        cr_assert(i == 0 || number_at(i, "colour") != number_at(i - 1, "colour"));
    }
}

Test(pictures, random_shots_are_plotted_with_the_values_that_were_drawn) {
    cr_assert_eq(read_dots(THROW "--vary angle:uniform:10:80 --count 600 --last --plot sweep_angle,x"), 600);
    for (size_t i = 0; i < 600; i++)
        NEAR(number_at(i, "y"), range_at(number_at(i, "x")), 1e-10);
}

Test(pictures, a_labelled_shot_is_plotted_at_its_number) {
    const char table[] = "shot,angle\nlow,15\nhigh,45\n";
    write_file("shots.csv", table, strlen(table));
    cr_assert_eq(read_dots(THROW "--shots shots.csv --last --plot shot,x"), 2);
    cr_assert(number_at(0, "x") == 1 && number_at(1, "x") == 2);
    NEAR(number_at(0, "y"), 5, 1e-11);
    shell_prints(THROW "--shots shots.csv --plot t,y" KEY, "low\nhigh\n");
}

// A range of 5 takes an angle of 15 or 75 degrees, and a time of twice its sine.
Test(pictures, each_launch_of_an_aim_is_a_dot) {
    cr_assert_eq(read_dots("bounce --pos 0,0 -g 10 --speed 10 --aim 5,0 --plot angle,t"), 2);
    for (size_t i = 0; i < 2; i++) {
        NEAR(number_at(i, "x"), i ? 75 : 15, 1e-8);
        NEAR(number_at(i, "y"), 2 * sin(number_at(i, "x") * M_PI / 180), 1e-8);
    }
}

Test(pictures, of_many_shots_the_key_tells_what_neither_an_axis_nor_chance_does) {
    shell_prints(THROW "--sweep angle:5:85:17 --last --plot sweep_angle,x" KEY, "");
    shell_prints(THROW "--sweep angle:30:60:2 --vary y:uniform:0:1 --count 9 --format gnuplot" KEY,
                 "angle = 30\nangle = 60\n");
    shell_prints(THROW "--sweep angle:10:80:15 --plot t,y" KEY " | cut -c 9- | xargs",
                 "10 20 30 40 50 60 70 80\n");
    shell_prints(THROW "--sweep angle:5:85:17 --sweep y:0:1:2 --last --plot sweep_angle,x" KEY,
                 "y = 0\ny = 1\n");
    cr_assert_eq(read_dots(THROW "--sweep angle:5:85:17 --sweep y:0:1:2 --last --plot sweep_angle,x"), 34);
    for (size_t i = 0; i < 34; i++)
        cr_assert_eq(number_at(i, "colour") == number_at(0, "colour"), i % 2 == 0);
}

Test(pictures, a_plot_names_its_axes_in_both_formats) {
    shell_prints(THROW
                 "--sweep angle:5:85:3 --last --plot sweep_angle,energy | gnuplot -e 'set terminal svg' - | "
                 "grep -c '>sweep_angle<\\|>energy<'",
                 "2\n");
    shell_prints(THROW "--angle 30 --plot t,speed --format svg | xmllint - | grep -c '>t<\\|>speed<'", "2\n");
}

Test(pictures, what_cannot_be_plotted_is_refused) {
    shell_refuses("bounce --plot t,event", 2, "--plot", "event is text");
    shell_refuses("bounce --plot surface,t", 2, "--plot", "surface is text");
    shell_refuses("bounce --plot t,part", 2, "--plot", "part is text");
    shell_refuses(THROW "--aim 5,0 --plot t,path", 2, "--plot", "path is text");
    shell_refuses("bounce --plot t,sped", 2, "'sped'", "did you mean 'speed'");
    shell_refuses("bounce --plot t,sweep_x", 2, "--plot", "needs --sweep");
    shell_refuses("bounce --plot t", 2, "two columns", "not 1");
    shell_refuses("bounce --plot t,x,y,z", 2, "two columns", "not 4");
    shell_refuses("bounce --plot t,y --format csv", 2, "csv is a table", "gnuplot or svg");
    shell_refuses("bounce --plot t,y --format jsonl", 2, "jsonl is a table", "gnuplot or svg");
    shell_refuses("bounce --view above", 2, "'above'", "top, front, side");
    shell_refuses("bounce --view 0,91", 2, "elevation", "91");
}

Test(pictures, one_with_nothing_in_it_says_why_and_is_still_drawn) {
    shell_prints(
        "bounce --plot t,impact 2>note | gnuplot -e 'set terminal svg' - | grep -c '</svg>'; cat note",
        "1\nbounce: note: the picture is empty, for no row has both t and impact\n");
    shell_prints("bounce --window 5,5:6,6 --format svg 2>note | xmllint --noout - && cat note",
                 "bounce: note: the picture has no path within --window\n");
}

Test(pictures, a_scene_file_frames_the_scene_but_no_table_and_no_plot) {
    const char scene[] = "view side\nwindow 0,0,-3 2,2,3\n";
    write_file("frame.scene", scene, strlen(scene));
    shell_prints(
        "same() { cmp -s <(bounce --vel 1,1 frame.scene $1) <(bounce --vel 1,1 $1 $2) && echo same || echo other; }\n"
        "{ same; same '--plot t,y'; same '--format svg'; same '--format svg' '--view side --window 0,0,-3:2,2,3'; "
        "same '--format gnuplot' '--view side --window 0,0,-3:2,2,3'; } | xargs",
        "same same other same same\n");
}

Test(pictures, a_window_on_the_command_line_gives_a_plot_its_ranges) {
    table_read("echo left,right,top; { " THROW "--angle 90 --plot t,y --window 0.5,0:1.5,50; "
               "echo 'set print \"-\"; print GPVAL_X_MIN, GPVAL_X_MAX, GPVAL_Y_MAX'; } | "
               "gnuplot -e 'set terminal svg; set output \"plot\"' - | tr ' ' ,");
    NEAR(number_at(0, "left"), 0.5, 1e-3);
    NEAR(number_at(0, "right"), 1.5, 1e-3);
    NEAR(number_at(0, "top"), 50, 1e-3);
}

Test(pictures, a_plot_of_too_much_has_a_bounded_size_and_a_note) {
    const char *const plots[][2] = {
        {"-n inf -t inf --plot x,y --sweep angle:1:80:3", "ends a path early"},
        {"-n inf -t inf --plot x,vx --events --sweep angle:1:80:3", "first 20000 rows"},
        {"-n 1 --last --plot sweep_angle,x --sweep angle:0:90:1e9", "one shot in 65536"}};
    for (size_t i = 0; i < COUNT_OF(plots); i++) {
        char command[256];
        snprintf(
            command, sizeof command,
            "for format in gnuplot svg; do bounce man/examples/stadium.scene %s --format $format >$format; done; "
            "find gnuplot svg -size +4000k",
            plots[i][0]);
        const Outcome *outcome = shell(command);
        HOLDS(outcome->err, plots[i][1]);
        cr_assert_str_empty(outcome->out);
    }
}
