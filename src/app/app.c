#include "app/app.h"

#include "base/thread.h"
#include "base/words.h"
#include "output/decimal.h"

#include <strings.h>

#define DEFAULT_COLUMNS "t,x,y,z,vx,vy,vz,event,surface"
#define AIM_COLUMNS "shot,vx,vy,vz,angle,t,bounces,path,miss"

static bool is_swept(const Sweeps *sweeps, Parameter parameter) {
    return sweeps->varied >> parameter & 1;
}

// In a tie the first wins, so a swept angle comes before the angle of --aim.
static bool refuse_column(const App *app, Slice name, Problem *problem) {
    const Sweeps *sweeps = &app->request->sweeps;
    const char *const *names = app->column_names.at;
    Suggestion suggestion = suggestion_for(name.start, slice_length(name));
    for (Column column = 0; column < COLUMN_ANGLE; column++)
        suggestion_consider(&suggestion, names[column]);
    for (const Sweep *sweep = sweeps->at; sweep < sweeps->at + sweeps->count; sweep++)
        if (suggestion_consider(&suggestion, sweep->name))
            suggestion.best = names[COLUMN_SWEEP + sweep->parameter];
    for (Column column = COLUMN_ANGLE; names[column]; column++)
        suggestion_consider(&suggestion, names[column]);
    if (suggestion.best)
        return REFUSE(problem, "unknown column '%.*s'; did you mean '%s'?", SHOWN(name), suggestion.best);
    return REFUSE(problem, "unknown column '%.*s'; 'bounce --help' lists them", SHOWN(name));
}

