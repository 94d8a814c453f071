// Every example in the README, the manual and the help is run.
#include "harness/examples.h"
#include "harness/table.h"
#include "input/setting.h"
#include "output/column.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(docs, .init = scratch_enter, .fini = scratch_leave);

// From here on, `gnuplot -p` draws into a file, and adds the extent of its data to the table `drawn`.
static void record_plots(void) {
    static const char script[] =
        "#!/bin/sh\n"
        "PATH=${PATH#*:}; [ \"$1\" = -p ] || exec gnuplot \"$@\"\n"
        "shift; [ $# -gt 0 ] || set -- -\n"
        "exec gnuplot -e 'set terminal svg; set output \"plot.svg\"' \"$@\" \\\n"
        "  -e 'set print \"drawn\" append' \\\n"
        "  -e 'print sprintf(\"%g,%g,%g\", GPVAL_DATA_X_MAX, GPVAL_DATA_Y_MIN, GPVAL_DATA_Y_MAX)'\n";
    write_file("gnuplot", script, strlen(script));
    shell_prints("chmod +x gnuplot; echo right,bottom,top >drawn", "");
}

Test(docs, the_readme) {
    record_plots();
    cr_assert_geq(run_examples("cat \"$PROJECT/README.md\""), 7);
    cr_assert_eq(table_read("cat drawn"), 1);
    NEAR(number_at(0, "top"), 2, 0);
    shell_prints("grep -q '<path' plot.svg && rm plot.svg", "");
    // If these differ, run `make pictures` and look at them.
    shell_prints("for file in *.svg; do cmp $file man/examples/$file && echo $file; done",
                 "ellipse.svg\nserve.svg\nthrows.svg\nyard.svg\n");
}

Test(docs, the_manual) {
    cr_assert_geq(run_examples(AS_TYPED "man/bounce.1 man/bounce-scene.5 man/bounce-physics.7"), 10);
}

Test(docs, the_recipes) {
    record_plots();
    cr_assert_geq(run_examples(AS_TYPED "man/bounce-recipes.7"), 20);
    cr_assert_eq(table_read("cat drawn"), 5);
    // Four seconds of a drop from 2 on to the floor.
    NEAR(number_at(0, "right"), 4, 1e-3);
    NEAR(number_at(0, "bottom"), 0, 1e-3);
    NEAR(number_at(0, "top"), 2, 1e-3);
    // The ball meets the floor at t = 0.5, and then rises at 2 until t = 10.
    NEAR(number_at(1, "right"), 10, 0);
    NEAR(number_at(1, "bottom"), 0, 0);
    NEAR(number_at(1, "top"), 19, 0);
    // In the scene, the floor reaches beyond the path.
    cr_assert_geq(number_at(2, "right"), 10);
    // The bead keeps to about one bounce a cycle, and never chatters.
    NEAR(number_at(3, "right"), 4.35, 1e-3);
    cr_assert_geq(number_at(3, "bottom"), 500);
    // The oval is a little longer than the unit circle, and its shots all but graze it both ways round.
    NEAR(number_at(4, "right"), 2 * PI * (1 + 0.06 * 0.06), 1e-3);
    cr_assert(number_at(4, "bottom") < -0.9 && number_at(4, "top") > 0.9);
}

// The recipe's own run. At each of four amplitudes, count the different speeds of impact.
Test(docs, the_shaken_plate_doubles_its_period) {
    shell_prints(
        AS_TYPED
        "man/bounce-recipes.7 | sed -n '/^. bounce.*-amp.sin/{N; N; s/^. //; s/--plot/-c/; s/ |.*//; p;}' | sh >hits\n"
        "for amp in 3.7 4 4.18 4.34; do awk -F , -v amp=$amp '$1 == amp && $2 != \"\" {\n"
        "  for (i = 0; i < count && (seen[i] - $2) ^ 2 > 0.25; i++); if (i == count) seen[count++] = $2 }\n"
        "  END { print (count > 8 ? \"many\" : count) }' count=0 hits; done",
        "1\n2\n4\nmany\n");
}

Test(docs, gnuplot_finds_no_points_until_it_is_told_of_the_commas) {
    HOLDS(shell("bounce --plane 0,1,0 --vel 1,-2,1 | gnuplot -e \"set terminal dumb; plot '-' using 2:3\"")
              ->err,
          "no valid points");
}

