// From a request to the table or the picture on standard output.
#ifndef APP_APP_H
#define APP_APP_H

#include "input/request.h"
#include "input/shots_file.h"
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

// The shots of a request, one after another: each row of --shots with each point of the sweeps (source.c).

// Shots that share a row of --shots, and follow each other through the sweeps. It owns the row's label.
typedef struct {
    ShotRow row;
    uint64_t number, count; // the number is of the first, from 1
} ShotRange;

void shot_range_free(ShotRange *range);

// Makes one of them, from 0, and checks its start. Random values are drawn again until it can start.
// `swept` is set even if that fails.
bool shot_range_shot(const ShotRange *range, uint64_t index, const App *app, Variation *swept, Shot *shot,
                     Problem *problem);

// Puts that shot's place before the problem.
void shot_range_locate(const ShotRange *range, uint64_t index, const App *app, Problem *problem);

typedef struct {
    const Request *request;
    FILE *file; // NULL without --shots
    ShotsReader shots;
    ARRAY(ShotRange) ahead;        // read, but not all taken
    size_t next;                   // among them
    uint64_t shots_read, failures; // whoever runs the shots counts those that fail
    bool ended;                    // nothing is left to read
    bool failed;                   // by this problem:
    Problem problem;
} Source;

// Reads the first rows too, so that a short table with a fault in it prints nothing.
// Close it whether or not this succeeds.
bool source_open(Source *source, const Request *request, Problem *problem);
void source_close(Source *source);

// Takes up to `most` shots. False at the end, or if there is none yet and it may not wait.
bool source_take(Source *source, uint64_t most, bool may_wait, ShotRange *range);

// An estimate of how many shots there are in all, or 0.
double source_size(const Source *source);

// At the end: false if it failed, or any of its shots did.
bool source_verdict(const Source *source, Problem *problem);

#endif
