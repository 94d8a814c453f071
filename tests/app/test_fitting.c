// --fit and --free. The measurements are made from closed forms.
#include "base/random.h"
#include "harness/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(fitting, .init = scratch_enter, .fini = scratch_leave);

#define G 9.81
#define DROP "bounce --plane 0,1 -g 9.81 "

typedef struct {
    double y, vy;
} Height;

static Height dropped(double t, double start, double restitution) {
    double speed = sqrt(2 * G * start);
    for (t += speed / G; t > 2 * speed / G; speed *= restitution)
        t -= 2 * speed / G;
    return (Height){speed * t - G * t * t / 2, speed - G * t};
}

// 100 frames of a ball that is dropped from 1.2 with a speed of 0.4 sideways, and keeps 0.83. Only y has
// noise.
static void write_video(uint64_t seed, double noise) {
    Random random = {seed};
    FILE *file = fopen("track.csv", "w");
    cr_assert(file);
    fputs("mass A\nt,x,y\n", file);
    for (int frame = 0; frame < 100; frame++)
        fprintf(file, "%.17g,%.17g,%.17g\n", frame / 30.0, 0.4 * frame / 30,
                dropped(frame / 30.0, 1.2, 0.83).y + noise * random_normal(&random));
    fclose(file);
}

Test(fitting, exact_measurements_give_exact_values_from_any_guess) {
    write_video(1, 0);
    const char *const guesses[] = {"", "-e 0", "-e 0.3 --pos 0,5", "-e 0.6 --angle 0 --speed 2",
                                   "-e 0.97 --pos 0,0.2"};
    for (size_t i = 0; i < COUNT_OF(guesses); i++) {
        cr_assert_eq(table_read(DROP "%s --fit track.csv --free restitution,y,vx", guesses[i]), 4);
        cr_assert_str_eq(text_at(0, "name"), "restitution");
        NEAR(number_at(0, "value"), 0.83, 1e-9);
        NEAR(number_at(1, "value"), 1.2, 1e-9);
        NEAR(number_at(2, "value"), 0.4, 1e-9);
        cr_assert_str_eq(text_at(3, "name"), "rms");
        NEAR(number_at(3, "value"), 0, 1e-9);
    }
}

// Of 200 experiments, 95.4% should be within two errors, give or take 1.5%.
Test(fitting, the_true_value_is_within_two_errors_nineteen_times_in_twenty) {
    int within[2] = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        write_video(seed, 0.005);
        table_read(DROP "-e 0.6 --fit track.csv --free restitution,y,vx 2>/dev/null");
        for (size_t i = 0; i < 2; i++)
            within[i] += fabs(number_at(i, "value") - (i == 0 ? 0.83 : 1.2)) <= 2 * number_at(i, "error");
    }
    for (size_t i = 0; i < 2; i++)
        cr_assert(within[i] >= 182 && within[i] <= 198, "%d of 200", within[i]);
}

// For x = a + b t at t = 0..3, the textbook has b = Sxt / Stt, var b = s^2 / Stt and var a = s^2 (1/4 + 1.5^2
// / Stt), with Stt = 5.
Test(fitting, a_straight_line_has_the_errors_of_linear_regression) {
    table_read("printf 't,x\\n0,1\\n1,3\\n2,4\\n3,8\\n' | bounce --fit - --free x,vx");
    const double squares = 0.3 * 0.3 + 0.1 * 0.1 + 1.1 * 1.1 + 0.7 * 0.7, variance = squares / 2;
    NEAR(number_at(0, "value"), 0.7, 1e-7);
    NEAR(number_at(1, "value"), 2.2, 1e-7);
    NEAR(number_at(0, "error"), sqrt(variance * (0.25 + 2.25 / 5)), 1e-8);
    NEAR(number_at(1, "error"), sqrt(variance / 5), 1e-8);
    NEAR(number_at(2, "value"), sqrt(squares / 4), 1e-10);
    shell_prints("printf 't,x\\n2,6\\n' | bounce --fit - --free vx -p 6 --format jsonl | sed -n 1p",
                 "{\"name\":\"vx\",\"value\":3,\"error\":null}\n");
}

// A fall from rest against drag K is y0 - ln cosh(sqrt(g K) t) / K.
Test(fitting, drag_is_found_from_none) {
    table_read(
        "awk 'BEGIN { print \"t,y\"; for (t = 0; t < 4; t += 0.125) { a = sqrt(9.81 * 0.02) * t; "
        "printf \"%%g,%%.15g\\n\", t, 50 - log((exp(a) + exp(-a)) / 2) / 0.02 } }' | bounce -g 9 --fit - --free drag,y,gravity");
    NEAR(number_at(0, "value"), 0.02, 1e-9);
    NEAR(number_at(1, "value"), 50, 1e-9);
    NEAR(number_at(2, "value"), G, 1e-8);
}

