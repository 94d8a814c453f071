// --vary, --count and --seed. The bounds on statistics are five standard errors.
#include "harness/shell.h"

#include <stdio.h>
#include <stdlib.h>

TestSuite(random_shots, .init = scratch_enter, .fini = scratch_leave);

#define START "bounce -t 0 --last --no-header "

// Of an expression of awk in the columns.
static double mean_of(const char *expression, const char *command) {
    char line[512];
    snprintf(line, sizeof line, "%s | awk -F , '{ sum += %s } END { printf \"%%.12g\", sum / NR }'", command,
             expression);
    const Outcome *outcome = shell(line);
    cr_assert_str_empty(outcome->err);
    return strtod(outcome->out, NULL);
}

Test(random_shots, the_draws_have_their_distribution) {
    const char *const uniform = START "--vary x:uniform:-1:3 --count 40000 -c x";
    NEAR(mean_of("($1 >= -1 && $1 <= 3)", uniform), 1, 0);
    NEAR(mean_of("($1 < 0)", uniform), 0.25, 5 * sqrt(0.25 * 0.75 / 40000));
    const char *const normal = START "--vary x:normal:40:2 --count 40000 -c x";
    NEAR(mean_of("($1 - 40) / 2", normal), 0, 5 * sqrt(1.0 / 40000));
    NEAR(mean_of("($1 - 40) ^ 2 / 4", normal), 1, 5 * sqrt(2.0 / 40000));
    shell_prints(START "--vary x:normal:3:0 --vary y:uniform:2:2 -c x,y | uniq -c | xargs", "1000 3,2\n");
}

