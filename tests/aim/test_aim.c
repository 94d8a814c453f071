#include "harness/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(aim, .init = scratch_enter, .fini = scratch_leave);

#define DEGREES (180 / M_PI)
#define THROW "bounce --pos 0,0 -g 10 --speed 10 -p 17 "

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void check_times(size_t rows, double *want, size_t count) {
    qsort(want, count, sizeof *want, by_value);
    cr_assert_eq(rows, count, "%zu rows, not %zu", rows, count);
    for (size_t i = 0; i < count; i++)
        NEAR(number_at(i, "t"), want[i], 1e-10);
}

static double image(double x, double size, int k) {
    return k * size + (k % 2 ? size - x : x);
}

// The box runs from the origin, and is flat if its z is 0.
static void check_box(Vec3 box, Vec3 from, Vec3 to, int bounces, size_t paths) {
    double want[400];
    size_t count = 0;
    const int deep = box.z > 0 ? bounces : 0;
    for (int i = -bounces; i <= bounces; i++)
        for (int j = -bounces; j <= bounces; j++)
            for (int k = -deep; k <= deep; k++)
                if (abs(i) + abs(j) + abs(k) <= bounces)
                    want[count++] = vec3_distance(
                        from, (Vec3){image(to.x, box.x, i), image(to.y, box.y, j), image(to.z, box.z, k)});
    char corners[64];
    snprintf(corners, sizeof corners, deep ? "0,0,0:%g,%g,%g" : "0,0:%g,%g", box.x, box.y, box.z);
    cr_assert_eq(count, paths);
    check_times(
        table_read(
            "bounce --box %s --pos %.17g,%.17g,%.17g --aim %.17g,%.17g,%.17g --speed 1 -n %d -t 1e6 -p 17",
            corners, from.x, from.y, from.z, to.x, to.y, to.z, bounces),
        want, count);
}

Test(aim, every_mirror_image_in_a_box) {
    check_box((Vec3){2, 1, 0}, (Vec3){0.53, 0.31, 0}, (Vec3){1.71, 0.83, 0}, 3, 25);
    check_box((Vec3){4, 3, 5}, (Vec3){1, 1.2, 0.7}, (Vec3){3.1, 2.05, 4.2}, 3, 63);
}

Test(aim, however_narrow_their_windows) {
    check_box((Vec3){5000, 1, 0}, (Vec3){3, 0.31, 0}, (Vec3){4000, 0.999999, 0}, 3, 25);
    check_box((Vec3){900, 1, 1}, (Vec3){1, 0.2, 0.7}, (Vec3){800, 0.45, 0.1}, 2, 25);
}

Test(aim, a_launch_that_comes_back_is_another_path_and_a_corner_is_one_bounce) {
    cr_assert_eq(table_read("bounce --plane 1,0 --plane 0,1 --pos 4,3 --aim 2,1.5 --speed 1 -n 1"), 4);
    cr_assert_str_eq(text_at(3, "path"), "plane1+plane2");
    NEAR(number_at(0, "t"), 2.5, 1e-12);
    NEAR(number_at(3, "t"), 7.5, 1e-12);
    NEAR(number_at(3, "vx"), number_at(0, "vx"), 1e-12);
}

// The image lies at a depth of h / E.
Test(aim, off_a_dead_floor_in_three_dimensions) {
    shell_prints(
        "bounce --plane 0,1,0:name=floor -e 0.5 --pos 0,1,0 --speed 7 --aim 2,1,6 -n 1 -p 6 -c vx,vy,vz,t,path",
        "vx,vy,vz,t,path\n2.21359,0,6.64078,0.903508,\n2,-3,6,1,floor\n");
}