Test(fitting, only_the_intervals_of_bounces_count) {
    table_read("awk 'BEGIN { print \"Event time (s)\"; t = 7.25; gap = 1.8 * sqrt(1 / 9.81); "
               "for (i = 0; i < 9; i++) { printf \"%%.15g\\n\", t; t += gap; gap *= 0.9 } }' | " DROP
               "-e 0.7 --fit - --free restitution,y");
    NEAR(number_at(0, "value"), 0.9, 1e-9);
    NEAR(number_at(1, "value"), 0.5, 1e-9);
}

// A puck slides down a slope with an acceleration of g (sin a - mu cos a).
Test(fitting, a_variable_is_found_and_printed_in_its_scene) {
    shell_prints(
        "awk 'BEGIN { print \"t,x,y\"; a = 0.5; for (t = 0; t < 1; t += 0.125) { s = 5 * (sin(a) - 0.2 * cos(a)) * t * t; "
        "printf \"%g,%.15g,%.15g\\n\", t, s * cos(a), -s * sin(a) } }' >slide.csv\n"
        "fit() { bounce --set tilt=20 --plane 0,1:turn=-tilt --pos 0,0 -g 10 --fit slide.csv --free tilt,friction \"$@\"; }\n"
        "fit >table; fit --print-scene >fitted.scene",
        "");
    table_read("cat table");
    NEAR(number_at(0, "value"), 0.5 * 180 / M_PI, 1e-8);
    NEAR(number_at(1, "value"), 0.2, 1e-8);
    table_read("bounce fitted.scene -t 1 --last -c speed");
    NEAR(number_at(0, "speed"), 10 * (sin(0.5) - 0.2 * cos(0.5)), 1e-8);
    table_read("bounce fitted.scene --set tilt=45 -t 1 --last -c speed");
    NEAR(number_at(0, "speed"), 10 * 0.8 * sqrt(0.5), 1e-8);
}

// Tracker finds a velocity from the frames on either side, which is far off at a bounce.
Test(fitting, rough_velocities_do_not_spoil_good_positions) {
    FILE *file = fopen("tracker.txt", "w");
    cr_assert(file);
    fputs("mass_A\r\nt\ty\tv_{y}\tθ\r\n0\t1,2\t\t\r\n", file);
    for (int frame = 1; frame < 90; frame++) {
        const double slope =
            15 * (dropped((frame + 1) / 30.0, 1.2, 0.83).y - dropped((frame - 1) / 30.0, 1.2, 0.83).y);
        fprintf(file, "%.6E\t%.3E\t%.3E\t0\r\n", frame / 30.0, dropped(frame / 30.0, 1.2, 0.83).y, slope);
    }
    fclose(file);
    table_read("tr . , <tracker.txt | " DROP "-e 0.6 --fit - --free restitution,y 2>/dev/null");
    NEAR(number_at(0, "value"), 0.83, 1e-4);
    NEAR(number_at(1, "value"), 1.2, 1e-3);
}

// Its rows at the bounces have the velocity after them, so a hair later is the wrong side.
Test(fitting, a_table_of_events_gives_its_own_scene_back) {
    table_read(DROP "-e 0.8 --pos 0,1.5 -t 2 -p 6 | " DROP "-e 0.5 --fit - --free restitution --free y");
    NEAR(number_at(0, "value"), 0.8, 1e-5);
    NEAR(number_at(1, "value"), 1.5, 1e-5);
    NEAR(number_at(2, "value"), 0, 1e-4);
}

// The ball never gets to the wall. One that stands where the last frame is would take away that frame's
// noise.
Test(fitting, one_noisy_frame_settles_nothing) {
    shell_refuses(
        "printf '%s\\n' t,x 0,0 1,1.01 2,1.99 3,3.01 4,3.98 | bounce --plane 1,0,0,far --set far=3.5 --vel 1,0 --fit - --free far",
        3, "settle far", "fits about as well as 3.99");
}

// Any restitution up to about 0.6 has the ball at rest in time. So it is refused, or its error says as much.
Test(fitting, noise_settles_a_mean_but_no_bounce) {
    for (uint64_t seed = 0; seed < 5; seed++) {
        Random random = {seed};
        FILE *file = fopen("rest.csv", "w");
        cr_assert(file);
        fputs("t,height\n", file);
        double mean = 0;
        for (int frame = 60; frame < 120; frame++) {
            const double y = 0.003 * random_normal(&random);
            fprintf(file, "%.17g,%.17g\n", frame / 30.0, y);
            mean += y / 60;
        }
        fclose(file);
        table_read("bounce --fit rest.csv --free y");
        NEAR(number_at(0, "value"), mean, 1e-9);
        const Outcome *outcome = shell(DROP "-e 0.6 --fit rest.csv --free restitution,y --no-header");
        cr_assert(outcome->status == 3 ||
                      strtod(strchr(outcome->out + strlen("restitution,"), ',') + 1, NULL) > 0.1,
                  "%s", outcome->out);
    }
}

