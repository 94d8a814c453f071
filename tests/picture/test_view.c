// The view, and the surfaces and labels in it.
#include "picture/canvas.h"
#include "picture/drawn.h"

TestSuite(view, .fini = forget);

Test(view, a_flat_one_looks_along_an_axis_with_gravity_down_or_away) {
    const struct {
        const char *scene;
        Vec3 right, down;
    } cases[] = {
        {"gravity 1", {1, 0, 0}, {0, -1, 0}},
        {"gravity 0,1", {1, 0, 0}, {0, 1, 0}},
        {"gravity 3,0", {1, 0, 0}, {0, -1, 0}},
        {"view top", {1, 0, 0}, {0, 0, 1}},
        {"gravity 1\nview front", {1, 0, 0}, {0, -1, 0}},
        {"gravity 1\nview side", {0, 0, -1}, {0, -1, 0}},
        {"gravity 0,0,-1\nview top", {1, 0, 0}, {0, -1, 0}},
        {"gravity 0,0,-1\nview front", {1, 0, 0}, {0, 0, -1}},
        {"gravity 0,0,-1\nview side", {0, 1, 0}, {0, 0, -1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        draw(cases[i].scene);
        cr_assert(!view->deep && vec3_equal(view->right, cases[i].right) &&
                      vec3_equal(view->down, cases[i].down),
                  "%s", cases[i].scene);
    }
}

Test(view, angles_go_from_the_front_round_to_the_right_and_up) {
    const double root = sqrt(3);
    draw("gravity 1\nview 30,60");
    cr_assert(view->deep);
    NEAR_VECTOR(view->near, 0.25, root / 2, root / 4, 1e-15);
    NEAR_VECTOR(view->right, root / 2, 0, -0.5, 1e-15);
    draw("gravity 0,0,-1\nview 390,60");
    NEAR_VECTOR(view->near, 0.25, -root / 4, root / 2, 1e-15);
}

Test(view, is_turned_until_no_large_face_and_no_path_is_edge_on) {
    for (int degrees = 0; degrees < 180; degrees += 7) {
        const Vec3 way = {cos(degrees * M_PI / 180), 0, sin(degrees * M_PI / 180)},
                   normal = {-way.z, 0, way.x};
        char scene[256];
        snprintf(scene, sizeof scene, "polygon 0,0,0 %g,0,%g %g,1,%g 0,1,0\npos 0,1.1\ntime 0", way.x, way.z,
                 way.x, way.z);
        draw(scene);
        cr_assert_gt(fabs(vec3_dot(view->near, normal)), 0.15, "%s", scene);
        snprintf(scene, sizeof scene, "gravity 1\npos 0,0,1\nvel %g,2,%g\ntime 4", way.x, way.z);
        draw(scene);
        cr_assert_gt(fabs(vec3_dot(view->near, normal)), 0.15, "%s", scene);
    }
}

static bool has_mark(MarkKind kind) {
    ARRAY_EACH(const Mark, mark, picture.display.layers[LAYER_ENDS].marks)
        if (mark->kind == kind)
            return true;
    return false;
}

// The ball goes to and fro along y = 1, and is in the window from t = 0.25 to 0.5 and from 1.5 to 1.75.
Test(view, a_window_cuts_the_path_and_the_surfaces) {
    draw("box -1,0 1,2\nvel 1,0\ntime 2\nwindow 0.25,-0.5 0.5,1.5");
    cr_assert(view->box.min.x == 0.25 && view->box.max.x == 0.5 && view->box.min.y == -0.5 &&
              view->box.max.y == 1.5);
    const Group *paths = &picture.display.layers[LAYER_PATHS];
    const Figure *path = paths->figures.items;
    const double times[] = {0.25, 0.5, 1.5, 1.75};
    cr_assert_eq(path->line.count, COUNT_OF(times));
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        NEAR(path->line.items[i].time, times[i], 1e-3);
        cr_assert_eq(path->line.items[i].after_gap, i == 2);
    }
    cr_assert(paths->marks.count == 0 && !has_mark(MARK_START) && !has_mark(MARK_END));
    cr_assert_gt(points_in(FIXED), 0);
    const Aabb box = aabb_grown(view->box, 1e-3);
    cr_assert(aabb_contains(box, box_of(FIXED).min) && aabb_contains(box, box_of(FIXED).max));
}

Test(view, the_end_is_marked_unless_the_ball_escapes) {
    draw("plane 0,1\nvel 1,-1\ntime 3");
    cr_assert(has_mark(MARK_START) && has_mark(MARK_END));
    draw("plane 0,1\nvel 1,-1\nbounces 3");
    cr_assert(has_mark(MARK_START) && !has_mark(MARK_END));
}

static const Figure *face_named(const char *name) {
    for (size_t i = 0; i < FIXED->figures.count; i++) {
        const Figure *figure = &FIXED->figures.items[i];
        if (figure->is_face && strcmp(figure->surface->name, name) == 0)
            return figure;
    }
    cr_assert_fail("%s has no face", name);
    return NULL;
}

#define SHEETS                                                                                               \
    "polygon 0,0,2 1,0,2 0,1,2 name=front\npolygon 0,0,-2 1,0,-2 0,1,-2 name=back\nplane 0,1 name=floor\npos 3,1\n"

Test(view, far_faces_come_before_near_ones_and_a_floor_before_all) {
    draw(SHEETS "view 20,20");
    cr_assert(face_named("floor") < face_named("back") && face_named("back") < face_named("front"));
    draw(SHEETS "view 200,20");
    cr_assert(face_named("floor") < face_named("front") && face_named("front") < face_named("back"));
}

Test(view, faces_are_lit_from_above_by_the_way_they_face) {
    draw(SHEETS "view 20,20");
    cr_assert_gt(face_named("floor")->fill, face_named("front")->fill);
    cr_assert_eq(face_named("back")->fill, face_named("front")->fill);
}

// Adds up how near their corners are to the viewer, from the origin.
static int count_faces(double *depth) {
    int count = 0;
    *depth = 0;
    for (size_t i = 0; i < FIXED->figures.count; i++) {
        const Figure *face = &FIXED->figures.items[i];
        count += face->is_face;
        for (size_t k = 0; face->is_face && k < 4; k++)
            *depth += vec3_dot(face->line.items[k].at, view->near);
    }
    return count;
}

Test(view, a_room_is_open_to_the_viewer_and_a_block_is_not) {
    double depth;
    draw("box -1,-1,-1 1,1,1\npos 0,0,0");
    cr_assert(count_faces(&depth) == 3 && depth < 0);
    draw("box -1,-1,-1 1,1,1\npos 0,2,0");
    cr_assert(count_faces(&depth) == 3 && depth > 0);
}

Test(view, each_name_has_one_label_unless_they_are_many) {
    draw("wall 0,0 4,0 name=shelf\nwall 0,3 4,3\ncircle 1,2 0.1 name=peg\ncircle 3,2 0.1 name=peg");
    cr_assert_eq(picture.display.labels.count, 2);
    cr_assert_str_eq(picture.display.labels.items[0].text.text, "shelf");
    NEAR_VECTOR(picture.display.labels.items[0].at, 2, 0, 0, 0.25);
    char scene[1024] = "";
    for (int i = 1; i <= LABELS_MAX + 1; i++) {
        snprintf(strchr(scene, '\0'), 48, "circle %d,0 0.1 name=p%d\n", i, i);
        draw(scene);
        cr_assert_eq(picture.display.labels.count, i <= LABELS_MAX ? (size_t)i : 0);
    }
}

// The path runs just below the shelf, where its label would else go.
Test(view, a_label_keeps_off_the_path) {
    draw("wall 0,0 4,0 name=shelf\nwall 0,3 4,3\nwall 0,-1 4,-1\npos 0,-0.08\nvel 1,0\ntime 4");
    cr_assert_lt(picture.display.labels.items->offset.y, 0);
    draw("wall 0,0 4,0 name=shelf\nwall 0,3 4,3\nwall 0,-1 4,-1\npos 0,0.08\nvel 1,0\ntime 4");
    cr_assert_gt(picture.display.labels.items->offset.y, 0);
}

// The ball rests just below the middle of the shelf. Either the other side or another part will do.
Test(view, a_label_keeps_off_a_ball) {
    draw("wall 0,0 4,0 name=shelf\nwall 0,3 4,3\nwall 0,-1 4,-1\npos 2,-0.08\ntime 0");
    const Label *label = picture.display.labels.items;
    cr_assert(label->offset.y < 0 || fabs(label->at.x - 2) > 0.25);
}

Test(view, a_short_axis_still_tells_its_scale) {
    draw("vel 1,0\nwindow 0,-5 200,35");
    Axes axes = axes_of(view, 4, 4, 6);
    const Ticks across = axes.ticks[VIEW_RIGHT], up = axes.ticks[VIEW_UP];
    axes_free(&axes);
    cr_assert(across.step == 50 && across.count == 5 && across.first == 0);
    cr_assert(up.step == 10 && up.count == 4 && up.first == 0);
}
