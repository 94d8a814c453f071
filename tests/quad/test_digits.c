// bounce-quad against closed forms, which are worked out here in the same 113 bits.
#include "harness/table.h"

TestSuite(quad, .init = scratch_enter, .fini = scratch_leave);

// Absolute up to 1, and relative above: for parabolas, and for fitted motion.
#define EXACT 1e-28
#define FITTED 1e-22

#define BOUNCE "timeout 100 bounce -p 36 "
#define DEGREE (PI / 180)

static real real_at(size_t row, const char *column) {
    return real_from_text(text_at(row, column), NULL);
}

static void check_cell(size_t row, const char *column, real want, double tolerance, int line) {
    const real error = fabs(real_at(row, column) - want);
    cr_expect(error <= tolerance * larger(1, fabs(want)), "line %d: %s is %s, which is off by %g", line,
              column, text_at(row, column), (double)error);
}
#define CELL(row, column, want, tolerance) check_cell(row, column, want, tolerance, __LINE__)

// Of a pendulum that is let go at this angle, by the arithmetic-geometric mean.
static real quarter_period(real length, real gravity, real angle) {
    real a = 1, b = cos(angle / 2);
    for (int i = 0; i < 10; i++) {
        const real mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return PI / 2 * sqrt(length / gravity) / a;
}

Test(quad, prints_30_digits_and_up_to_36) {
    shell_prints("bounce --pos 1/3,0.1 --last -c x,y --no-header", "0.333333333333333333333333333333,0.1\n");
    shell_prints("bounce --pos '1+2^-35,0' -p 36 --last -c x --no-header",
                 "1.00000000002910383045673370361328125\n");
    shell_refuses("bounce -p 37", 2, "--precision", "36");
}

// Problem 2 of the SIAM hundred-digit challenge.
Test(quad, twenty_digits_of_the_photon_among_mirrors) {
    table_read(BOUNCE "--periodic 1,1 --circle 0,0:1/3 --pos 0.5,0.1 --vel 1,0 --last");
    cr_assert(fabs(hypot(real_at(0, "x"), real_at(0, "y")) - REAL(0.9952629194433541608903118094267)) <
              1e-20);
}

Test(quad, a_throw_at_each_angle_of_a_sweep) {
    const size_t rows =
        table_read(BOUNCE "--plane 0,1:stop --pos 0,0 -g 9.81 --speed 7.3 --sweep angle:0.7:89.6:8 "
                          "--last -c t,x,distance");
    cr_assert_eq(rows, 8);
    for (size_t i = 0; i < rows; i++) {
        const real angle = (REAL(0.7) + REAL(12.7) * (real)i) * DEGREE, g = REAL(9.81);
        const real across = REAL(7.3) * cos(angle), up = REAL(7.3) * sin(angle);
        CELL(i, "t", 2 * up / g, EXACT);
        CELL(i, "x", 2 * up * across / g, EXACT);
        CELL(i, "distance", (REAL(7.3) * up + across * across * asinh(up / across)) / g, EXACT);
    }
}

Test(quad, samples_are_a_tenth_apart) {
    cr_assert_eq(table_read(BOUNCE "--pos 0,0 --vel 3,0 -t 1"), 11);
    CELL(7, "x", REAL(2.1), EXACT);
}

Test(quad, bounces_on_a_floor_and_their_endless_sum) {
    const real fall = sqrt(2 * REAL(1.1) / REAL(9.81)), e = REAL(0.7);
    const char *const drop = BOUNCE "--plane 0,1 --pos 0,1.2 -r 0.1 -g 9.81 -e 0.7 --last";
    table_read("%s -n 21", drop);
    CELL(0, "t", fall * (1 + 2 * e * (1 - pow(e, 20)) / (1 - e)), EXACT);
    table_read("%s", drop);
    CELL(0, "t", fall * (1 + e) / (1 - e), EXACT);
}

Test(quad, ten_thousand_bounces_in_a_circle) {
    table_read(BOUNCE "--circle 0,0:1 --pos 0.3,0 --vel 0,1 -n 10000 -t 1e5 --last");
    const real half_chord = acos(REAL(0.3));
    CELL(0, "t", 19999 * sin(half_chord), EXACT);
    CELL(0, "x", cos(19999 * half_chord), 1e-25); // each bounce's rounding turns all the later ones
}

Test(quad, a_solid_ball_rolls_on_at_five_sevenths) {
    table_read(BOUNCE "--plane 0,1 -r 0.1 --pos 0,0.1 --vel 1.3,0 -g 9.81 --friction 0.2 --events");
    cr_assert_str_eq(text_at(2, "event"), "roll");
    CELL(2, "t", 2 * REAL(1.3) / (7 * REAL(0.2) * REAL(9.81)), EXACT);
    CELL(2, "vx", 5 * REAL(1.3) / 7, EXACT);
}

Test(quad, two_balls_meet_obliquely) {
    table_read(BOUNCE "-r 0.5 -e 0.9 --ball 0,0:vel=1,0:mass=0.3 --ball 3,0.6:mass=0.7 --last");
    const real speed = REAL(1.9) * REAL(0.3) * REAL(0.8);
    CELL(1, "vy", REAL(0.6) * speed, EXACT);
    CELL(1, "x", 3 + REAL(0.8) * speed * REAL(7.8), EXACT);
}

Test(quad, meshes_and_shots_files_keep_their_digits) {
    shell_prints("printf 'v -9 0.1 -9\\nv 9 0.1 -9\\nv 0 0.1 9\\nf 1 2 3\\n' >floor.obj\n"
                 "printf 'y\\n0.7\\n1.2345678901234567890123456789\\n' >shots.csv",
                 "");
    table_read(BOUNCE "--mesh floor.obj --shots shots.csv -g 2 -n 1 --last");
    CELL(0, "t", sqrt(REAL(0.6)), EXACT);
    CELL(1, "t", sqrt(REAL(1.1345678901234567890123456789)), EXACT);
}

Test(quad, a_printed_scene_reads_back_exactly) {
    shell_prints("scene='--circle 0,1/7:pi --pos 1/3,0.1 --angle 37 --speed 1.1 -g 9.81 -r 0.1 -e 0.9'\n"
                 "bounce $scene --print-scene >printed.scene\n"
                 "cmp <(bounce $scene -n 9 -p 36) <(bounce printed.scene -n 9 -p 36)",
                 "");
}

Test(quad, an_aimed_throw) {
    cr_assert_eq(table_read(BOUNCE "--pos 0,0 -g 10 --speed 10 --aim 7,0"), 2);
    CELL(0, "angle", asin(REAL(0.7)) / 2 / DEGREE, EXACT);
}

Test(quad, a_fall_with_drag) {
    const char *const drags[] = {"0.01", "'0.01*(sin(u)^2+cos(u)^2)'"};
    for (size_t i = 0; i < COUNT_OF(drags); i++) {
        table_read(BOUNCE "--pos 0,0 -g 10 --drag %s --last -c y,vy,distance", drags[i]);
        const real phase = 10 * sqrt(REAL(0.1));
        CELL(0, "y", -100 * log(cosh(phase)), FITTED);
        CELL(0, "distance", 100 * log(cosh(phase)), FITTED);
        CELL(0, "vy", -sqrt((real)1000) * tanh(phase), FITTED);
    }
}

Test(quad, a_throw_with_damping_in_a_wind) {
    table_read(BOUNCE "--pos 0,0 --vel 3,4 -g 9.81 --damping 0.3 --wind -1.1,0 --last");
    const real reach = -expm1((real)-3) / REAL(0.3), terminal = REAL(9.81) / REAL(0.3);
    CELL(0, "x", -11 + REAL(4.1) * reach, FITTED);
    CELL(0, "y", -10 * terminal + (4 + terminal) * reach, FITTED);
}

Test(quad, the_magnus_force_makes_a_circle) {
    table_read(BOUNCE "--pos 0,0 --vel 3,0 -r 0.1 --spin 7 --magnus 0.1 --last");
    CELL(0, "x", 3 * sin((real)7) / REAL(0.7), FITTED);
    CELL(0, "y", 3 * (1 - cos((real)7)) / REAL(0.7), FITTED);
}

// Rolling takes 2/7 of the force, and a sensor at the bottom times the swing.
Test(quad, a_ball_slides_or_rolls_in_a_bowl_as_a_pendulum) {
    for (int rolls = 0; rolls < 2; rolls++) {
        table_read(BOUNCE "--sphere 0,0,0:1.1 --plane 1,0,0:sensor -r 0.1 --pos 0.6,-0.8,0 -g 9.81 -e 0 "
                          "--friction %d -t 3.5 --events | awk -F, 'NR == 1 || /plane/'",
                   rolls);
        const real gravity = REAL(9.81) / (rolls ? REAL(1.4) : 1);
        CELL(2, "t", 5 * quarter_period(1, gravity, acos(REAL(0.8))), FITTED);
        CELL(2, "vx", -sqrt(REAL(0.4) * gravity), FITTED);
    }
}

Test(quad, a_ball_leaves_a_dome_where_its_weight_no_longer_holds_it) {
    table_read(BOUNCE "--sphere 0,0,0:0.9 -r 0.1 --pos 0,1,0 --vel 0.3,0,0.4 -g 9.81 --events");
    cr_assert_str_eq(text_at(2, "event"), "leave");
    CELL(2, "y", (2 + REAL(0.25) / REAL(9.81)) / 3, FITTED);
}

// The slip u has the rate G - F u / |u|, with F = 7/2 MU N. So F |u| + G . u falls steadily.
Test(quad, a_slip_turns_on_a_slope_until_the_ball_rolls) {
    table_read(BOUNCE "--plane 0,1,0 -r 0.1 --pos 0,0.1,0 --vel 0,0,2 -g 1.1,-9,0 --friction 0.2 --events");
    const real pull = REAL(1.1), friction = REAL(6.3);
    const real time = 2 * friction / (friction * friction - pull * pull);
    cr_assert_str_eq(text_at(2, "event"), "roll");
    CELL(2, "t", time, FITTED);
    CELL(2, "vx", pull * time / REAL(1.4), FITTED);
    CELL(2, "vz", 2 / REAL(1.4), FITTED);
}

Test(quad, a_shaken_plate_throws_the_ball_as_it_falls_faster_than_gravity) {
    table_read(BOUNCE "--plane '0,1:move=0,0.1*(1-cos(13*t))' -r 0.1 --pos 0,0.1 -g 9.81 -t 0.3 --events");
    const real phase = acos(-REAL(9.81) / REAL(16.9));
    cr_assert_str_eq(text_at(2, "event"), "leave");
    CELL(2, "t", phase / 13, FITTED);
    CELL(2, "vy", REAL(1.3) * sin(phase), FITTED);
}

Test(quad, a_ball_on_a_turntable_circles_at_two_sevenths_of_its_rate) {
    table_read(BOUNCE "--plane '0,0,1:turn=1.4*t*180/pi:axis=0,0,1' -r 0.1 --pos 0,0,0.1 --vel 0.2,0,0 "
                      "--spin 0,2,0 -g 0,0,-9.81 --friction 1 --last");
    CELL(0, "x", sin((real)4) / 2, FITTED);
    CELL(0, "y", (1 - cos((real)4)) / 2, FITTED);
}

Test(quad, a_ray_from_one_focus_of_an_ellipse_passes_the_other) {
    table_read(BOUNCE "--ellipse 0,0:5:3 --pos 4,0 --angle 70 --speed 1 -t 10 --last");
    CELL(0, "x", -4, EXACT);
    CELL(0, "y", 0, EXACT);
}

Test(quad, a_cycloid_takes_the_same_time_from_anywhere) {
    table_read(BOUNCE "--curve 's+sin(s),1-cos(s):-3:3' -g 9.81 -e 0 --pos '2+sin(2),1-cos(2)' "
                      "-t 'pi/sqrt(9.81)' --last");
    CELL(0, "x", 0, FITTED);
}

Test(quad, a_point_slides_off_the_cusp_of_a_cycloid) {
    table_read(BOUNCE "--curve 's-sin(s),cos(s):0:2*pi' -g 4 -e 0 --pos 0,1 -t pi/2 --last");
    CELL(0, "y", -1, FITTED);
}

Test(quad, draws_pictures) {
    shell_prints("cd man/examples; for scene in bowl galton pinball; do\n"
                 "bounce $scene.scene -t 2 --format svg | tail -n 1; done",
                 "</svg>\n</svg>\n</svg>\n");
}
