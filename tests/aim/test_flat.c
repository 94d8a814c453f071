// --aim P:flat and --aim P:rest.
#include "harness/table.h"

TestSuite(flat, .init = scratch_enter, .fini = scratch_leave);

// A puck that slows by 2 m/s in a second, between cushions that only mirror its path.
#define TABLE                                                                                                \
    "bounce --plane 0,0,1:friction=0.2 --box 0,0:2.5,1.25:name=cushion -g 0,0,-10 --pos 0.6,0.4,0 -p 17 "
#define GREEN "bounce --plane 0,0,1 -r 0.02135 --pos 0,0,0.02135 -e 0.3 --friction 0.3 --rolling 0.056 "

// From the start to 2.1,0.95 and to its images in the four cushions, nearest first.
static const Vec3 ways[] = {{1.5, 0.55, 0}, {1.5, 1.15, 0}, {1.5, -1.35, 0}, {2.3, 0.55, 0}, {-2.7, 0.55, 0}};

static void check_launch(size_t row, Vec3 way, double speed) {
    NEAR(number_at(row, "vx"), speed * vec3_unit(way).x, 1e-10);
    NEAR(number_at(row, "vy"), speed * vec3_unit(way).y, 1e-10);
    cr_assert_str_eq(text_at(row, "vz"), "0");
    cr_assert_str_eq(text_at(row, "path"), row == 0 ? "" : "cushion");
}

Test(flat, bank_shots_and_no_lob) {
    cr_assert_eq(table_read(TABLE "--speed 6 --aim 2.1,0.95:flat -n 1"), COUNT_OF(ways));
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        check_launch(i, ways[i], 6);
}

Test(flat, bank_shots_that_die_on_the_spot) {
    cr_assert_eq(table_read(TABLE "--aim 2.1,0.95:rest -n 1"), COUNT_OF(ways));
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        check_launch(i, ways[i], sqrt(2 * 2 * vec3_length(ways[i])));
}

Test(flat, more_bounces_allowed_lose_none_of_the_plain_shots) {
    const char *aim = "bounce man/examples/pool.scene --aim 2,1:rest -c bounces";
    const size_t plain = table_read("%s -n 2", aim);
    cr_assert_geq(plain, COUNT_OF(ways));
    cr_assert_geq(table_read("%s -n inf 2>/dev/null | grep -x 'bounces\\|[012]'", aim), plain);
}

// The ball skids out and back at 3 m/s^2 until it rolls at (10 - 5 v) / 7 backwards, and then slows by
// 0.5 m/s^2.
Test(flat, backspin_brings_the_ball_back_to_its_start) {
    cr_assert_eq(table_read("bounce --plane 0,1 --pos 0,.1 -r .1 -g 10 --friction .3 --rolling .05 --spin 50 "
                            "--aim 0,.1:rest -p 17"),
                 1);
    const double speed = number_at(0, "vx"), roll = (5 * speed - 10) / 7;
    cr_assert_lt(roll, 0);
    NEAR((speed * speed - roll * roll) / (2 * 3), roll * roll / (2 * 0.5), 1e-10);
}

Test(flat, a_landing_on_the_floor_is_no_bounce) {
    shell_prints(
        "bounce --wall -1,1:1,1:1,0:9,0 -e 0.5 --pos 0,1 -g 10 --speed 2 --aim 6,0:flat -c vx,vy,t,bounces,path",
        "vx,vy,t,bounces,path\n2,0,3,0,\n");
}

// A puck on a slope follows a curve of pursuit, whose end has a closed form. The ratio is that of friction to
// the pull, and the angle is from straight downhill.
Test(flat, a_puck_that_stops_across_a_slope) {
    const double pull = 0.5, ratio = 4, speed = 3;
    for (int degrees = 20; degrees < 360; degrees += 70) {
        const double c = cos(degrees * M_PI / 180), s = sin(degrees * M_PI / 180),
                     length = speed * speed / pull;
        cr_assert_eq(table_read("bounce --plane 0,0,1 --friction 0.2 -g 0.5,0,-10 --pos 0,0,0 -p 17 "
                                "--aim %.17g,%.17g:rest",
                                length * (1 + c * c + 2 * ratio * c) / (4 * (ratio * ratio - 1)),
                                length * s * (2 * ratio + c) / (4 * ratio * ratio - 1)),
                     1);
        NEAR(number_at(0, "vx"), speed * c, 1e-9);
        NEAR(number_at(0, "vy"), speed * s, 1e-9);
        NEAR(number_at(0, "t"), speed * (ratio + c) / (pull * (ratio * ratio - 1)), 1e-8);
    }
}

