#include "harness/check.h"
#include "picture/track.h"
#include "support/trial.h"

// It lands at t = 1, 2 and 2.5, at speeds of 10, 5 and 2.5, and is at rest at t = 3.
#define DROP "plane 0,1\npos 0,5\ngravity 10\nrestitution 0.5\ndt 100\n"

static Track track;

static void forget(void) {
    track_free(&track);
    track = (Track){.box = AABB_EMPTY};
}

TestSuite(plot, .fini = forget);

static void record(const char *scene, Plot plot) {
    Trial trial;
    forget();
    cr_assert(trial_open(&trial, scene), "%s", trial.problem.text);
    track.shot = trial.request.shot;
    cr_assert(plot_record((Tracks){&track, 1}, &(PlotReader){&plot, .tag.number = 1},
                          trial.request.framing.window, &trial.geometry, &trial.problem));
    trial_close(&trial);
}

static void record_line(const char *scene, Column x, Column y) {
    record(scene, (Plot){{x, y}, .rows = ROWS_ALL});
}

static void check_corners(const double (*corners)[2], size_t count) {
    cr_assert_eq(track.line.count, count);
    for (size_t i = 0; i < count; i++)
        NEAR_VECTOR(track.line.items[i].at, corners[i][0], corners[i][1], 0, 1e-12);
}

// Each point is on the graph, and the middle of each chord is near it on a page that the box fills.
static void check_graph(double (*truth)(double x), Aabb page) {
    const Vec3 sides = vec3_sub(page.max, page.min);
    size_t chords = 0;
    for (const Waypoint *to = track.line.items + 1; to < track.line.items + track.line.count; to++) {
        if (!aabb_contains(page, to->at) || !aabb_contains(page, to[-1].at))
            continue;
        const Vec3 middle = vec3_scale(vec3_add(to[-1].at, to->at), 0.5), way = vec3_sub(to->at, to[-1].at);
        const double stretch = hypot(1, way.y / sides.y / (way.x / sides.x));
        NEAR(to->at.y, truth(to->at.x), 1e-9);
        cr_assert_leq(fabs(middle.y - truth(middle.x)) / sides.y / stretch, PICTURE_ERROR);
        chords++;
    }
    cr_assert_geq(chords, 8);
}

static double dropped_height(double time) {
    return time < 1   ? 5 - 5 * time * time
           : time < 2 ? 5 * (time - 1) * (2 - time)
                      : 5 * (time - 2) * (2.5 - time);
}

static bool has_point(double x, double y) {
    for (size_t i = 0; i < track.line.count; i++)
        if (fabs(track.line.items[i].at.x - x) < 1e-6 && fabs(track.line.items[i].at.y - y) < 1e-12)
            return true;
    return false;
}

Test(plot, is_smooth_whatever_dt_is_and_has_each_bounce) {
    record_line(DROP "time 2.4", COLUMN_T, COLUMN_Y);
    check_graph(dropped_height, track.box);
    cr_assert(has_point(0, 5) && has_point(1, 0) && has_point(2, 0));
    cr_assert_eq(track.dots.count, 0);
}

Test(plot, jumps_where_an_event_changes_a_column) {
    record_line(DROP "time 2.25", COLUMN_T, COLUMN_VY);
    check_corners((const double[][2]){{0, 0}, {1, -10}, {1, 5}, {2, -5}, {2, 2.5}, {2.25, 0}}, 6);
    record_line(DROP "time 2.25", COLUMN_T, COLUMN_ENERGY);
    check_corners((const double[][2]){{0, 50}, {1, 50}, {1, 12.5}, {2, 12.5}, {2, 3.125}, {2.25, 3.125}}, 6);
    record_line(DROP "time 2.25", COLUMN_T, COLUMN_BOUNCES);
    check_corners((const double[][2]){{0, 0}, {1, 0}, {1, 1}, {2, 1}, {2, 2}, {2.25, 2}}, 6);
}

// Friction of 0.2 slows it at 2 until it rolls, at 5/7 of its speed.
Test(plot, has_a_corner_where_a_slide_becomes_a_roll) {
    record_line("plane 0,1\nradius 1\npos 0,1\nvel 7,0\ngravity 10\nfriction 0.2\ntime 3", COLUMN_T,
                COLUMN_VX);
    check_corners((const double[][2]){{0, 7}, {1, 5}, {3, 5}}, 3);
}

static double falling_speed(double time) {
    return 20 * tanh(time / 2);
}

static double slowed_distance(double time) {
    return log(1 + time);
}

