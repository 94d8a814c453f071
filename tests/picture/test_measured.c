// Measured points, marked over a run.
#include "picture/drawn.h"

TestSuite(measured, .fini = forget);

// The points lie on the line y = x + 20, far above the box.
static size_t marks_of(size_t count, const char *framing) {
    char scene[128];
    snprintf(scene, sizeof scene, "box 0,0 4,3\npos 1,1\nvel 1,2\n%s", framing);
    forget();
    cr_assert(trial_open(&trial, scene), "%s", trial.problem.text);
    picture = picture_of(&trial.geometry, &trial.request.shot, NULL);
    picture.framing = trial.request.framing;
    for (size_t i = 0; i < count; i++) {
        const real x = 10 * (real)i / (real)count;
        ARRAY_PUSH(picture.measured, ((Waypoint){.at = {x, x + 20, 0}}));
    }
    cr_assert(picture_add(&picture, picture.geometry, picture.shot, (ShotTag){.number = 1}, &(Caption){0},
                          &trial.problem));
    finish();
    free(picture.measured.items);
    size_t marks = 0;
    ARRAY_EACH(const Mark, mark, picture.display.layers[LAYER_ENDS].marks)
        marks += mark->kind == MARK_MEASURED && aabb_contains(view->box, mark->point.at);
    return marks;
}

static void check_written(void (*write)(const Display *, FILE *), const char *part) {
    Draft draft;
    write(&picture.display, draft_open(&draft));
    draft_close(&draft);
    HOLDS(draft.text, part);
    free(draft.text);
}

Test(measured, the_view_holds_them_and_the_key_names_them) {
    cr_assert_eq(marks_of(50, ""), 50);
    cr_assert_str_empty(notes);
    check_written(svg_write, ">measured</text>");
    check_written(gnuplot_write, "$measured << END\n# x y z colour t\n0 20 0 ");
    check_written(gnuplot_write, "title \"measured\"");
}

Test(measured, too_many_are_thinned_evenly) {
    cr_assert_eq(marks_of(10000, ""), 2000);
    HOLDS(notes, "one measured point in 5");
}

Test(measured, a_window_leaves_them_out) {
    cr_assert_eq(marks_of(10000, "window 0,0 4,3\n"), 0);
    cr_assert_str_empty(notes);
}