Test(fitting, columns_may_be_named_as_instruments_name_them) {
    const char *const headers[] = {"\"Time (s)\",\"Position x (m)\",\"vy [m/s]\"", "T/s,X/m,v_y",
                                   "time_s,x_m,vy_m_s", "t,x,vy\ns,m,m/s",
                                   "Video: Time (s),Video: X (m),Video: Y Velocity (m/s)"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        table_read("printf '%%s\\n' '%s' 0,0, 1,2,5 2,NaN,5 ,, 3,6,5 | bounce --fit - --free vx,vy",
                   headers[i]);
        NEAR(number_at(0, "value"), 2, 1e-9);
        NEAR(number_at(1, "value"), 5, 1e-9);
    }
}

Test(fitting, a_unit_does_not_hide_the_divider) {
    for (const char *divider = ";\t"; *divider; divider++) {
        char command[256];
        snprintf(command, sizeof command,
                 "{ echo 't (s):Hoehe (m)'; seq -f '0,%%g:1,5' 9; } | tr : '%c' | " DROP "--fit - --free y",
                 *divider);
        shell_refuses(command, 2, "unknown column 'Hoehe (m)'", "seems to be a track");
    }
}

Test(fitting, a_picture_has_the_measured_points) {
    write_video(1, 0.01);
    shell_prints(
        "for how in '' '--plot t,y'; do " DROP
        "-e 0.6 --fit track.csv --free restitution,y,vx --format svg $how | grep -c '>measured<'; done",
        "1\n1\n");
}

Test(fitting, what_cannot_be_found_is_named) {
    write_video(1, 0.002);
    shell_refuses("head -n 12 track.csv | " DROP "--vel 0.4,0 --fit - --free y,restitution", 3,
                  "settle restitution", "no effect");
    shell_refuses(DROP "--set a=1 --set b=1 --vel a*b,0 -e 0.8 --fit track.csv --free a,y,restitution,b", 3,
                  "settle b", "change of a undoes");
    shell_refuses(DROP "--fit track.csv --free restitution,y", 3, "no fit", "misses");
    shell_refuses("printf 't\\n1\\n2\\n3\\n' | bounce -g 10 --fit - --free y", 3, "no fit", "0 of its 3");
}

// Both tables fit in one column only. The wrong y is a seventh as wide as x; the drift, a hundredth as wide
// as y.
Test(fitting, a_wrong_column_is_refused_unless_it_hardly_varies) {
    write_video(1, 0.002);
    shell_refuses("awk -F, -v OFS=, 'NR > 2 { $2 *= 500; $3 *= 100 } 1' track.csv | " DROP
                  "-e 0.6 --fit - --free restitution,vx",
                  3, "no fit", "measurements of y");
    table_read("awk -F, -v OFS=, 'NR > 2 { $2 /= 100 } 1' track.csv | " DROP
               "--fit - --free restitution,y 2>/dev/null");
    NEAR(number_at(0, "value"), 0.83, 1e-3);
}

Test(fitting, a_scene_that_lacks_something_gets_a_warning) {
    write_video(1, 0.002);
    const Outcome *outcome =
        shell("bounce --plane 0,1 -g 9.81 --vel 0.39,0 --fit track.csv --free restitution,y");
    cr_assert_eq(outcome->status, 0);
    HOLDS(outcome->err, "pattern");
}

Test(fitting, mistakes_are_refused) {
    write_video(1, 0);
    const char *const cases[][3] = {
        {DROP "--fit track.csv", "--fit", "--free"},
        {DROP "--free y", "--free", "--fit"},
        {DROP "--fit track.csv --free restitusion", "--free", "'restitution'"},
        {DROP "--fit track.csv --free y,Y", "y", "twice"},
        {DROP "--fit track.csv --free speed --free vx", "--free", "velocity twice"},
        {"printf 't,depth\\n0,1\\n0.033,2\\n0.067,3\\n' | " DROP "--fit - --free y", "track",
         "name the other columns"},
        {DROP "--fit track.csv --free y --sweep x:0:1:2", "--fit", "--sweep"},
        {DROP "--fit track.csv --free restitution -e 1-v/9", "restitution", "formula"},
        {DROP "--vel a,0 --fit track.csv --free a", "first guess", "--set a="},
        {"printf 't,y\\n0,1\\n' | " DROP "--fit - --free y,vy", "1 value", "2 unknowns"},
        {"printf 't\\n0\\n1\\n' | " DROP "--fit - --free y,restitution", "1 interval", "2 unknowns"},
        {"printf 't\\n0\\n2\\n1\\n' | " DROP "--fit - --free y", ":4:", "rise"},
        {"printf 't,y\\n-1,2\\n' | " DROP "--fit - --free y", ":2:", "starts at 0"},
        {"printf 'frame,y\\n1,2\\n' | " DROP "--fit - --free y", ":1:", "time"},
        {"printf 't,y\\n1,2m\\n' | " DROP "--fit - --free y", ":2: column 2 (y)", "'2m'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        shell_refuses(cases[i][0], 2, cases[i][1], cases[i][2]);
}