Test(random_shots, names_shots_and_seeds_are_uncorrelated) {
    shell_prints("for seed in 1 2; do " START
                 "--vary x:normal:0:1 --vary y:normal:0:1 --count 10000 --seed $seed -c x,y >$seed; done\n"
                 "paste -d , 1 2 <(tail -n +2 1) >all",
                 "");
    const char *const pairs[] = {"$1 * $2", "$1 * $3", "$2 * $3", "$1 * $5", "$2 * $5", "$3 * $5"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        NEAR(mean_of(pairs[i], "cat all"), 0, 5 * sqrt(1.0 / 10000));
    shell_prints("cat 1 2 | tr , '\\n' | sort | uniq -d", "");
}

Test(random_shots, a_shot_depends_only_on_the_seed_and_its_number) {
    shell_prints(
        START
        "--vary x:normal:0:1 --count 6 -c shot,x >want\n" START
        "--vary vy:uniform:0:1 --vary x:normal:0:1 --seed 1 -j 3 -c shot,x | sed -n 1,6p | cmp - want\n" START
        "--vary x:normal:0:1 --sweep y:1:2:2 --count 3 -c shot,x | cmp - want",
        "");
}

// A change here changes what every user's seed gives.
Test(random_shots, the_draws_are_the_same_on_every_system) {
    shell_prints(START "--vary x:normal:0:1 --vary y:uniform:0:1 --seed 9e15 -p 17 -c x,y | cksum",
                 "1515477365 40154\n");
}

Test(random_shots, each_shot_of_a_table_and_a_sweep_is_repeated) {
    shell_prints("printf 'shot,x,z\\na,1,7\\nb,2,7\\n' | " START
                 "--shots - --vary z:uniform:0:1 --sweep y:list:3,4 --count 2 -c shot,x,y,z >out\n"
                 "cut -d , -f 1-3 out | xargs; cut -d , -f 4 out | sort -u | grep -c '^0'",
                 "a,1,3 a,1,3 a,1,4 a,1,4 b,2,3 b,2,3 b,2,4 b,2,4\n8\n");
    shell_prints("bounce --vary z:uniform:0:1 --sweep y:0:1:2 --count 1 --last | sed -n 1p | cut -d , -f 10-",
                 "shot,sweep_z,sweep_y\n");
}

Test(random_shots, a_draw_that_cannot_start_is_drawn_again) {
    // What is left is uniform from 1 to 2.
    const char *const walled =
        START "--plane 1,0 -r 1 --bounds -9,-9:2,9 --vary x:uniform:0:3 --count 10000 -c sweep_x";
    NEAR(mean_of("($1 >= 1 && $1 <= 2)", walled), 1, 0);
    NEAR(mean_of("$1 - 1.5", walled), 0, 5 * sqrt(1.0 / 12 / 10000));
    // The mean of half a normal distribution is the root of 2 / pi.
    NEAR(mean_of("$1", START "--vary radius:normal:0:1 --count 10000 -c sweep_radius"), sqrt(2 / M_PI),
         5 * sqrt((1 - 2 / M_PI) / 10000));
    NEAR(mean_of("($1 >= 0.5 && $1 <= 1)", START "--vary restitution:uniform:0.5:2 -c sweep_restitution"), 1,
         0);
}

Test(random_shots, one_that_never_can_start_gets_an_error_row) {
    const char *const cases[][2] = {
        {"--plane 0,1 -r 2 --vary x:uniform:0:1",
         "shot 2: drawn again 1000 times in vain: the ball starts 1 deep"},
        {"--vary mass:normal:-9:0", "shot 2: drawn again 1000 times in vain: mass: -9 is out of range"},
        {"--plane 0,1 -r 2 --vary vx:uniform:0:1", "shot 2: the ball starts 1 deep"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[256];
        snprintf(command, sizeof command, START "%s --count 2 -c shot,event", cases[i][0]);
        const Outcome *outcome = shell(command);
        cr_assert_eq(outcome->status, 1);
        cr_assert_str_eq(outcome->out, "1,error\n2,error\n");
        HOLDS(outcome->err, cases[i][1]);
    }
}

Test(random_shots, a_wrong_call) {
    const char *const cases[][3] = {
        {"--vary x", "--vary: x", "NAME:normal:MEAN:SD"},
        {"--vary x:0:1", "'0' is not a distribution", "NAME:uniform:FROM:TO"},
        {"--vary x:gauss:0:1", "'gauss'", "normal"},
        {"--vary x:normal:0", "--vary: x", "MEAN:SD"},
        {"--vary x:uniform:0:1:5", "--vary: x", "3 numbers"},
        {"--vary x:normal:0:-1", "SD", "0 or more"},
        {"--vary x:uniform:40:2", "--vary: x", "smaller first"},
        {"--vary angel:normal:0:1", "--vary", "'angle'"},
        {"--sweep x:normal:0:1", "--sweep", "needs --vary"},
        {"--vary x:normal:0:1 --sweep x:list:1", "x", "both swept and varied"},
        {"--vary x:normal:0:1 --vary x:normal:0:1", "x", "varied twice"},
        {"--count 5 --sweep x:0:1:2", "--count", "--vary"},
        {"--seed 5", "--seed", "--vary"},
        {"--vary x:normal:0:1 --count 0", "--count", "whole number"},
        {"--vary x:normal:0:1 --sweep y:0:1:1e13", "--count", "limit"},
        {"--vary angle:normal:0:1", "--angle", "--speed"},
        {"--vary drag:normal:0:1 --stepped", "--stepped", "drag"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[256];
        snprintf(command, sizeof command, "bounce %s", cases[i][0]);
        shell_refuses(command, 2, cases[i][1], cases[i][2]);
    }
}

Test(random_shots, the_warnings_allow_for_what_may_be_drawn) {
    shell_prints(START "--magnus 1 --vary wz:normal:0:1 --count 1 -c t", "0\n");
    HOLDS(shell(START "--vary magnus:uniform:0:1")->err, "--magnus has no effect");
}

Test(random_shots, a_picture_names_the_values_that_the_table_has) {
    shell_prints("run() { bounce --plane 0,1 -r 0.5 --vel 1,0 --vary y:uniform:0:1 --count 5 -p 6 \"$@\"; }\n"
                 "run --format svg | grep -o 'y = [0-9.]*' | cut -c 5- | sort -u >drawn\n"
                 "run --last --no-header -c sweep_y | sort | cmp - drawn && wc -l <drawn",
                 "5\n");
}
