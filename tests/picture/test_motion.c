// Surfaces that are placed, move or break, as the picture holds them. The ball keeps clear of what moves.
#include "picture/drawn.h"

#define DEGREE (PI / 180)
#define ANIMATED (&picture.display.layers[LAYER_ANIMATED])

TestSuite(picture_motion, .fini = forget);

static const Group *only_animated(void) {
    cr_assert_eq(ANIMATED->groups.count, 1);
    return ANIMATED->groups.items;
}

// The last keyframe of a channel that is not after the time.
static const Waypoint *latest(const Polyline *channel, real time) {
    const Waypoint *key = channel->items;
    while (key < polyline_last(channel) && key[1].time <= time)
        key++;
    return key;
}

static Vec3 played(const Polyline *channel, real time) {
    const Waypoint *key = latest(channel, time);
    return key == polyline_last(channel)
               ? key->at
               : waypoint_between(key[0], key[1], (time - key->time) / (key[1].time - key->time)).at;
}

// Of the view, on the widest page.
static real pixel(void) {
    return view_extent(view) / 760;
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
        const Aabb box = box_of(FIXED);
        cr_assert(vec3_distance(box.min, cases[i].box.min) < 0.05 &&
                      vec3_distance(box.max, cases[i].box.max) < 0.05,
                  "%s", scene);
        cr_assert(ANIMATED->groups.count == 0 && GHOSTS->figures.count == 0);
    }
}

// Only a part of each is drawn, so it is held to its equation.
Test(picture_motion, planes_and_round_surfaces_lie_where_they_are_placed) {
    draw("plane 0,1:turn=45:move=0,-1\npos 0,1\nvel 0,1\ntime 2");
    cr_assert_geq(points_in(FIXED), 2);
    EACH_POINT(point, *FIXED) {
        NEAR(point->at.y - point->at.x, -1, 1e-9);
    }
    draw("sphere 1,0,0:1:turn=90:pivot=0,0:move=1,1,3");
    cr_assert_gt(points_in(FIXED), 0);
    EACH_POINT(point, *FIXED) {
        NEAR(vec3_distance(point->at, (Vec3){1, 2, 3}), 1, 1e-9);
    }
    draw("rod 0,0,0:4,0,0:1:turn=90:axis=0,1,0:pivot=0,0,0\npos 3,2");
    cr_assert_gt(points_in(FIXED), 0);
    EACH_POINT(point, *FIXED) {
        const Vec3 at = point->at;
        NEAR(vec3_distance(at, (Vec3){0, 0, fmin(0, fmax(-4, at.z))}), 1, 1e-9);
    }
    draw("circle 0,0:1:turn=90:axis=1,0,0\npos 3,2");
    cr_assert(view->deep && points_in(FIXED) > 0);
    EACH_POINT(point, *FIXED) {
        NEAR(hypot(point->at.x, point->at.z), 1, 0.01);
    }
}

#define ABOVE "pos -2,3\nvel 0.01,0\n"

Test(picture_motion, a_flipper_has_its_corners_and_ghosts_from_end_to_end) {
    draw(ABOVE "time 100\nwall 0,0:2,0:pivot=0,0:turn=min(60,max(0,600*(t-1)))");
    const Group *flipper = only_animated()->groups.items;
    cr_assert(flipper->turn.count < 10 && !*notes);
    for (int i = 0; i < 300; i++)
        cr_assert_lt(2 * DEGREE * fabs(played(&flipper->turn, i / 200.0).x - fmin(60, fmax(0, 3 * i - 600))),
                     pixel());
    NEAR(box_of(flipper).max.y, 0, 1e-12);
    NEAR(box_of(GHOSTS).max.y, sqrt(3), 1e-6);
}

Test(picture_motion, a_brief_pulse_in_a_long_run_is_played_and_seen) {
    draw(ABOVE "time 300\nbar 0,0:0:1:move=0,-2*max(0,1-20*abs(t-123.456))");
    NEAR(played(&only_animated()->shift, 123.456).y, -2, 0.01);
    NEAR(box_of(GHOSTS).min.y, -2, 0.01);
    cr_assert_lt(view->box.min.y, -2);
}