Test(aim, both_arcs_however_close_to_the_longest_range) {
    const double shortfalls[] = {0.2, 1e-3, 1e-6, 1e-9, 1e-12};
    for (size_t i = 0; i < 2 * COUNT_OF(shortfalls); i++) {
        const double share = 1 - shortfalls[i / 2], low = asin(share) / 2;
        const Vec3 to = vec3_scale(i % 2 ? (Vec3){6, 0, 8} : (Vec3){10, 0, 0}, share);
        cr_assert_eq(table_read(THROW "--aim %.17g,0,%.17g", to.x, to.z), 2);
        // Rounding moves a near-double root by its own size over the gap between the two.
        const double error = 1e-14 / sqrt(1 - share);
        NEAR(number_at(0, "vy") / 10, sin(low), error);
        NEAR(number_at(1, "vy") / 10, cos(low), error);
    }
    cr_assert_eq(table_read(THROW "--aim 10,0"), 1);
    NEAR(number_at(0, "angle"), 45, 1e-9);
}

Test(aim, a_steep_lob_passes_the_height_twice) {
    cr_assert_eq(table_read("bounce --pos 0,0 -g 10 --speed 20 --aim 3e-6,15,4e-6"), 2);
    NEAR(number_at(0, "t"), 1, 1e-10);
    NEAR(number_at(1, "t"), 3, 1e-10);
}

Test(aim, a_target_on_the_floor_is_reached_before_the_bounce) {
    for (int stop = 0; stop < 2; stop++) {
        cr_assert_eq(table_read(THROW "--plane 0,1%s --pos 0,5 --aim 10,0", stop ? ":stop" : ""), 2);
        NEAR(number_at(0, "angle"), 0, 1e-12);
        NEAR(number_at(1, "angle"), atan(2) * DEGREES, 1e-12);
        cr_assert_str_eq(text_at(1, "path"), "");
    }
}

// At 0.6 upwards the ball meets the ceiling at t = 1 / 0.85, and comes back at 1.1.
Test(aim, off_a_ceiling_that_comes_down) {
    check_times(
        table_read(
            "bounce --plane '0,-1:at=0,1:move=0,-t/4' --pos 0,0 --aim 16/11,0 --speed 1 -n 1 -t 3 -p 17"),
        (double[]){16.0 / 11, 2 / 1.1}, 2);
}

// The ball breaks the brick at x = 0.9, and comes back from x = -0.9.
Test(aim, at_the_place_of_a_brick) {
    cr_assert_geq(
        table_read(
            "bounce --wall 1,-1:1,1:breaks --plane 1,0:at=-1,0 -r 0.1 --pos 0,0 --aim 1,0 --speed 1 -n 2 -p 17"),
        1);
    NEAR(number_at(0, "t"), 0.9 + 1.8 + 1.9, 1e-10);
}

// By symmetry: at the ends of the axis, and where the mirror is as far from both.
Test(aim, off_the_inside_of_a_circle_and_of_a_sphere) {
    const double side = 2 * sqrt(1.25);
    check_times(table_read("bounce --circle 0,0:1 --pos 0.5,0 --aim -0.5,0 --speed 1 -n 1"),
                (double[]){1, 2, 2, side, side}, 5);
    check_times(table_read("bounce --sphere 0,0,0:1 --pos 0.5,0 --aim -0.5,0 --speed 1 -n 1"),
                (double[]){1, 2, 2, side}, 4);
}

Test(aim, off_the_outside_of_a_sphere_and_of_a_rod) {
    check_times(table_read("bounce --sphere 0,0,0:0.9 -r 0.1 --pos -3,5 --aim 3,5 --speed 1 -n 1 -t 20"),
                (double[]){6, 10}, 2);
    check_times(table_read("bounce --rod 0,0,-9:0,0,30:1 --pos -3,5 --aim 3,5,24 --speed 2 -n 1 -t 20"),
                (double[]){hypot(6, 24) / 2, 13}, 2);
}

Test(aim, a_family_is_one_row) {
    check_times(table_read("bounce --circle 0,0:1 --pos 0,0 --aim 0,0 --speed 1 -n 2"), (double[]){2, 4}, 2);
    // Many throws land short and slide through, and the level one is the soonest.
    check_times(table_read("bounce --plane 0,1 -e 0 -g 10 --speed 5 --aim 8,0 -n 1 -p 17"), (double[]){1.6},
                1);
    // This family borders the direct shot.
    cr_assert_eq(table_read("bounce --plane 1,0 --pos 3,2 -e 0 --aim 0,1 --speed 1 -n 1"), 2);
    cr_assert(number_at(1, "vy") > -1 / sqrt(10) && number_at(1, "vy") < -0.1);
}

