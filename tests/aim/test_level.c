// Launches along the surface that the ball starts on.
#include "harness/table.h"

#include <stdlib.h>
#include <string.h>

TestSuite(level, .init = scratch_enter, .fini = scratch_leave);

#define LENGTH 2.5
#define WIDTH 1.25
#define SPEED 3.0
#define VECTOR "%.17g,%.17g,%.17g"
#define XYZ(v) (v).x, (v).y, (v).z

static const Vec3 start = {0.6, 0.4, 0}, target = {2.1, 0.95, 0};

// A table's axes in the world.
typedef struct {
    Vec3 along, across, up;
} Frame;

static const Frame frames[] = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
    {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},
    {{2 / 3.0, 2 / 3.0, -1 / 3.0}, {-1 / 3.0, 2 / 3.0, 2 / 3.0}, {2 / 3.0, -1 / 3.0, 2 / 3.0}},
};

static Vec3 in_world(const Frame *frame, Vec3 v) {
    return vec3_madd(vec3_madd(vec3_scale(frame->along, v.x), frame->across, v.y), frame->up, v.z);
}

static Vec3 launch_at(size_t row, const Frame *frame) {
    const Vec3 v = {number_at(row, "vx"), number_at(row, "vy"), number_at(row, "vz")};
    return (Vec3){vec3_dot(v, frame->along), vec3_dot(v, frame->across), vec3_dot(v, frame->up)};
}

// A puck on a dead cloth, between cushions without friction. It cannot jump as far as the target.
static size_t aim_on_table(const Frame *frame, Vec3 gravity, double friction, int bounces) {
    return table_read("bounce --plane " VECTOR ":restitution=0:friction=%g --plane " VECTOR " --plane " VECTOR
                      " --plane " VECTOR ",%g --plane " VECTOR ",%g -g " VECTOR " --pos " VECTOR
                      " --aim " VECTOR " --speed %g -n %d -p 17",
                      XYZ(frame->up), friction, XYZ(frame->along), XYZ(frame->across), XYZ(frame->along),
                      LENGTH, XYZ(frame->across), WIDTH, XYZ(in_world(frame, gravity)),
                      XYZ(in_world(frame, start)), XYZ(in_world(frame, target)), SPEED, bounces);
}

static double image(double x, double size, int k) {
    return k * size + (k % 2 ? size - x : x);
}

static bool has_launch(size_t rows, const Frame *frame, Vec3 velocity, double time) {
    for (size_t i = 0; i < rows; i++)
        if (vec3_distance(launch_at(i, frame), velocity) < 1e-9 && fabs(number_at(i, "t") - time) < 1e-9)
            return true;
    return false;
}

// Friction slows the puck evenly on its way to each mirror image. Every image has a family of jump shots too.
static void check_banks(const Frame *frame, int bounces) {
    const double slowing = 0.03 * 10;
    const size_t rows = aim_on_table(frame, (Vec3){0, 0, -10}, 0.03, bounces);
    size_t count = 0;
    for (int i = -bounces; i <= bounces; i++)
        for (int j = abs(i) - bounces; j <= bounces - abs(i); j++, count++) {
            const Vec3 way =
                vec3_sub((Vec3){image(target.x, LENGTH, i), image(target.y, WIDTH, j), 0}, start);
            const double time = (SPEED - sqrt(SPEED * SPEED - 2 * slowing * vec3_length(way))) / slowing;
            cr_assert(has_launch(rows, frame, vec3_scale(vec3_unit(way), SPEED), time), "image %d,%d", i, j);
        }
    cr_assert_eq(rows, count);
}

Test(level, every_bank_shot_and_no_jump_shot_whichever_way_is_up) {
    for (int bounces = 0; bounces <= 3; bounces++)
        for (size_t i = 0; i < COUNT_OF(frames); i++)
            check_banks(&frames[i], bounces);
}

