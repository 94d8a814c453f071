// Everything that the user asked for, as files and options build it up.
#ifndef INPUT_OPTIONS_REQUEST_H
#define INPUT_OPTIONS_REQUEST_H

#include "input/shots/sweep.h"
#include "observe/row.h"
#include "scene/framing.h"
#include "scene/goal.h"

typedef enum { ACTION_RUN, ACTION_PRINT_SCENE, ACTION_HELP, ACTION_VERSION } Action;

enum { JOBS_MAX = 1024 };

typedef struct {
    Action action;
    Shot shot;
    Surfaces surfaces;
    Balls balls; // empty, unless some were added

    Material given;    // the world's coefficients, unset where they are left at their defaults
    Formula *formulas; // that the shot and the surfaces refer to

    RowChoice rows;
    bool apex, no_header;
    int precision; // 0 for the default
    // As typed, since the writers know what they may be. Each is NULL if it was not given.
    const char *columns, *format, *plot;
    Framing framing;

    Sweeps sweeps;
    const char *shots; // the file, or NULL
    int jobs;          // 0 for all cores
    bool aims;         // then the shot's bounces are the most allowed, and the goal says what its velocity is
    Goal goal;
    char *aimed_ball; // its name, or NULL

    Launch launch;               // request_finish folds it into the shot, unless there are many
    bool has_position, has_spin; // were given for the shot's ball
    bool has_read_input;         // standard input was a scene
    const char *file;            // being read; NULL for the options and standard input
    bool warns;                  // about scene files
} Request;

void request_init(Request *request);

static inline bool request_has_many_shots(const Request *request) {
    return request->sweeps.count > 0 || request->shots;
}

// Settles what depends on more than one option.
bool request_finish(Request *request, Problem *problem);

void request_free(Request *request);

#endif
