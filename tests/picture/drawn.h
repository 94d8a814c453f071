// A scene as a finished picture, for the tests that read its display list.
#ifndef TESTS_PICTURE_DRAWN_H
#define TESTS_PICTURE_DRAWN_H

#include "harness/check.h"
#include "picture/picture.h"
#include "support/trial.h"

static Trial trial;
static Picture picture;
static char notes[1024];

static const View *const view = &picture.display.view;
#define FIXED (&picture.display.layers[LAYER_FIXED])
#define GHOSTS (&picture.display.layers[LAYER_GHOSTS])

static inline void forget(void) {
    if (!picture.geometry)
        return;
    picture_free(&picture);
    trial_close(&trial);
    picture = (Picture){0};
}

// Keeps what it says on standard error as the notes.
static inline void finish(void) {
    FILE *file = tmpfile();
    const int before = dup(STDERR_FILENO);
    cr_assert(file && before >= 0 && dup2(fileno(file), STDERR_FILENO) >= 0);
    const bool ok = picture_finish(&picture, &trial.problem);
    dup2(before, STDERR_FILENO);
    close(before);
    rewind(file);
    notes[fread(notes, 1, sizeof notes - 1, file)] = '\0';
    fclose(file);
    cr_assert(ok, "%s", trial.problem.text);
}

// Returns how far a line may stray.
static inline double draw(const char *scene) {
    forget();
    cr_assert(trial_open(&trial, scene), "%s", trial.problem.text);
    picture = picture_of(&trial.geometry, &trial.request.shot, NULL);
    picture.plays = true;
    picture.framing = trial.request.framing;
    picture.from = trial.request.from;
    cr_assert(picture_add(&picture, picture.geometry, picture.shot, (ShotTag){.number = 1}, &(Caption){0},
                          &trial.problem),
              "%s", trial.problem.text);
    finish();
    return view_error(view).x;
}

// A loop over the points of a group's own figures.
#define EACH_POINT(point, group)                                                                             \
    ARRAY_EACH(const Figure, figure, (group).figures)                                                        \
        ARRAY_EACH(const Waypoint, point, figure->line)

static inline Aabb box_of(const Group *group) {
    Aabb box = AABB_EMPTY;
    EACH_POINT(point, *group) {
        box = aabb_including(box, point->at);
    }
    return box;
}

static inline size_t points_in(const Group *group) {
    size_t count = 0;
    ARRAY_EACH(const Figure, figure, group->figures)
        count += figure->line.count;
    return count;
}

#endif