Test(picture_motion, a_shake_that_a_screen_can_show_is_true) {
    draw(ABOVE "time 10\nbar 0,0:0:1:move=0,0.3*sin(20*pi*t)");
    cr_assert_str_empty(notes);
    for (int i = 0; i < 1000; i++)
        cr_assert_lt(fabs(played(&only_animated()->shift, i * 0.00997).y - 0.3 * sin(20 * PI * i * 0.00997)),
                     pixel());
}

Test(picture_motion, a_shake_with_too_many_keyframes_stops_early_between_its_ghosts) {
    draw(ABOVE "time 1e6\nbar 0,0:0:1:move=0,0.3*sin(1000*t)\nwindow -1,-1:1,1");
    cr_assert(strstr(notes, "holds") && only_animated()->shift.count <= 20001);
    NEAR(box_of(GHOSTS).max.y, 0.3, 0.005);
    NEAR(box_of(GHOSTS).min.y, -0.3, 0.005);
}

// The corner that starts at (1, 1, 1) goes round the x axis.
Test(picture_motion, a_tumbling_box_has_one_drawing_at_a_time_near_its_true_pose) {
    draw(ABOVE "time 40\nbox -1,-1,-1:1,1,1:turn=90*t:axis=1,0,0");
    cr_assert(only_animated()->groups.count > 50 && only_animated()->groups.count <= 361);
    for (int i = 0; i < 400; i++) {
        const real time = i * 0.0997, angle = (45 + 90 * time) * DEGREE;
        real least = INFINITY, shown = 0;
        ARRAY_EACH(const Group, drawing, only_animated()->groups) {
            if (latest(&drawing->fade, time)->at.x == 0)
                continue;
            shown++;
            EACH_POINT(point, *drawing) {
                least = smaller(
                    least, vec3_distance(point->at, (Vec3){1, sqrt(2) * cos(angle), sqrt(2) * sin(angle)}));
            }
        }
        cr_assert(shown == 1 && least < 0.1, "%g", time);
    }
}

Test(picture_motion, the_view_holds_a_near_motion_and_only_the_start_of_a_far_one) {
    draw(ABOVE "time 4\ncircle 0,0:1:turn=90*t:move=t,0");
    cr_assert(!view->deep && view->box.max.x > 5 && view->box.max.x < 5.5);
    draw(ABOVE "time 4\ncircle 0,0:1:move=100*t,0");
    cr_assert(view->box.max.x > 1 && view->box.max.x < 1.5);
    draw(ABOVE "time 4\nbar 0,0:0:1\nplane 0,1:at=0,-2:move=0,sin(t)");
    cr_assert_lt(view->box.min.y, -2 + sin(4));
}

Test(picture_motion, a_tilt_or_a_move_along_z_makes_the_view_deep) {
    draw(ABOVE "time 1\nbar 0,0:0:1:turn=10*t:axis=1,0,0");
    cr_assert(view->deep);
    draw(ABOVE "time 1\nbar 0,0:0:1:move=0,0,t");
    cr_assert(view->deep);
}

Test(picture_motion, each_copy_spins_about_its_own_pivot_and_others_slide_in) {
    draw("periodic 2,0\nwindow -1,-1:5,4\npos 0,3\nvel 0.01,0\ntime 1\nbar 0,0:0:1:turn=10*t");
    cr_assert_eq(only_animated()->groups.count, 3);
    for (size_t i = 0; i < 3; i++)
        cr_assert(vec3_equal(only_animated()->groups.items[i].pivot, (Vec3){2 * (real)i, 0, 0}));
    draw("periodic 2,0\nwindow -1,-1:5,4\npos 0,3\nvel 0.01,0\ntime 10\nbar 0,0:0:1:move=t,0");
    NEAR(box_of(only_animated()).min.x, -10.5, 1e-9);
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
    NEAR(polyline_last(&only_animated()->fade)->time, 5, 1e-12);
    draw("wall 1,-5:1,5:breaks=2\nradius 0.5\nball -0.5,0:vel=1,0\nball -1.5,3:vel=1,0\ntime 6");
    NEAR(polyline_last(&only_animated()->fade)->time, 2, 1e-12);
    draw("wall 1,-5:1,5:breaks=2\nvel 1,0\ntime 6");
    cr_assert_eq(ANIMATED->groups.count, 0);
}