// The slope runs along the table. A side cushion only mirrors the parabola, whose time solves
// |way - g t^2 / 2| = speed t.
Test(level, curved_bank_shots_on_a_tilted_table) {
    const double pull = 0.4;
    const Frame *frame = &frames[2];
    const size_t rows = aim_on_table(frame, (Vec3){pull, 0, -10}, 0, 3);
    for (int j = -3; j <= 3; j++) {
        const Vec3 way = vec3_sub((Vec3){target.x, image(target.y, WIDTH, j), 0}, start);
        const double b = SPEED * SPEED + pull * way.x;
        const double time = sqrt(2 * (b - sqrt(b * b - pull * pull * vec3_dot(way, way)))) / pull;
        cr_assert(has_launch(rows, frame, (Vec3){way.x / time - pull * time / 2, way.y / time, 0}, time),
                  "%d", j);
    }
    // A lob may roll down the slope, and meet the ends in an order that no level shot does.
    for (size_t i = 0; i < rows; i++)
        if (!strstr(text_at(i, "path"), "plane2") && !strstr(text_at(i, "path"), "plane4"))
            cr_assert_lt(fabs(launch_at(i, frame).z), 1e-12);
}

// Jump shots that land and slide join the two curves into one family.
Test(level, both_putts_across_a_slope) {
    cr_assert_eq(
        table_read("bounce --plane 0,0,1 -e 0 --pos 0,0,0 -g 0,-1,-10 --speed 2 --aim 3.2,0,0 -n 1 -p 17"),
        2);
    NEAR(number_at(0, "vy"), 2 * sin(asin(0.8) / 2), 1e-10);
    NEAR(number_at(1, "vy"), 2 * cos(asin(0.8) / 2), 1e-10);
}

Test(level, a_jump_shot_stays_where_no_level_one_gets_there) {
    cr_assert_geq(table_read("bounce --plane 0,0,1:name=cloth -e 0 --rod 1,-9,0:1,9,0:0.05:stop --pos 0,0,0 "
                             "-g 0,0,-10 --speed 5 --aim 4,0,0 -n 1"),
                  1);
    cr_assert_str_eq(text_at(0, "path"), "cloth");
    cr_assert_gt(number_at(0, "vz"), 0.1);
}

Test(level, throws_that_land_on_the_target_stay) {
    cr_assert_eq(table_read("bounce --plane 0,1 -e 0 --pos 0,0 -g 10 --speed 10 --aim 5,0 -n 1"), 3);
    for (size_t i = 0; i < 3; i++)
        NEAR(number_at(i, "angle"), ((double[]){0, 15, 75})[i], 1e-9);
}

Test(level, the_floor_may_be_one_face_of_a_box) {
    const size_t rows = table_read(
        "bounce --box 0,0,0:2.5,1.25,1 -e 0 --pos 0.6,0.4,0 -g 0,0,-10 --speed 3 --aim 2.1,0.95,0 -n 1");
    cr_assert_eq(rows, 1);
    cr_assert_str_eq(text_at(0, "vz"), "0");
}

// Each of its attempts takes hundreds of fits, so the grids are as coarse as they can be.
Test(level, a_putt_on_a_tilted_green_is_found_within_the_budget) {
    const char *green =
        "--plane 0,1,0 -r 0.02 -g 0.1,-9.81,0.25 --friction 0.4 --rolling 0.06 -e 0 --pos 0,0.02,0";
    cr_assert_eq(table_read("bounce %s --speed 3 --aim 3,0.02,0.5 -n 1 -p 17", green), 1);
    cr_assert_str_eq(text_at(0, "vy"), "0");
    table_read("bounce %s --vel %.17g,0,%.17g -t %.17g --last -p 17", green, number_at(0, "vx"),
               number_at(0, "vz"), number_at(0, "t"));
    NEAR(number_at(0, "x"), 3, 1e-9);
    NEAR(number_at(0, "z"), 0.5, 1e-9);
}
