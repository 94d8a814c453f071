#include "harness/check.h"
#include "picture/track.h"
#include "support/trial.h"

static Track track;

static void forget(void) {
    track_free(&track);
    track = (Track){0};
}

TestSuite(track, .fini = forget);

static void record(const char *scene) {
    Trial trial;
    bool touched[8];
    forget();
    cr_assert(trial_open(&trial, scene), "%s", trial.problem.text);
    track.shot = trial.request.shot;
    cr_assert(tracks_record((Tracks){&track, 1}, &trial.geometry, trial.request.framing.window, touched,
                            &trial.problem));
    trial_close(&trial);
}

// A ball that goes evenly along each chord is never far from the true one.
static void check_follows(Vec3 (*truth)(double time)) {
    for (const Waypoint *to = track.line.items + 1; to < track.line.items + track.line.count; to++)
        for (int part = 0; part <= 4; part++) {
            const Vec3 drawn = vec3_madd(to[-1].at, vec3_sub(to->at, to[-1].at), part / 4.0);
            cr_assert_leq(vec3_distance(drawn, truth(to[-1].time + (to->time - to[-1].time) * part / 4)),
                          PICTURE_ERROR * aabb_extent(track.box));
        }
}

static Vec3 hopping(double time) {
    const double phase = fmod(time + 1, 2) - 1;
    return (Vec3){time, 5 - 5 * phase * phase, 0};
}

Test(track, is_smooth_whatever_dt_is_with_its_corners_on_the_bounces) {
    record("plane 0,1\npos 0,5\nvel 1,0\ngravity 10\ndt 100\ntime 6");
    check_follows(hopping);
    cr_assert_eq(track.dots.count, 3);
    size_t on_floor = 0;
    for (size_t i = 0; i < track.line.count; i++)
        if (track.line.items[i].at.y == 0)
            NEAR(track.line.items[i].at.x, 1 + 2 * (double)on_floor++, 1e-12);
    cr_assert_eq(on_floor, 3);
    cr_assert_eq(track.duration, 6);
}

static Vec3 circling(double time) {
    return (Vec3){cos(time), sin(time), 0};
}

static Vec3 penetrating(double time) {
    return (Vec3){0, -40 * log(cosh(time / 2)), 0};
}

Test(track, follows_fitted_arcs_in_true_time) {
    record("circle 0,0 1\npos 1,0\nvel 0,1");
    check_follows(circling);
    record("pos 0,0\ngravity 10\ndrag 0.025");
    check_follows(penetrating);
}

Test(track, ends_where_the_table_does) {
    record("plane 1,0 at=2,0 sensor stop\nvel 1,0");
    NEAR(track.duration, 2, 1e-15);
    record("plane 0,1\nvel 1,-1\ndrag 0.1\nbounces 5");
    cr_assert(track.escapes);
    NEAR(track.box.max.x, 1, 1e-12);
    NEAR(track.duration, (exp(0.1 * sqrt(2)) - 1) / (0.1 * sqrt(2)), 1e-10);
}

Test(track, joins_the_frames_of_a_game) {
    record("pos 0,0\nvel 1,0\ngravity 10\nstepped\ndt 1e-5\ntime 2");
    cr_assert(!track.cut_short && track.line.count > 20 && track.line.count < 400);
    NEAR(track.box.min.y, -10 * 2 * (2 + 1e-5) / 2, 1e-9);
}

// Each hop takes dozens of chords, so these are too many for the fine line.
Test(track, is_thinned_to_reach_the_end_and_strays_no_more_than_it_says) {
    record("plane 0,1\npos 0,5\nvel 0,0\ngravity 10\ntime 600");
    cr_assert(!track.cut_short && track.duration == 600 && track.line.count <= TRACK_POINTS_MAX);
    cr_assert(track.stray > 0 && track.stray < 5.0 / 50);
    NEAR(track.line.items[track.line.count - 1].at.y, 5, 1e-9);
    for (const Waypoint *to = track.line.items + 1; to < track.line.items + track.line.count; to++)
        cr_assert_leq(fabs((to[-1].at.y + to->at.y) / 2 - hopping((to[-1].time + to->time) / 2).y),
                      track.stray);
}

// The walls are met at t = 1, 3, 5 and so on.
Test(track, goes_on_past_the_bounces_that_it_marks) {
    record("box -1,0 1,2\nvel 1,0\ntime 6000.5");
    cr_assert(!track.cut_short && track.has_unmarked_bounces && track.dots.count == TRACK_BOUNCES_MAX);
    cr_assert_eq(track.line.count, 3002);
    NEAR(track.line.items[3001].at.x, 0.5, 1e-9);
}

// These hops are too small to see, so the line never fills.
Test(track, ends_an_endless_run_that_takes_no_points) {
    record("plane 0,1\nwall 0,1 1,1\npos 0,1e-5\ngravity 10\ntime inf");
    cr_assert(track.cut_short && track.dots.count == TRACK_BOUNCES_MAX);
}

Test(track, ends_a_run_that_would_not) {
    record("box -1,0 1,2\nvel 1,0\ntime inf");
    cr_assert(track.cut_short && track.dots.count == TRACK_BOUNCES_MAX);
    record("circle 0,0 1\npos 1,0\nvel 0,1\ntime 1e5");
    cr_assert(track.cut_short && track.line.count < 2 * (size_t)TRACK_POINTS_MAX);
}