// Refuses a column that this kind of run does not have.
static bool check_column(const App *app, Column column, Problem *problem) {
    const Request *request = app->request;
    const char *name = app->column_names.at[column];
    if (column >= COLUMN_SWEEP)
        return is_swept(&request->sweeps, (Parameter)(column - COLUMN_SWEEP)) ||
               REFUSE(problem, "%s needs --sweep %s:FROM:TO:COUNT, or a --vary of that name", name,
                      request->parameters.names[column - COLUMN_SWEEP]);
    if (column >= COLUMN_ANGLE &&
        is_swept(&request->sweeps, parameter_by_name(&own_parameters, slice_of(name))))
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

// An aim's rows may be read back by --shots, where a whole velocity cancels --heading. So they also hold the
// spin if the heading has turned that.
static const char *usual_columns(const Request *request) {
    const bool may_have_more = request->balls.random.count > 0 && request->scope.variables.count > 0;
    if (!request->aims)
        return shot_ball_count(&request->shot) > 1 || may_have_more ? DEFAULT_COLUMNS ",ball"
                                                                    : DEFAULT_COLUMNS;
    const Vec3 spin = request->shot.ball.spin;
    return request->goal.heading != 0 && (spin.x != 0 || spin.z != 0) ? AIM_COLUMNS ",wx,wy,wz" : AIM_COLUMNS;
}

bool app_choose_columns(const App *app, const char *list, Columns *columns, Problem *problem) {
    const Request *request = app->request;
    Slice rest = slice_of(list ? list : usual_columns(request));
    columns->count = 0;
    for (scan_span(&rest, ", "); !slice_is_empty(rest); scan_span(&rest, ", ")) {
        const Slice name = scan_until(&rest, ", ");
        Column column = 0;
        while (!slice_is(name, app->column_names.at[column]))
            if (!app->column_names.at[++column])
                return refuse_column(app, name, problem);
        if (!check_column(app, column, problem))
            return false;
        ARRAY_PUSH(*columns, column);
    }
    if (list || !request_has_many_shots(request))
        return columns->count > 0 || REFUSE(problem, "the list is empty; write one like t,x,y");
    ARRAY_PUSH(*columns, COLUMN_SHOT);
    for (int i = 0; i < request->sweeps.count; i++)
        ARRAY_PUSH(*columns, (Column)(COLUMN_SWEEP + request->sweeps.at[i].parameter));
    return true;
}

// Each once, however many shots and threads there are.
static void give_hint(Hint hint, real value) {
    static atomic_bool given[HINTS];
    if (!atomic_exchange(&given[hint], true))
        stream_say(
            hint == HINT_SETTLE
                ? "warning: the ball makes thousands of tiny hops and loses no energy; --settle %.1g makes it slide instead"
            : hint == HINT_NO_ROWS
                ? "warning: --from %g leaves a run no rows; without it, --last shows when and why the run ends"
                : "warning: at t = %.6g closing surfaces have driven the ball through a million bounces; it loses its rebound between them",
            (double)value);
}

// The columns are those of the plot if there is one, and else of the table.
static bool app_open(App *app, Columns *columns, Problem *problem) {
    const Request *request = app->request;
    const char *format = request->format ? request->format : request->plot ? "gnuplot" : "csv";
    if (strcasecmp(format, "gnuplot") == 0)
        app->draw = gnuplot_write;
    if (strcasecmp(format, "svg") == 0)
        app->draw = svg_write;
    app->table = (Table){.column_names = &app->column_names,
                         .precision = request->precision ? request->precision : DECIMAL_USUAL_DIGITS};
    if (!app_choose_columns(app, request->columns, columns, problem))
        return LOCATE(problem, "--columns");
    app->sink = columns_sink(columns->items, columns->count, request->rows, request->apex);
    app->sink.write = table_write_row;
    app->sink.hint = give_hint;
    app->heading = columns_include(columns->items, columns->count, COLUMN_HEADING);
    if (!app->draw && !table_choose(&app->table, format, columns, problem))
        return false;
    if (request->plot && !app_choose_plot(app, columns, problem))
        return LOCATE(problem, "--plot");
    app->needs_boundary = columns_include(columns->items, columns->count, COLUMN_ARCLENGTH) ||
                          columns_include(columns->items, columns->count, COLUMN_SINE);
    return true;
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

bool app_run_shot(const App *app, const Shot *shot, RowWriter *writer, Problem *problem) {
    Sink sink = app->sink;
    sink.context = writer;
    return run_shot(&app->geometry, shot, &sink, problem);
}

static bool run_one(const App *app, Problem *problem) {
    char text[1 << 15];
    Outlet outlet;
    Buffer out = buffer_on(text, sizeof text, outlet_drain, &outlet);
    app_open_outlet(app, &outlet);
    outlet_watch(&out);
    RowWriter writer = {&app->table, &out, {.number = 1, .boundary = &app->boundary}, isatty(STDOUT_FILENO)};
    const bool ok = app_run_shot(app, &app->request->shot, &writer, problem);
    outlet_watch(NULL);
    buffer_flush(&out);
    return ok && outlet_verdict(&outlet, problem);
}

// The header of --shots tells which variables change, so it is read before the scene is built.
static bool answer_many(App *app, Problem *problem) {
    Source source;
    bool ok = source_open(&source, app, problem);
    if (app->request->shots)
        app->parameters = &source.shots.form.parameters;
    ok = ok && app_build(app, problem) && source_check(&source, problem) &&
         (app->draw ? app_draw_many : app_run_many)(app, &source, problem);
    app->parameters = &app->request->parameters; // those of --shots end with the source
    source_close(&source);
    return ok;
}

// Everything that can be refused is checked before anything is written.
static bool answer(App *app, Problem *problem) {
    const Request *request = app->request;
    if (request->measurements || request->unknowns.count > 0)
        return app_fit(app, problem);
    if (request_has_many_shots(request))
        return answer_many(app, problem);
    if (!app_build(app, problem) || !run_check_start_with_hint(&app->geometry, &request->shot, problem))
        return false;
    effect_warn(request, &request->shot, 0);
    if (request->action == ACTION_PRINT_SCENE) {
        Draft draft;
        const bool ok = scene_text_write(draft_open(&draft), request, 0, problem);
        return draft_send(&draft, problem) && ok;
    }
    return request->aims ? app_aim(app, problem) : app->draw ? app_draw(app, problem) : run_one(app, problem);
}

bool app_run(const Request *request, Problem *problem) {
    App app = {request, &request->parameters, .column_names = column_names_new(&request->parameters)};
    Columns columns = {0};
    const bool ok = app_open(&app, &columns, problem) && answer(&app, problem);
    free(columns.items);
    free(app.table.columns.items);
    free(app.variables.items);
    free(app.changing.items);
    free(app.read_again.items);
    column_names_free(&app.column_names);
    boundary_free(&app.boundary);
    geometry_free(&app.geometry);
    return ok;
}
