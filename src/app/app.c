#include "app/app.h"

#include "base/cores.h"
#include "base/stream.h"
#include "input/options/effect.h"
#include "output/decimal.h"

#include <strings.h>
#include <unistd.h>

#define DEFAULT_COLUMNS "t,x,y,z,vx,vy,vz,event,surface"
#define AIM_COLUMNS "shot,vx,vy,vz,angle,t,bounces,path,miss"

static bool is_swept(const Sweeps *sweeps, Parameter parameter) {
    return sweeps_parameters(sweeps) >> parameter & 1;
}

// Whether the request's kind of run has it.
static bool check_column(const Request *request, Column column, Problem *problem) {
    const char *name = column_names[column];
    if (column >= COLUMN_SWEEP)
        return is_swept(&request->sweeps, (Parameter)(column - COLUMN_SWEEP)) ||
               REFUSE(problem, "%s needs --sweep %s:FROM:TO:COUNT, or a --vary of that name", name,
                      parameter_names[column - COLUMN_SWEEP]);
    if (column >= COLUMN_ANGLE && is_swept(&request->sweeps, parameter_by_name(slice_of(name))))
        return REFUSE(problem, "%s is a column of --aim; did you mean 'sweep_%s'?", name, name);
    if (request->shot.schedule.stepped &&
        (column == COLUMN_FORCE || column == COLUMN_LYAPUNOV || column == COLUMN_UNCERTAINTY))
        return REFUSE(problem, "%s needs the exact solver; leave out --stepped", name);
    if (!request->aims)
        return column < COLUMN_ANGLE || REFUSE(problem, "%s needs --aim", name);
    return column <= COLUMN_VZ || (column >= COLUMN_WX && column <= COLUMN_SPEED) ||
           column >= COLUMN_BOUNCES ||
           REFUSE(problem, "%s does not apply to --aim; it has " AIM_COLUMNS ",x,y,z,wx,wy,wz,speed,heading",
                  name);
}

// As a --shots table, an aim's velocities cancel the --heading, so they need the spin that it has turned.
static const char *usual_columns(const Request *request) {
    if (!request->aims)
        return shot_ball_count(&request->shot) > 1 ? DEFAULT_COLUMNS ",ball" : DEFAULT_COLUMNS;
    const Vec3 spin = request->shot.ball.spin;
    return request->goal.heading != 0 && (spin.x != 0 || spin.z != 0) ? AIM_COLUMNS ",wx,wy,wz" : AIM_COLUMNS;
}

// `list` is as typed, or NULL for the default columns.
static bool choose_columns(const Request *request, const char *list, Columns *columns, Problem *problem) {
    if (!columns_parse(list ? list : usual_columns(request), sweeps_parameters(&request->sweeps), columns,
                       problem))
        return false;
    for (size_t i = 0; i < columns->count; i++)
        if (!check_column(request, columns->items[i], problem))
            return false;
    if (list || !request_has_many_shots(request))
        return true;
    ARRAY_PUSH(*columns, COLUMN_SHOT);
    for (int i = 0; i < request->sweeps.count; i++)
        ARRAY_PUSH(*columns, (Column)(COLUMN_SWEEP + (unsigned)request->sweeps.at[i].parameter));
    return true;
}

static bool is_text(Column column) {
    return column == COLUMN_EVENT || column == COLUMN_SURFACE || column == COLUMN_PART ||
           column == COLUMN_BALL || column == COLUMN_PATH;
}

static bool check_plotted(const Columns *columns, Problem *problem) {
    if (columns->count != 2)
        return REFUSE(problem, "it takes two columns, not %zu; write X,Y, such as t,y", columns->count);
    ARRAY_EACH(const Column, column, *columns)
        if (is_text(*column))
            return REFUSE(problem, "the column %s is text; only numbers can be plotted",
                          column_names[*column]);
    return true;
}

// `drawn` says that the request's format is that of a picture. An aimed shot has one row.
static bool choose_plot(const Request *request, bool drawn, Plot *plot, Problem *problem) {
    if (!drawn)
        return REFUSE(
            problem,
            "a plot is a picture, and %s is a table; use --format gnuplot or svg, or --columns for a table",
            request->format);
    Columns columns = {0};
    const bool ok =
        choose_columns(request, request->plot, &columns, problem) && check_plotted(&columns, problem);
    if (ok)
        *plot = (Plot){
            {columns.items[0], columns.items[1]}, request->aims ? ROWS_LAST : request->rows, request->apex};
    free(columns.items);
    return ok;
}

