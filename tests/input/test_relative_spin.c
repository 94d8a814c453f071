// --spin W:relative.
#include "harness/table.h"

TestSuite(relative_spin, .init = scratch_enter, .fini = scratch_leave);

#define START " -t 0 --last -p 17 -c vx,vy,vz,wx,wy,wz"
#define CLOTH "bounce --plane 0,0,1 --friction 0.2 -g 0,0,-10 -r 0.03 --pos 0,0,0.03 -p 17 "

static Vec3 spin_at(size_t row) {
    return (Vec3){number_at(row, "wx"), number_at(row, "wy"), number_at(row, "wz")};
}

Test(relative_spin, turns_with_the_launch) {
    const struct {
        const char *options;
        Vec3 spin;
    } cases[] = {
        {"--vel 5,9", {1, 2, 3}},
        {"--vel -5,9", {-1, 2, -3}},
        {"--speed 1 --angle 120", {-1, 2, -3}},
        {"--vel 0,1,5", {-3, 2, 1}},
        {"--vel 5,1 --heading 90", {-3, 2, 1}},
        {"--vel 0,5,1 -g 0,0,-10", {-2, 1, 3}},
        {"--vel 0,5,1 -g 0,0,10", {-2, 1, 3}},
        {"--vel 3,4 -g 0,0,-10", {-1, 2, 3}},
        {"--vel 0,0,5 -g 10,0", {-3, 2, 1}},
        {"--vel 0,-5", {1, 2, 3}},
        {"--vel -3,7 -g 0.3,-0.7", {1, 2, 3}},
        {"", {1, 2, 3}},
        {"--vel -5,0 --spin 4", {0, 0, 4}},
        {"--vel -5,0 --sweep wz:list:7", {-1, 2, -7}},
        {"--vel 0,5 -g 0,0,-10 --sweep gravity:list:0", {-2, 1, 3}},
        {"--vel a,0 --sweep a:list:-1", {-1, 2, -3}},
        {"-r 1 --ball 0,0:vel=-1,0:spin=9", {-1, 2, -3}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        table_read("bounce --spin 1,2,3:relative %s" START, cases[i].options);
        cr_assert_lt(vec3_distance(spin_at(0), cases[i].spin), 1e-14, "%s", cases[i].options);
    }
}

Test(relative_spin, follows_each_random_shot) {
    cr_assert_eq(
        table_read(
            "bounce -g 0,0,-10 --speed 2 --spin 0,-8,5:relative --vary angle:uniform:0:360 --count 20" START),
        20);
    for (size_t i = 0; i < 20; i++)
        NEAR_VECTOR(spin_at(i), 4 * number_at(i, "vy"), -4 * number_at(i, "vx"), 5, 1e-14);
}

Test(relative_spin, each_ball_may_have_one) {
    table_read(
        "bounce -r 1 --ball 0,0:spin=2:relative --ball 5,0:vel=0,0,1:spin=3:relative --vel -1,0" START);
    NEAR_VECTOR(spin_at(0), 0, 0, -2, 0);
    NEAR_VECTOR(spin_at(1), -3, 0, 0, 0);
    table_read("bounce -r 1 --ball 0,0:spin=2:relative --vel -1,0 --spin 4" START);
    NEAR_VECTOR(spin_at(0), 0, 0, 4, 0);
}

Test(relative_spin, only_a_whole_velocity_and_spin_are_taken_as_they_are) {
    table_read("printf 'vx,vy,vz,wx,wy,wz\\n-1,0,0,4,5,6\\n-1,0,0,,,6\\n-1,,,4,5,6\\n' | "
               "bounce --spin 1,2,3:relative --shots -" START);
    NEAR_VECTOR(spin_at(0), 4, 5, 6, 0);
    NEAR_VECTOR(spin_at(1), -1, 2, -6, 0);
    NEAR_VECTOR(spin_at(2), -4, 5, -6, 0);
}

Test(relative_spin, a_printed_scene_keeps_it) {
    shell_prints("for more in '' '--ball 1,1,0.03' '--set a=1 --mass a'; do\n"
                 "  run=\"" CLOTH "--spin 1,-40,3:relative --speed 2 --angle 33 --heading 7 $more\"\n"
                 "  $run --print-scene >s.scene && grep -c relative s.scene\n"
                 "  $run >a && bounce s.scene -p 17 | cmp - a\n"
                 "done; bounce --spin 0:relative --print-scene | grep spin",
                 "1\n1\n1\nspin 0,0,0 relative\n");
}

// Draw does not bend the path. The ball skids at 2 m/s^2 for longer than it takes to get there.
Test(relative_spin, an_aimed_draw_shot_goes_straight) {
    table_read(CLOTH "--speed 3 --spin 0,-100,0:relative --aim 0.6,0.8:flat -c vx,vy,wx,wy,wz,t");
    NEAR(number_at(0, "vx"), 1.8, 1e-9);
    NEAR_VECTOR(spin_at(0), 80, -60, 0, 1e-9);
    NEAR(number_at(0, "t"), (3 - sqrt(5)) / 2, 1e-9);
}

Test(relative_spin, the_rows_of_an_aim_read_back) {
    const char *columns[] = {"vx,vy,vz", "vx,vy,vz,wx,wy,wz", "speed,angle,heading,wx,wy,wz"};
    const char *run = "bounce -g 10 --pos 0,1 --magnus 0.002 --spin 10,30,100:relative -p 17";
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        table_read("%s --speed 15 --aim -6,0,5 -c t", run);
        const double time = number_at(0, "t");
        table_read("%s --speed 15 --aim -6,0,5 -c %s | %s --shots - -t %.17g --last", run, columns[i], run,
                   time);
        NEAR(number_at(0, "x"), -6, 1e-8);
        NEAR(number_at(0, "z"), 5, 1e-8);
    }
}

Test(relative_spin, an_aim_to_the_left_in_2d_is_the_mirror_image) {
    const char *run = "bounce -g 10 --speed 15 --magnus 0.002 -p 17";
    table_read("%s --spin -100 --aim 10,0", run);
    const double angle = number_at(0, "angle");
    table_read("%s --spin -100:relative --aim -10,0", run);
    NEAR(number_at(0, "angle"), 180 - angle, 1e-9);
}

Test(relative_spin, bad_input) {
    shell_refuses("bounce --spin 5:relativ", 2, "'relativ'", ":relative");
    shell_refuses("bounce --spin :relative", 2, "--spin", "missing");
    shell_refuses("bounce --set relative=1", 2, "'relative'", "attribute");
    shell_refuses("bounce --spin 5:relative --stepped", 2, "--stepped", "spin");
}
