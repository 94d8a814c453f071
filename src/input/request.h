// Everything that the user asked for, as files and options build it up.
#ifndef INPUT_REQUEST_H
#define INPUT_REQUEST_H

#include "scene/surface.h"
#include "sim/row.h"
#include "sim/shot.h"

typedef enum { ACTION_RUN, ACTION_PRINT_SCENE, ACTION_HELP, ACTION_VERSION } Action;

// A value, and the layer that gave it: each file is one, and then the options. Layer 0 is "not given".
typedef struct {
    double value;
    int layer;
} Layered;

typedef struct {
    Action action;
    Shot shot;
    Surfaces surfaces;

    RowChoice rows;
    bool apex, no_header;
    int precision;
    const char *columns, *format; // as typed; the writer knows what they may be

    // Until request_finish folds them into the shot.
    int layer, velocity_layer;
    Layered angle, speed;
    const char *file; // being read; NULL for the options and standard input
} Request;

void request_init(Request *request);

// Settles what depends on more than one option.
bool request_finish(Request *request, Problem *problem);

void request_free(Request *request);

#endif
