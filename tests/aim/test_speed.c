// The speed for a given direction, and the heading of a launch.
#include "harness/table.h"

TestSuite(speed, .init = scratch_enter, .fini = scratch_leave);

#define DEGREE (M_PI / 180)

static double speed_of_throw(double angle, double reach, double rise) {
    return reach / cos(angle) * sqrt(10 / (2 * (reach * tan(angle) - rise)));
}

Test(speed, of_a_throw_at_any_angle_and_scale) {
    const double angles[] = {14.1, 30, 52, 89.9}, scales[] = {1e-6, 1, 1e6};
    for (size_t i = 0; i < COUNT_OF(angles); i++)
        for (size_t k = 0; k < COUNT_OF(scales); k++) {
            const double reach = 4 * scales[k], rise = scales[k];
            cr_assert_eq(table_read("bounce --pos 0,0 -g 10 --angle %g --aim %g,%g -t inf -c speed -p 17",
                                    angles[i], reach, rise),
                         1);
            NEAR(number_at(0, "speed") / speed_of_throw(angles[i] * DEGREE, reach, rise), 1, 1e-10);
        }
}

Test(speed, a_velocity_or_a_heading_gives_the_direction) {
    const char *const directions[] = {"--vel 30,50,40", "--angle 45 --heading 'atan(4/3)*180/pi'"};
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        cr_assert_eq(table_read("bounce --pos 0,0,0 -g 10 %s --aim 3,1,4 -p 17", directions[i]), 1);
        NEAR(number_at(0, "vy"), speed_of_throw(M_PI / 4, 5, 1) * M_SQRT1_2, 1e-11);
        NEAR(number_at(0, "vx") / number_at(0, "vz"), 0.75, 1e-14);
    }
}

// From a height of 5, the ball is at 3.2 after 0.6 s, and that long before and after each later top.
Test(speed, one_for_each_crossing_of_the_targets_height) {
    const double times[] = {0.6, 1.4, 2.6, 3.4, 4.6};
    cr_assert_eq(table_read("bounce --plane 0,1 --pos 0,5 -g 10 --angle 0 --aim 7,3.2 -n 2 -p 17"), 5);
    for (size_t i = 0; i < COUNT_OF(times); i++)
        NEAR(number_at(i, "vx"), 7 / times[i], 1e-11);
}

// Linear damping leaves the fall the same at every speed.
Test(speed, through_air) {
    const double share = (1 - exp(-0.5)) / 0.5;
    cr_assert_eq(table_read("bounce --pos 0,0 -g 10 --damping 0.5 --angle 0 --aim 6,%.17g -p 17",
                            -10 * (1 - share) / 0.5),
                 1);
    NEAR(number_at(0, "vx"), 6 / share, 1e-9);
    NEAR(number_at(0, "t"), 1, 1e-9);
}

Test(speed, a_golf_shot_is_found_again_from_where_it_lands) {
    const char *iron = "bounce man/examples/golf-ball.scene --plane 0,1:stop --angle 16.3 --spin 746 -p 17";
    table_read("%s --speed 55 --last", iron);
    cr_assert_eq(table_read("%s --aim %.17g,0.02135 -c speed", iron, number_at(0, "x")), 1);
    NEAR(number_at(0, "speed"), 55, 1e-9);
}

Test(speed, the_slowest_stands_for_a_range_that_all_hit) {
    cr_assert_eq(table_read("bounce --pos 0,0 --vel 3,4 --aim 6,8 -t 4 -c speed -p 17"), 1);
    NEAR(number_at(0, "speed"), 2.5, 1e-11);
    cr_assert_eq(table_read("bounce --pos 0,0 -g 10 --angle 90 --aim 0,5 -c speed -p 17"), 1);
    NEAR(number_at(0, "speed"), 10, 1e-11);
}

// The slowest just gets there, after a quarter of a pendulum's period: K(m) / sqrt(g), with m = 0.1.
Test(speed, a_ball_that_swings_to_and_fro_arrives_the_first_time) {
    cr_assert_eq(table_read("bounce --pos 0,-1 -g 10 --circle 0,0:1 --angle 0 --aim .6,-.8:flat -c speed,t"),
                 1);
    NEAR(number_at(0, "speed"), 2, 1e-10);
    NEAR(number_at(0, "t"), 1.612441348720219 / sqrt(10), 1e-5);
}

Test(speed, where_there_is_none_the_message_says_why) {
    shell_refuses("bounce --pos 0,0 -g 10 --angle 0 --aim 4,1", 3, "miss is 1,", "however fast");
    shell_refuses("bounce --pos 0,0 -g 10 --angle 45 --aim 4,4", 3, "infinite speed", "");
    shell_refuses("bounce --pos 0,0 -g 10 --angle 60 --aim 4,1,4", 3, "heading of 45", "");
    shell_refuses("bounce --pos 0,0 -g 10 --angle 45 --aim 20,0 -t 1", 3, "--vel 10,10,0 does at t = 2",
                  "--time");
}

Test(speed, a_scenes_speed_holds_until_a_velocity_cancels_it) {
    shell_prints("printf 'pos 0,0\\ngravity 10\\nspeed 10\\n' >throw.scene", "");
    const Outcome *outcome = shell("bounce throw.scene --angle 45 --aim 5,0 -c angle -p 6");
    cr_assert_str_eq(outcome->out, "angle\n15\n75\n");
    HOLDS(outcome->err, "--vel 1,0");
    shell_prints("bounce throw.scene --vel 1,0 --angle 45 --aim 2.5,0 -c speed -p 6", "speed\n5\n");
}

Test(speed, angle_and_heading_give_the_launch_again) {
    shell_prints("bounce --pos 0,0,0 -g 10 --speed 10 --aim 0,0,-5 -c angle,heading -p 6",
                 "angle,heading\n15,-90\n75,-90\n");
    const char *air = "bounce --pos 0,0,0 -g 10 --magnus 0.002 -p 17";
    cr_assert_eq(table_read("%s --speed 10 --spin 5,20,30 --aim 3,0,4 -c speed,angle,heading,wx,wy,wz | "
                            "%s --plane 0,1,0:stop --shots - --last",
                            air, air),
                 2);
    for (size_t i = 0; i < 2; i++) {
        NEAR(number_at(i, "x"), 3, 1e-9);
        NEAR(number_at(i, "z"), 4, 1e-9);
    }
}

Test(speed, a_heading_that_would_turn_the_spin_gets_a_warning) {
    shell_prints(
        "try() { bounce --pos 0,0,0 -g 10 --magnus 0.002 --speed 10 --aim \"$@\" 2>&1 | grep -c 'add wx,wy,wz'; }\n"
        "{ try 3,0,4 --spin 30 -c angle,heading; try 3,0,4 --spin 30 -c angle,heading,wx,wy,wz\n"
        "try 3,0,4 --spin 30 -c vx,vy,vz,heading; try 3,0,4 --spin 30:relative -c angle,heading\n"
        "try 3,0,4 --spin 0,30,0 -c angle,heading; try 5,0 --spin 30 -c angle,heading; } | xargs",
        "1 0 0 0 0 0\n");
}

Test(speed, the_usual_table_keeps_a_spin_that_the_heading_has_turned) {
    const char *throw = "bounce --pos 0,0,0 -g 10 --magnus 0.002 --spin 100 --angle 20 --heading 90 -p 17";
    cr_assert_eq(table_read("%s --aim 0,0,30 | %s --plane 0,1,0:stop --shots - --last", throw, throw), 1);
    NEAR(number_at(0, "x"), 0, 1e-9);
    NEAR(number_at(0, "z"), 30, 1e-8);
}