Test(plot, follows_any_column_through_the_air) {
    record_line("pos 0,0\ngravity 10\ndrag 0.025", COLUMN_T, COLUMN_SPEED);
    check_graph(falling_speed, track.box);
    record_line("vel 0.6,0.8\ndrag 1", COLUMN_T, COLUMN_DISTANCE);
    check_graph(slowed_distance, track.box);
}

Test(plot, is_as_smooth_in_a_small_window) {
    record_line(DROP "time 2.4\nwindow 1.49,1.2494 1.51,1.2501", COLUMN_T, COLUMN_Y);
    check_graph(dropped_height, (Aabb){{1.49, 1.2494, 0}, {1.51, 1.2501, 0}});
}

Test(plot, ends_where_the_table_does) {
    record_line(DROP "time 8", COLUMN_T, COLUMN_Y);
    NEAR(track.box.max.x, 3, 1e-9);
    record(DROP "time 8", (Plot){{COLUMN_T, COLUMN_Y}, .rows = ROWS_SAMPLES});
    NEAR(track.box.max.x, 8, 0);
    record_line("plane 0,1\nvel 1,-1\ndrag 0.1\nbounces 5", COLUMN_X, COLUMN_Y);
    NEAR_VECTOR(track.box.max, 1, 1, 0, 1e-12);
}

Test(plot, has_dots_for_events_and_for_the_last_row) {
    record(DROP "time 2.25", (Plot){{COLUMN_T, COLUMN_VY}, .rows = ROWS_EVENTS});
    cr_assert(track.line.count == 0 && track.dots.count == 4);
    NEAR_VECTOR(track.dots.items[1].at, 1, 5, 0, 1e-12);
    NEAR_VECTOR(track.dots.items[2].at, 2, 2.5, 0, 1e-12);
    record(DROP "time 2.25", (Plot){{COLUMN_T, COLUMN_Y}, .rows = ROWS_LAST});
    cr_assert(track.line.count == 0 && track.dots.count == 1);
    NEAR_VECTOR(track.dots.items[0].at, 2.25, 0.3125, 0, 1e-12);
}

Test(plot, has_dots_for_a_column_that_only_bounces_have_and_for_apexes) {
    record_line(DROP "time 2.25", COLUMN_T, COLUMN_IMPACT);
    cr_assert(track.line.count == 0 && track.dots.count == 2);
    NEAR_VECTOR(track.dots.items[1].at, 2, 5, 0, 1e-12);
    record(DROP "time 1.9", (Plot){{COLUMN_T, COLUMN_Y}, ROWS_ALL, .apex = true});
    cr_assert(track.line.count > 0 && track.dots.count == 1);
    NEAR_VECTOR(track.dots.items[0].at, 1.5, 1.25, 0, 1e-12);
}

Test(plot, a_line_that_goes_nowhere_is_a_dot) {
    record_line(DROP "time 2", COLUMN_X, COLUMN_Z);
    cr_assert_eq(track.dots.count, 1);
}

Test(plot, a_zigzag_too_dense_to_see_keeps_its_length_and_height) {
    record_line("box -1,0 1,2\nvel 1,0\ntime 1e5", COLUMN_T, COLUMN_X);
    cr_assert(!track.cut_short && track.line.count < 16000);
    NEAR_VECTOR(track.box.min, 0, -1, 0, 1e-9);
    NEAR_VECTOR(track.box.max, 1e5, 1, 0, 1e-9);
}

// Its 5000 bounces are too many to tell apart, and none changes the speed.
Test(plot, a_dense_line_has_no_corners_where_it_is_straight) {
    record_line("box -1,0 1,2\nvel 1,0\ntime 1e4", COLUMN_T, COLUMN_SPEED);
    check_corners((const double[][2]){{0, 1}, {1e4, 1}}, 2);
}

Test(plot, ends_a_run_that_would_not) {
    record_line("circle 0,0 1\npos 1,0\nvel 0,1\ntime inf", COLUMN_X, COLUMN_Y);
    cr_assert(track.cut_short && track.line.count <= 16000);
    record("box -1,0 1,2\nvel 1,0\ntime inf", (Plot){{COLUMN_T, COLUMN_X}, .rows = ROWS_EVENTS});
    cr_assert(track.cut_short && track.dots.count == PLOT_DOTS_MAX);
}

// Between two discs of radius R and gap L, a deviation grows by exp(acosh(1 + L/R)) in each flight.
Test(plot, draws_an_estimate) {
    record_line("circle -2,0 1\ncircle 2,0 1\npos 0,0\nvel 1,0\ntime 400", COLUMN_T, COLUMN_LYAPUNOV);
    cr_assert_gt(track.line.count, 2);
    NEAR_VECTOR(track.line.items[track.line.count - 1].at, 400, acosh(3) / 2, 0, 0.01);
}
