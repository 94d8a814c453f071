// Surfaces that are placed, move or break, as the picture holds them. The ball keeps clear of what moves.
#include "harness/check.h"
#include "picture/picture.h"
#include "support/trial.h"

#include <stdio.h>

#define DEGREE (PI / 180)

static Trial trial;
static Picture picture;

static void forget(void) {
    if (!picture.geometry)
        return;
    picture_free(&picture);
    trial_close(&trial);
    picture = (Picture){0};
}

TestSuite(picture_motion, .fini = forget);

static void draw(const char *scene) {
    forget();
    cr_assert(trial_open(&trial, scene), "%s", trial.problem.text);
    picture = picture_of(&trial.geometry, &trial.request.shot, NULL);
    picture.framing = trial.request.framing;
    cr_assert(picture_add(&picture, picture.shot, (ShotTag){.number = 1}, &(Caption){0}, &trial.problem),
              "%s", trial.problem.text);
    cr_assert(picture_finish(&picture, stderr, &trial.problem));
}

static Aabb box_of(const Outline *drawing) {
    Aabb box = AABB_EMPTY;
    for (size_t i = 0; i < drawing->points.count; i++)
        box = aabb_including(box, drawing->points.items[i]);
    return box;
}

static const Actor *only_actor(void) {
    cr_assert_eq(picture.animation.actors.count, 1);
    return picture.animation.actors.items;
}

static Keyframe played(const Actor *actor, real time) {
    const Keyframe *key = actor->keyframes.list.items, *last = key + actor->keyframes.list.count - 1;
    while (key < last && key[1].time <= time)
        key++;
    return key == last ? *last : keyframe_between(key[0], key[1], time);
}

// Of the view, on the widest page.
static real pixel(void) {
    return view_extent(&picture.view) / 760;
}