static PictureWriter picture_writer(const char *format) {
    return strcasecmp(format, "gnuplot") == 0 ? gnuplot_write
           : strcasecmp(format, "svg") == 0   ? svg_write
                                              : NULL;
}

static bool needs_boundary(const Column *columns, size_t count) {
    return columns_include(columns, count, COLUMN_ARCLENGTH) || columns_include(columns, count, COLUMN_SINE);
}

bool app_open(App *app, const Request *request, Problem *problem) {
    const char *format = request->format ? request->format : request->plot ? "gnuplot" : "csv";
    *app = (App){request, .draw = picture_writer(format),
                 .table = {{request->surfaces.list.items, request->shot.balls},
                           .precision = request->precision ? request->precision : DECIMAL_USUAL_DIGITS}};
    Columns columns = {0};
    const bool ok =
        (choose_columns(request, request->columns, &columns, problem) || LOCATE(problem, "--columns")) &&
        (app->draw || table_choose(&app->table, format, &columns, problem)) &&
        (!request->plot || choose_plot(request, app->draw, &app->plot, problem) ||
         LOCATE(problem, "--plot")) &&
        geometry_build(&app->geometry, &request->surfaces, problem) &&
        run_check_other_balls(&app->geometry, &request->shot, problem);
    if (ok &&
        (request->plot ? needs_boundary(app->plot.columns, 2) : needs_boundary(columns.items, columns.count)))
        boundary_build(&app->boundary, &app->geometry);
    app->distance = columns_include(columns.items, columns.count, COLUMN_DISTANCE);
    app->heading = columns_include(columns.items, columns.count, COLUMN_HEADING);
    app->estimates = columns_estimates(columns.items, columns.count);
    free(columns.items);
    if (ok && !request_has_many_shots(request)) // of many, their source knows what is given
        effect_warn_overridden(&request->given, &request->shot, &request->surfaces);
    return ok;
}

void app_close(App *app) {
    geometry_free(&app->geometry);
    boundary_free(&app->boundary);
    free(app->table.columns.items);
}

size_t app_threads(const App *app) {
    const size_t wanted = app->request->jobs > 0 ? (size_t)app->request->jobs : cores_available();
    return threads_that_fit(wanted < JOBS_MAX ? wanted : JOBS_MAX);
}

void app_open_outlet(const App *app, Outlet *outlet) {
    char text[1024];
    Buffer out = buffer_on(text, sizeof text, outlet_drain, outlet);
    outlet_open(outlet, !app->table.format->json);
    if (!app->request->no_header)
        table_write_header(&app->table, &out);
    buffer_flush(&out);
}

// Each once, however many shots and threads there are.
static void give_hint(Hint hint, real value) {
    static atomic_bool given[HINTS];
    if (!atomic_exchange(&given[hint], true))
        stream_say(
            hint == HINT_SETTLE
                ? "warning: the ball makes thousands of tiny hops and loses no energy; --settle %.1g makes it slide instead"
                : "warning: at t = %.6g closing surfaces have driven the ball through a million bounces; it loses its rebound between them",
            (double)value);
}

bool app_run_shot(const App *app, const Shot *shot, RowWriter *writer, Problem *problem) {
    const Sink sink = {
        app->request->rows, app->request->apex,         app->distance, table_write_row, .context = writer,
        .hint = give_hint,  .estimates = app->estimates};
    return run_shot(&app->geometry, shot, &sink, problem);
}

Picture app_picture(const App *app, const Vec3 *target) {
    const Request *request = app->request;
    Picture picture = picture_of(&app->geometry, &request->shot, target);
    picture.plot = request->plot ? &app->plot : NULL;
    if (!request->plot || request->framing.window_is_typed)
        picture.framing = request->framing;
    return picture;
}

bool app_show(const App *app, Picture *picture, Problem *problem) {
    Draft notes, drawing;
    FILE *out = draft_open(&drawing);
    const bool ok = picture_finish(picture, draft_open(&notes), problem);
    if (ok)
        app->draw(picture, out); // which may add notes
    draft_say(&notes);
    return draft_send(&drawing, problem) && ok;
}

bool app_run_one(const App *app, Problem *problem) {
    char text[1 << 15];
    Outlet outlet;
    Buffer out = buffer_on(text, sizeof text, outlet_drain, &outlet);
    app_open_outlet(app, &outlet);
    outlet_start_timer(&out);
    RowWriter writer = {&app->table, &out, {.number = 1, .boundary = &app->boundary}, isatty(STDOUT_FILENO)};
    const bool ok = app_run_shot(app, &app->request->shot, &writer, problem);
    outlet_stop_timer();
    buffer_flush(&out);
    return ok && outlet_verdict(&outlet, problem);
}
