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
    const Parameters *parameters; // the request's, and any more that --shots has
    Variables variables;          // the request's; those that --shots has are marked as changing too
    // Where variables change, each shot has a Variant of the scene. The geometry then has only the surfaces
    // that stay as they are.
    SurfaceIndices changing;  // the others
    bool renumbers;           // their number may change too; then none stays
    ARRAY(size_t) read_again; // places in the script
    Geometry geometry;
    ColumnNames column_names;
    void (*draw)(const Display *display, FILE *out); // NULL for a table
    Plot plot;                                       // if the request has one
    Table table;
    bool needs_boundary; // for a column
    Boundary boundary;
    bool heading; // is among the columns
    Sink sink;    // of each shot, but for its context
} App;

// The scene with other values of its variables (variant.c). It starts zeroed but for its base, and is one
// thread's.
typedef struct {
    const App *base;
    App app; // with the whole geometry
    Request request;
    Surfaces surfaces; // those that stay are shallow copies of the base's
    Variation values;  // for which it is built, if it is
    bool is_built;
} Variant;

static inline bool app_has_variants(const App *app) {
    return app->parameters->count > PARAMETERS;
}

// Finds what changes with the variables, and builds the geometry of all else.
bool app_build(App *app, Problem *problem);

// The app for a shot with these values, and then those of the sweeps. It lasts until the next call. NULL if
// they make the scene impossible.
const App *variant_for(Variant *variant, const Variation *row, const Variation *swept, Problem *problem);
void variant_close(Variant *variant);

// Does all that the request asks for, unless that is the help or the version.
bool app_run(const Request *request, Problem *problem);

// `list` has names divided by commas or blanks, or is NULL for the default columns.
bool app_choose_columns(const App *app, const char *list, Columns *columns, Problem *problem);

// Sets the columns to those of the request's plot.
bool app_choose_plot(App *app, Columns *columns, Problem *problem);

size_t app_threads(const App *app);

// For the table's rows. It writes the header.
void app_open_outlet(const App *app, Outlet *outlet);

// The shot must have passed the check of its start.
bool app_run_shot(const App *app, const Shot *shot, RowWriter *writer, Problem *problem);

// An empty picture, with the request's framing and plot. `target` may be NULL.
Picture app_picture(const App *app, const Vec3 *target);

// Finishes the picture and writes it.
bool app_show(const App *app, Picture *picture, Problem *problem);

// Each does one kind of request, whose start has passed its check.
bool app_draw(const App *app, Problem *problem); // drawing.c
bool app_aim(const App *app, Problem *problem);  // aiming.c

// It builds the app itself (fitting.c).
bool app_fit(App *app, Problem *problem);

// Writes nothing if a scene file could not hold the scene. The `fitted` parameters are written as the numbers
// in the request's shot.
bool scene_text_write(FILE *out, const Request *request, ParameterSet fitted,
                      Problem *problem); // scene_text.c

// The shots of a request, one after another: each row of --shots with each point of the sweeps (source.c).

// Shots that share a row of --shots, and follow each other through the sweeps. It owns the row's label.
typedef struct {
    ShotRow row;
    uint64_t number, count; // the number is of the first, from 1
} ShotRange;

void shot_range_free(ShotRange *range);

// Makes one of them, from 0, and checks its start. Random values are drawn again until it can start.
// Returns the app to run it in, or NULL; `swept` is set either way.
const App *shot_range_shot(const ShotRange *range, uint64_t index, Variant *variant, Variation *swept,
                           Shot *shot, Problem *problem);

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
bool source_open(Source *source, const App *app, Problem *problem);
void source_close(Source *source);

// Takes up to `most` shots. False at the end, or if there is none yet and it may not wait.
bool source_take(Source *source, uint64_t most, bool may_wait, ShotRange *range);

// An estimate of how many shots there are in all, or 0.
double source_size(const Source *source);

// At the end: false if it failed, or any of its shots did.
bool source_verdict(const Source *source, Problem *problem);

// What no shot could do is refused at once, and what none could feel is warned of.
bool source_check(const Source *source, Problem *problem);

// Each runs all its shots.
bool app_run_many(const App *app, Source *source, Problem *problem);  // many.c
bool app_draw_many(const App *app, Source *source, Problem *problem); // drawing.c

#endif