// The values are from a Dormand-Prince integrator and a root finder.
Test(flat, a_putt_that_skids_rolls_and_breaks) {
    cr_assert_eq(table_read(GREEN "-g 0,-0.196,-9.808 --aim 3,0:rest -c speed,angle"), 1);
    NEAR(number_at(0, "speed"), 2.3503006498, 1e-9);
    NEAR(number_at(0, "angle"), 7.3442955517, 1e-9);
}

// The slope is 3 in 4, so friction and gravity slow the puck by 8 + 6 over a way of 5.
Test(flat, a_target_of_two_numbers_lies_on_a_slope) {
    cr_assert_eq(table_read("bounce --plane -3,0,4 --friction 1 -g 0,0,-10 --pos 0,0,0 --aim 4,0:rest -p 17"),
                 1);
    NEAR(number_at(0, "vx"), 0.8 * sqrt(2 * 14 * 5), 1e-10);
    NEAR(number_at(0, "vz"), 0.6 * sqrt(2 * 14 * 5), 1e-10);
}

Test(flat, a_putt_has_no_time_limit_and_ignores_the_scenes_launch) {
    shell_prints("printf 'plane 0,1\\nfriction 0.001\\ngravity 10\\npos 0,0\\nvel -1,3\\n' >ice.scene; "
                 "bounce ice.scene --aim 50,0:rest -c vx,vy,t -p 9",
                 "vx,vy,t\n1,0,100\n");
    shell_refuses("bounce ice.scene --aim 50,0:rest -t 20", 3, "t = 100", "longer --time");
}

Test(flat, questions_without_an_answer) {
    shell_refuses(GREEN "-g 0,-3,-9.8 --aim 3,0:rest", 3, "cannot rest", "steep");
    shell_refuses(GREEN "-g 0,0,-9.8 --rolling 0 --aim 3,0:rest", 3, "never comes to rest", "--rolling");
    shell_refuses(GREEN "-g 0,0,-9.8 --aim 3,0,1:rest", 3, "cannot rest", "3,0,0.02135");
    shell_refuses(TABLE "--aim 0.6,0.4:rest", 3, "starts on the target", "allow --bounces");
    shell_refuses(TABLE "--aim 2,1:rest --bounds 0,0:1,1", 3, "outside --bounds", "");
    shell_refuses(TABLE "--aim 2.1,0.4:rest --speed 2", 3, "miss is 0.5,", "without --speed");
}

Test(flat, wrong_calls_name_what_was_meant) {
    shell_refuses(GREEN "-g 0,0,-9.8 --aim 3,0,0:rest", 2, "did you mean 3,0,0.02135?", "plane1");
    shell_refuses("bounce --box 0,0:2,1 -r 0.1 --pos 1,0.5 --speed 1 --aim 2,1", 2, "1.9,0.9,0?", "box1");
    shell_refuses("bounce --box 0,0:2,1 -r 0.1 --pos 1,0.5 --speed 1 --aim 2.05,0.5", 2, "1.9,0.5,0?",
                  "box1");
    shell_refuses("bounce --circle 5,0:1 -r 0.5 --pos 0,0 --speed 1 --aim 5,1", 2, "5,1.5,0?", "circle1");
    shell_refuses("bounce --plane 0,1 -r 0.1 --pos 2,0", 2, "--pos 2,0.1,0", "plane1");
    shell_refuses("bounce --plane 0,1 -g 10 --pos 2,1 --speed 1 --aim 3,0:flat", 2, "touches none",
                  "--pos 2,0,0");
    shell_refuses("bounce --plane 0,1 -g 10 --pos 0,0 --angle 30 --aim 3,0:flat", 2, "normal is 0,1,0", "");
    shell_refuses(TABLE "--aim 2,1:flat", 2, "--speed", "--angle");
    shell_refuses(TABLE "--aim 2,1:slow", 2, "'slow'", ":rest");
}