Test(picture_motion, a_constant_pose_places_each_kind) {
    const real root = sqrt(2);
    const struct {
        const char *surface;
        Aabb box;
    } cases[] = {
        {"box -1,-1,-1:1,1,1:turn=45:move=5,0", {{5 - root, -root, -1}, {5 + root, root, 1}}},
        {"box -1,-1:1,1:turn=45:move=5,0,7:stop", {{5 - root, -root, 0}, {5 + root, root, 0}}},
        {"bar 0,0:0:2:turn=90:move=5,0:sensor", {{5, -1, 0}, {5, 1, 0}}},
        {"wall 1,0:2,0:2,1:turn=90:pivot=0,0", {{-1, 1, 0}, {0, 2, 0}}},
        {"circle 3,0:1:turn=180:pivot=0,0", {{-4, -1, 0}, {-2, 1, 0}}},
        {"arc 0,0:2:0:90:turn=90:pivot=0,0", {{-2, 0, 0}, {0, 2, 0}}},
        {"polygon 0,0,0:1,0,0:0,2,0:turn=90:axis=1,0,0:pivot=0,0,0", {{0, 0, 0}, {1, 0, 2}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char scene[128];
        snprintf(scene, sizeof scene, "pos 0,-3\n%s", cases[i].surface);
        draw(scene);
        const Aabb box = box_of(&picture.outline);
        cr_assert(vec3_distance(box.min, cases[i].box.min) < 0.05 &&
                      vec3_distance(box.max, cases[i].box.max) < 0.05,
                  "%s", scene);
        cr_assert(picture.animation.actors.count == 0 && picture.animation.ghosts.figures.count == 0);
    }
}

// Only a part of each is drawn, so it is held to its equation.
Test(picture_motion, planes_and_round_surfaces_lie_where_they_are_placed) {
    draw("plane 0,1:turn=45:move=0,-1\npos 0,1\nvel 0,1\ntime 2");
    cr_assert_geq(picture.outline.points.count, 2);
    for (size_t i = 0; i < picture.outline.points.count; i++)
        NEAR(picture.outline.points.items[i].y - picture.outline.points.items[i].x, -1, 1e-9);
    draw("sphere 1,0,0:1:turn=90:pivot=0,0:move=1,1,3");
    cr_assert_gt(picture.outline.points.count, 0);
    for (size_t i = 0; i < picture.outline.points.count; i++)
        NEAR(vec3_distance(picture.outline.points.items[i], (Vec3){1, 2, 3}), 1, 1e-9);
    draw("rod 0,0,0:4,0,0:1:turn=90:axis=0,1,0:pivot=0,0,0\npos 3,2");
    cr_assert_gt(picture.outline.points.count, 0);
    for (size_t i = 0; i < picture.outline.points.count; i++) {
        const Vec3 at = picture.outline.points.items[i];
        NEAR(vec3_distance(at, (Vec3){0, 0, fmin(0, fmax(-4, at.z))}), 1, 1e-9);
    }
    draw("circle 0,0:1:turn=90:axis=1,0,0\npos 3,2");
    cr_assert(picture.view.deep && picture.outline.points.count > 0);
    for (size_t i = 0; i < picture.outline.points.count; i++)
        NEAR(hypot(picture.outline.points.items[i].x, picture.outline.points.items[i].z), 1, 0.01);
}

#define ABOVE "pos -2,3\nvel 0.01,0\n"

Test(picture_motion, a_flipper_has_its_corners_and_ghosts_from_end_to_end) {
    draw(ABOVE "time 100\nwall 0,0:2,0:pivot=0,0:turn=min(60,max(0,600*(t-1)))");
    const Actor *flipper = only_actor();
    cr_assert(flipper->spin == 1 && flipper->keyframes.list.count < 10 && !flipper->keyframes.blurred);
    for (int i = 0; i < 300; i++)
        cr_assert_lt(2 * DEGREE * fabs(played(flipper, i / 200.0).degrees - fmin(60, fmax(0, 3 * i - 600))),
                     pixel());
    NEAR(box_of(&picture.outline).max.y, 0, 1e-12);
    NEAR(box_of(&picture.animation.ghosts).max.y, sqrt(3), 1e-6);
}

Test(picture_motion, a_brief_pulse_in_a_long_run_is_played_and_seen) {
    draw(ABOVE "time 300\nbar 0,0:0:1:move=0,-2*max(0,1-20*abs(t-123.456))");
    NEAR(played(only_actor(), 123.456).shift.y, -2, 0.01);
    NEAR(box_of(&picture.animation.ghosts).min.y, -2, 0.01);
    cr_assert_lt(picture.view.box.min.y, -2);
}

Test(picture_motion, a_shake_that_a_screen_can_show_is_true) {
    draw(ABOVE "time 10\nbar 0,0:0:1:move=0,0.3*sin(20*pi*t)");
    cr_assert_not(only_actor()->keyframes.blurred);
    for (int i = 0; i < 1000; i++)
        cr_assert_lt(fabs(played(only_actor(), i * 0.00997).shift.y - 0.3 * sin(20 * PI * i * 0.00997)),
                     pixel());
}

Test(picture_motion, a_faster_one_is_held_at_its_middle_between_its_ghosts) {
    const double rates[] = {31, 59.9, 60, 160, 320.1, 1001};
    for (size_t k = 0; k < COUNT_OF(rates); k++) {
        char scene[128];
        snprintf(scene, sizeof scene, ABOVE "time 2\nbar 0,0:0:1:move=t,0.3*sin(2*pi*%g*t)", rates[k]);
        draw(scene);
        cr_assert(only_actor()->keyframes.blurred);
        for (int i = 10; i < 190; i++)
            cr_assert_lt(vec3_distance(played(only_actor(), i / 100.0).shift, (Vec3){i / 100.0, 0, 0}),
                         pixel(), "%s", scene);
    }
    draw(ABOVE "time 2\nbar 0,0:0:1:move=0,0.3*sin(120*pi*t)");
    NEAR(box_of(&picture.animation.ghosts).max.y, 0.3, 0.005);
    NEAR(box_of(&picture.animation.ghosts).min.y, -0.3, 0.005);
}

Test(picture_motion, a_fast_spin_is_held_until_it_slows) {
    draw(ABOVE "time 3\nbar 0,0:0:1:turn=21610*min(t,1)+10*t");
    cr_assert(only_actor()->keyframes.blurred);
    NEAR(played(only_actor(), 0.9).degrees, 0, 1e-9);
    cr_assert_lt(fabs(played(only_actor(), 2).degrees - 21630), 1);
}

// The corner that starts at (1, 1, 1) goes round the x axis.
Test(picture_motion, a_tumbling_box_is_shown_near_its_true_pose_and_uses_its_cels_again) {
    draw(ABOVE "time 40\nbox -1,-1,-1:1,1,1:turn=90*t:axis=1,0,0");
    const Flipbook *book = &only_actor()->flipbook;
    cr_assert(book->cels.count > 50 && book->showings.count > 9 * book->cels.count);
    for (size_t i = 0; i < book->showings.count; i++) {
        const real angle = (45 + 90 * book->showings.items[i].time) * DEGREE;
        const Points *points = &book->cels.items[book->showings.items[i].cel].drawing.points;
        real least = INFINITY;
        for (size_t k = 0; k < points->count; k++)
            least = smaller(least, vec3_distance(points->items[k],
                                                 (Vec3){1, sqrt(2) * cos(angle), sqrt(2) * sin(angle)}));
        cr_assert_lt(least, 0.1);
    }
}

Test(picture_motion, the_view_holds_a_near_tour_and_only_the_start_of_a_far_one) {
    draw(ABOVE "time 4\ncircle 0,0:1:turn=90*t:move=t,0");
    cr_assert(!picture.view.deep && picture.view.box.max.x > 5 && picture.view.box.max.x < 5.5);
    draw(ABOVE "time 4\ncircle 0,0:1:move=100*t,0");
    cr_assert(picture.view.box.max.x > 1 && picture.view.box.max.x < 1.5);
    draw(ABOVE "time 4\nbar 0,0:0:1\nplane 0,1:at=0,-2:move=0,sin(t)");
    cr_assert_lt(picture.view.box.min.y, -2 + sin(4));
}

Test(picture_motion, a_tilt_or_a_move_along_z_makes_the_view_deep) {
    draw(ABOVE "time 1\nbar 0,0:0:1:turn=10*t:axis=1,0,0");
    cr_assert(picture.view.deep);
    draw(ABOVE "time 1\nbar 0,0:0:1:move=0,0,t");
    cr_assert(picture.view.deep);
}

Test(picture_motion, each_copy_spins_about_its_own_pivot_and_others_slide_in) {
    draw("periodic 2,0\nwindow -1,-1:5,4\npos 0,3\nvel 0.01,0\ntime 1\nbar 0,0:0:1:turn=10*t");
    cr_assert_eq(only_actor()->posters.count, 3);
    for (size_t i = 0; i < 3; i++)
        cr_assert(vec3_equal(only_actor()->posters.items[i].pivot, (Vec3){2 * (real)i, 0, 0}));
    draw("periodic 2,0\nwindow -1,-1:5,4\npos 0,3\nvel 0.01,0\ntime 10\nbar 0,0:0:1:move=t,0");
    NEAR(box_of(&only_actor()->posters.items->drawing).min.x, -10.5, 1e-9);
}

// The bat reaches the resting ball at t = 2, and sends it off at twice its own speed.
Test(picture_motion, a_track_goes_on_after_a_rest) {
    draw("radius 0.5\nbar -2.5,0:90:2:move=t,0\ntime 3");
    const Track *track = picture.tracks.items;
    cr_assert_eq(track->duration, 3);
    for (size_t i = 0; i < track->line.count; i++) {
        const Waypoint *point = &track->line.items[i];
        NEAR(point->at.x, 2 * fmax(0, point->time - 2), 1e-9);
        cr_assert(i == 0 || point->time >= point[-1].time);
    }
}

// The wall is struck at t = 1 and t = 5 by one ball, and at t = 1 and t = 2 by two.
Test(picture_motion, a_brick_goes_at_its_last_bounce_whichever_ball_makes_it) {
    draw("wall 1,-5:1,5:breaks=2\nplane 1,0:at=-1,0\nvel 1,0\ntime 6");
    NEAR(only_actor()->fate.last, 5, 1e-12);
    draw("wall 1,-5:1,5:breaks=2\nradius 0.5\nball -0.5,0:vel=1,0\nball -1.5,3:vel=1,0\ntime 6");
    NEAR(only_actor()->fate.last, 2, 1e-12);
    draw("wall 1,-5:1,5:breaks=2\nvel 1,0\ntime 6");
    cr_assert_eq(picture.animation.actors.count, 0);
}
