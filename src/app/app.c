#include "app/app.h"

#include "app/column_choice.h"
#include "app/plot_choice.h"
#include "base/cores.h"
#include "input/options/effect.h"
#include "output/decimal.h"
#include "output/outlet.h"
#include "run/run.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static PictureWriter picture_writer(const char *format) {
    return strcasecmp(format, "gnuplot") == 0 ? gnuplot_write
           : strcasecmp(format, "svg") == 0   ? svg_write
                                              : NULL;
}

static bool needs_boundary(const App *app, const Columns *columns) {
    return app->request->plot ? columns_need_boundary(app->plot.columns, 2)
                              : columns_need_boundary(columns->items, columns->count);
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
    if (ok && needs_boundary(app, &columns))
        boundary_build(&app->boundary, &app->geometry);
    app->distance = columns_include(&columns, COLUMN_DISTANCE);
    app->heading = columns_include(&columns, COLUMN_HEADING);
    app->estimates = columns_estimates(columns.items, columns.count);
    free(columns.items);
    if (ok && !request_has_many_shots(request)) // of many, their source knows what is given
        effect_warn_overridden(stderr, &request->given, &request->shot, &request->surfaces);
    return ok;
}

void app_close(App *app) {
    geometry_free(&app->geometry);
    boundary_free(&app->boundary);
    table_free(&app->table);
}

size_t app_threads(const App *app) {
    const size_t wanted = app->request->jobs > 0 ? (size_t)app->request->jobs : cores_available();
    return threads_that_fit(wanted < JOBS_MAX ? wanted : JOBS_MAX);
}

void app_write_header(const App *app) {
    if (!app->request->no_header)
        table_write_header(&app->table, stdout);
}

// Once, however many shots and threads there are.
static void hint_at_settle(real settle) {
    static atomic_flag given = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&given))
        fprintf(
            stderr,
            "bounce: warning: the ball makes thousands of tiny hops and loses no energy; --settle %.1g makes it slide instead\n",
            (double)settle);
}

bool app_run_shot(const App *app, const Shot *shot, RowWriter *writer, Problem *problem) {
    const Sink sink = {
        app->request->rows,     app->request->apex,         app->distance, table_write_row, .context = writer,
        .hint = hint_at_settle, .estimates = app->estimates};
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
    if (!picture_finish(picture, stderr, problem))
        return false;
    app->draw(picture, stdout);
    return true;
}

bool app_run_one(const App *app, Problem *problem) {
    char text[1 << 15];
    Outlet outlet;
    Buffer out = buffer_on(text, sizeof text, outlet_drain, &outlet);
    app_write_header(app);
    outlet_open(&outlet, !app->table.format->json);
    outlet_start_timer(&out);
    RowWriter writer = {&app->table, &out, {.number = 1, .boundary = &app->boundary}, isatty(STDOUT_FILENO)};
    const bool ok = app_run_shot(app, &app->request->shot, &writer, problem);
    outlet_stop_timer();
    buffer_flush(&out);
    return ok && outlet_verdict(&outlet, problem);
}