// Each pair of paths off the axis in the circle is a ring of them in the sphere.
Test(aim, families_that_lie_close_are_kept_apart) {
    double want[32];
    size_t count = 0;
    for (size_t rows = table_read("bounce --circle 0,0:1 --pos 0.9,0 --aim -0.8,0 --speed 1 -n 3 -p 17");
         rows-- > 0;)
        if (number_at(rows, "vy") > -1e-9)
            want[count++] = number_at(rows, "t");
    check_times(table_read("bounce --sphere 0,0:1 --pos 0.9,0 --aim -0.8,0 --speed 1 -n 3"), want, count);
}

// There is the slide. Hops go 1 + E + ... times the range, without the 1 if thrown into the floor, and each
// such sum that is enough has a low and a high throw.
Test(aim, hops_along_a_floor_in_three_dimensions) {
    double want[16] = {hypot(0.7, 0.1) / 3};
    size_t count = 1;
    const double sums[] = {1, 1.6, 1.96, 0.6, 0.96};
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        const double low = asin(9.81 * hypot(0.7, 0.1) / 9 / sums[i]) / 2;
        for (int high = 0; high < 2 && !isnan(low); high++)
            want[count++] = hypot(0.7, 0.1) / 3 / (high ? sin(low) : cos(low));
    }
    check_times(table_read("bounce --plane 0,1 --pos 0,0 -g 9.81 -e 0.6 --speed 3 --aim 0.7,0,0.1 -n 2"),
                want, count);
}

Test(aim, along_the_cloth_of_a_table) {
    const size_t rows = table_read(
        "bounce --plane 0,0,1 -g 0,0,-9.8 --box 0,0:2,1 --pos 0.5,0.3 --aim 1.7,0.8 --speed 1 -n 1");
    check_times(rows, (double[]){1.3, hypot(1.2, 0.9), hypot(1.2, 1.1), hypot(1.8, 0.5), hypot(2.2, 0.5)}, 5);
    for (size_t i = 0; i < rows; i++)
        cr_assert_str_eq(text_at(i, "vz"), "0");
}

// Each row as it is printed. Returns how many there were.
static size_t check_replays(const char *scene, const char *aim, Vec3 target, double size) {
    const size_t rows = table_read(
        "bounce %s %s --aim %g,%g,%g | tail -n +2 | { echo x,y,z; while IFS=, read -r _ vx vy vz _ t _; do "
        "bounce %s --vel $vx,$vy,$vz -t $t --last --no-header -p 17 -c x,y,z; done; }",
        scene, aim, target.x, target.y, target.z, scene);
    for (size_t i = 0; i < rows; i++)
        cr_assert_lt(vec3_distance((Vec3){number_at(i, "x"), number_at(i, "y"), number_at(i, "z")}, target),
                     1e-9 * size);
    return rows;
}

Test(aim, rows_arrive_through_air_and_spin_and_off_a_mesh) {
    cr_assert_geq(
        check_replays(
            "--plane 0,1 -r 0.05 -g 9.81 -e 0.7 --friction 0.4 --drag 0.02 --wind 0,0,2 --magnus 0.002 --spin 0,30,-20",
            "--speed 12 -n 1", (Vec3){9, 0.5, 1}, 9),
        4);
    cr_assert_geq(check_replays("man/examples/funnel.scene", "--speed 2 -n 1", (Vec3){0, -0.5, 0}, 2.5), 2);
}

Test(aim, a_delicate_row_gets_the_digits_that_it_needs) {
    const char *pegs = "--circle 3,0:0.05 --circle 0,3:0.05 --circle -2,-2:0.05 --pos 0.2,0.1";
    cr_assert_geq(check_replays(pegs, "--speed 2 -n 3", (Vec3){1, 1, 0}, 3), 15);
    const size_t rows = table_read("bounce %s --speed 2 -n 3 --aim 1,1", pegs);
    cr_assert_leq(strlen(text_at(0, "t")), 14);
    cr_assert_gt(strlen(text_at(rows - 1, "t")), 14);
}