Test(docs, the_help) {
    shell_prints("bounce --help | grep '^  bounce ' >examples; wc -l <examples; sh -e examples >/dev/null",
                 "5\n");
}

Test(docs, the_summary_is_one_screen_of_true_options_and_examples) {
    shell_prints("bounce -h | awk 'length > 79 || NR > 23'", "");
    shell_prints("bounce -h | grep '^  bounce ' >examples; wc -l <examples; sh -e examples >/dev/null",
                 "3\n");
    shell_prints("bounce --help >all; for option in $(bounce -h | grep -oE ' --?[a-z]+'); do\n"
                 "  grep -q -e \" $option[ ,]\" all || echo $option; done",
                 "");
}

Test(docs, the_example_scenes_do_what_they_say) {
    shell_prints(
        "cd man/examples; for scene in *.scene; do echo ${scene%.*} $(bounce $scene --events --no-header -c event | sort -u); done",
        "bars bounce exit start\nbowl bounce end slide start\nbreak bounce end rest start\nbreakout bounce start stop\n"
        "court start stop\ncradle bounce end rest start\n"
        "drop bounce end slide start\ndrum bounce end leave roll slide start\nellipse bounce start\nfunnel bounce leave slide start stop\n"
        "galton-bins bounce leave rest roll slide start\ngalton bounce leave slide start stop\ngas bounce end start\ngolf-ball end start\n"
        "green bounce leave rest roll slide start\n"
        "hoop bounce cross start stop\nlorentz bounce end start\nmirror bounce end start\n"
        "pi bounce end rest start\npinball bounce start stop\npiston bounce start\n"
        "plate bounce end start\npool-table rest start\npool bounce rest roll slide start\npyramid rest start\nrace slide start stop\n"
        "serve bounce end start\nstacked-drop bounce end rest start\nstadium bounce start\ntable-tennis-ball end start\n"
        "tennis-ball end start\nyard bounce start stop\n");
}

// The comments of the example scenes hold commands, after three blanks.
Test(docs, the_commands_in_the_example_scenes_run_without_a_message) {
    shell_prints("cp man/examples/*.scene .; sed -n 's/^#   //p' *.scene | sh -e 2>&1 >/dev/null\n"
                 "for name in cradle pi piston stacked-drop; do xmllint --noout $name.svg; done",
                 "");
}

Test(docs, the_break_pots_two_balls_and_the_flipper_saves_the_pinball) {
    shell_prints(
        "cd man/examples; bounce pool-table.scene break.scene --last -c ball,surface | grep -v ball1 |\n"
        "  grep -c pocket; bounce pinball.scene --events -c surface | sed -n '/flipper/,$p' | grep -m 1 bumper",
        "2\nbumper\n");
}

// A normal distribution has 68% of its weight within one standard deviation, and an even one has 58%.
Test(docs, the_galton_bins_show_a_bell) {
    const size_t balls = table_read("bounce man/examples/galton-bins.scene --last -c x,y");
    double squares = 0, near = 0;
    for (size_t i = 0; i < balls; i++) {
        cr_assert_lt(number_at(i, "y"), 3.9, "ball %zu is not in a bin", i + 1);
        squares += pow(number_at(i, "x"), 2);
    }
    for (size_t i = 0; i < balls; i++)
        near += pow(number_at(i, "x"), 2) < squares / (double)balls;
    NEAR(near / (double)balls, 0.68, 0.06);
}

Test(docs, every_option_column_and_event_is_in_the_manual) {
    char *page = read_file("man/bounce.1"), wanted[64];
    const char *help = shell("bounce --help")->out;
    for (const Setting *setting = settings; setting->name; setting++) {
        snprintf(wanted, sizeof wanted, "Fl -%s", setting->name);
        if (setting->uses & AS_OPTION)
            HOLDS(page, wanted);
    }
    for (EventKind event = 0; event < EVENT_KINDS; event++) {
        snprintf(wanted, sizeof wanted, ".It Cm %s\n", event_names[event]);
        HOLDS(page, wanted);
    }
    ColumnNames names = column_names_new(&(Parameters){0});
    for (Column column = 0; column < COLUMN_SWEEP + PARAMETERS; column++) {
        const char *name =
            column < COLUMN_SWEEP ? names.at[column] : own_parameters.names[column - COLUMN_SWEEP];
        HOLDS(page, name);
        HOLDS(help, name);
    }
    free(page);
}
