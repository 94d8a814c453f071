// From a request to the table or the picture on standard output.
#ifndef APP_APP_H
#define APP_APP_H

#include "input/request.h"
#include "output/outlet.h"
#include "output/table.h"
#include "picture/picture.h"

// What all the shots share. It does not change once open.
typedef struct {
    const Request *request;
    Geometry geometry;
    void (*draw)(const Display *display, FILE *out); // NULL for a table
    Plot plot;                                       // if the request has one
    Table table;
    Boundary boundary; // built only if a column needs it
    bool heading;      // is among the columns
    Sink sink;         // of each shot, but for its context
} App;

// Does all that the request asks for, unless that is the help or the version.
bool app_run(const Request *request, Problem *problem);

size_t app_threads(const App *app);

// For the table's rows. It writes the header.
void app_open_outlet(const App *app, Outlet *outlet);

// The shot must have passed the check of its start.
bool app_run_shot(const App *app, const Shot *shot, RowWriter *writer, Problem *problem);

// An empty picture, with the request's framing and plot. `target` may be NULL.
Picture app_picture(const App *app, const Vec3 *target);

// Finishes the picture and writes it.
bool app_show(const App *app, Picture *picture, Problem *problem);

// Each does one kind of request. Unless there are many shots, the start must have passed its check.
bool app_run_many(const App *app, Problem *problem); // many.c
bool app_draw(const App *app, Problem *problem);     // drawing.c
bool app_aim(const App *app, Problem *problem);      // aiming.c

// Writes nothing if a scene file could not hold the scene.
bool scene_text_write(FILE *out, const Request *request, Problem *problem); // scene_text.c

#endif