Test(aim, the_table_is_a_shots_file_in_any_format) {
    shell_prints("for format in csv tsv; do " THROW "--aim 8,0 --format $format | " THROW
                 "--plane 0,1:stop --shots - --last -p 12 -c shot,x; done | xargs",
                 "shot,x 1,8 2,8 shot,x 1,8 2,8\n");
    shell_prints(
        "bounce --plane '0,1:name=\"a b\"' --aim 0,3 --speed 1 -n 1 --format jsonl -c y,speed,t,path",
        "{\"y\":1,\"speed\":1,\"t\":2,\"path\":null}\n{\"y\":1,\"speed\":1,\"t\":4,\"path\":\"a b\"}\n");
    shell_prints("printf 'Path\\nof a ball\\nvx,vy\\n1,0\\n' | bounce --shots - --last -c x", "x\n10\n");
}

Test(aim, time_and_bounces_limit_it) {
    cr_assert_eq(table_read(THROW "--aim 8,0 -t 1"), 1);
    cr_assert_eq(table_read("bounce --plane 0,1 --aim 0,3 --speed 1 -n 0"), 1);
    cr_assert_eq(table_read("bounce --aim 300,401 --speed 1 -t inf"), 1);
    NEAR(number_at(0, "t"), 500, 1e-12);
    shell_refuses("bounce --plane 0,1 --aim 30,1 --speed 1 -n 1", 3, "nearest miss is 20,", "--time 10");
}

// The reach of a throw is the parabola y = 5 - x^2 / 20, whose normal at 10,0 is at 45 degrees.
Test(aim, the_nearest_miss_is_told) {
    shell_refuses(THROW "--aim 11,1", 3, "nearest miss is 1.41,", "--vel 7.071");
    shell_refuses(THROW "--aim 6.6,1,8.8 --format svg", 3, "nearest miss is 1.41,", "no shot");
    shell_refuses("bounce --plane 0,1 --speed 1 --aim 0,-2 -n 2", 3, "nearest miss is 2,", "");
    shell_refuses("bounce --speed 1 --aim 0,1", 3, "never comes", "");
}

Test(aim, wrong_calls) {
    const char *const calls[][3] = {
        {"--aim 1,1", "--speed", ""},
        {"--aim 1,1 --vel 0,0", "--speed", ""},
        {"--aim 1,1 --speed 0", "--speed", ""},
        {"--aim 1 --speed 1", "--aim", ""},
        {"--aim 3,0.05 --speed 1 -r 0.1 --plane 0,1:name=floor", "0.05 deep", "floor"},
        {"--aim 3,0 --speed 1 --rod 3,-1,0:3,1,0:0.5", "--aim", "rod1"},
        {"--aim 1,1 --speed 1 --sweep x:0:1:2", "--aim", "--sweep"},
        {"--aim 1,1 --speed 1 --stepped", "--aim", "--stepped"},
        {"--aim 1,1 --speed 1 --print-scene", "--aim", "--print-scene"},
        {"--aim 1,1 --speed 1 -c t,event", "event", "--aim"},
        {"-c t,miss", "miss", "--aim"},
        {"-n 0", "--bounces", "from 1"},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        char command[256];
        snprintf(command, sizeof command, "bounce %s", calls[i][0]);
        shell_refuses(command, 2, calls[i][1], calls[i][2]);
    }
}

Test(aim, a_search_without_end_is_cut_short_and_says_so) {
    const Outcome *outcome =
        shell("bounce --circle 0,0:1 --pos 0.3,0 --aim 0,0.5 --speed 1 -n 1e9 -t inf -c bounces | sed -n 2p");
    cr_assert_str_eq(outcome->out, "0\n");
    HOLDS(outcome->err, "cut short");
}
