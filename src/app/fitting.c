// --fit: reads the measurements and the names of --free, and writes what the regression finds as a table, a
// scene or a picture.
#include "app/regression.h"
#include "output/decimal.h"

#include <errno.h>

enum { MEASUREMENTS_MAX = 1000000 };

#define FRAME_JITTER 0.1 // of the first interval

static int by_time(const void *a, const void *b) {
    const Measurement *first = a, *second = b;
    return COMPARE_OR(first->time, second->time,
                      COMPARE_OR(first->column, second->column, COMPARE(first->value, second->value)));
}

static bool add_measurements(Measurements *measurements, const Variation *row, bool of_bounces,
                             Problem *problem) {
    const real time = row->value[MEASURED_TIME];
    if (of_bounces && measurements->count > 0 && time <= measurements->items[measurements->count - 1].time)
        return REFUSE(
            problem,
            "t does not rise, yet a table of t alone has the times of successive bounces; for a track, name its other columns x, y, z, vx, vy or vz");
    if (!of_bounces && time < 0)
        return REFUSE(problem, "t is %g, but the run starts at 0; shift the times, or leave the row out",
                      (double)time);
    for (Parameter column = 0; column < MEASURED_TIME + (Parameter)of_bounces; column++)
        if (variation_has(row, column))
            ARRAY_PUSH(*measurements, ((Measurement){time, row->value[column], column}));
    return measurements->count <= MEASUREMENTS_MAX ||
           REFUSE(problem, "the table has more than the limit of %d values", MEASUREMENTS_MAX);
}

// The frames of a video, unlike most bounces, come at one interval, to within the rounding of their times.
static bool are_frames(const Measurements *times) {
    const Measurement *at = times->items;
    bool are_even = times->count > 2;
    for (size_t i = 2; i < times->count; i++)
        are_even &= fabs((at[i].time - at[i - 1].time) / (at[1].time - at[0].time) - 1) < FRAME_JITTER;
    return are_even;
}

static bool read_measurements(const App *app, Measurements *measurements, Problem *problem) {
    const char *path = app->request->measurements;
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return CANNOT_OPEN(problem, path, errno);
    const TableForm form = measured_form(app->column_names.at);
    ShotsReader table;
    bool ok = shots_open(&table, file, text_name(path), &form, true, problem);
    const bool of_bounces = table.parameters == parameter_bit(MEASURED_TIME);
    ShotRow row;
    for (ReadResult result; ok && (result = shots_read(&table, &row, problem)) != READ_END;) {
        ok = result == READ_ONE;
        if (ok && variation_has(&row.values, MEASURED_TIME) &&
            !add_measurements(measurements, &row.values, of_bounces, problem))
            ok = LOCATE(problem, "%s:%zu", table.text.name, row.line_number);
    }
    if (ok && of_bounces && table.has_unknown_columns && are_frames(measurements))
        ok = REFUSE(
            problem,
            "%s seems to be a track, but only its t is known; name the other columns x, y, z, vx, vy or vz, or leave them out if these are times of bounces",
            table.text.name);
    shots_close(&table);
    if (file != stdin)
        fclose(file);
    ARRAY_SORT(*measurements, by_time);
    return ok;
}

static bool take_unknowns(const Request *request, Regression *regression, Problem *problem) {
    if (request->unknowns.count == 0)
        return REFUSE(problem, "--fit needs the names to find; add --free, such as --free restitution,y");
    if (request->unknowns.count > UNKNOWNS_MAX)
        return REFUSE(problem, "--free may have %d names at most", UNKNOWNS_MAX);
    regression->count = (int)request->unknowns.count;
    regression->unknowns = request->unknowns.items;
    ARRAY_EACH(const Parameter, parameter, request->unknowns) {
        if (regression->freed >> *parameter & 1)
            return REFUSE(problem, "--free has %s twice; leave one out",
                          request->parameters.names[*parameter]);
        regression->freed |= parameter_bit(*parameter);
    }
    if (regression->freed & VELOCITY_PARAMETERS && regression->freed & RANKED_PARAMETERS)
        return REFUSE(
            problem, "--free has the velocity twice; free either vx, vy and vz, or speed, angle and heading");
    return true;
}

static bool check_request(const Request *request, Problem *problem) {
    if (!request->measurements)
        return REFUSE(problem, "--free needs measurements; add --fit FILE");
    if (request->aims || request_has_many_shots(request))
        return REFUSE(problem, "--fit finds one shot; leave out --aim, --sweep, --vary and --shots");
    if (request->columns)
        return REFUSE(problem, "--fit always prints name,value,error; leave out --columns");
    return strcmp(request->measurements, "-") != 0 || !request->has_read_input ||
           REFUSE(problem,
                  "--fit: standard input cannot hold both the scene and the measurements; put one in a file");
}

// The first bounce only sets the clock.
static bool check_count(const Regression *regression, const char *path, Problem *problem) {
    const size_t count = regression->measurements.count,
                 values = count - (count > 0 && regression_is_of_bounces(regression));
    return values >= (size_t)regression->count ||
           REFUSE(problem, "%s has %zu %s%s for %d unknown%s; measure more, or free fewer names",
                  text_name(path), values, values < count ? "interval" : "value", values == 1 ? "" : "s",
                  regression->count, regression->count == 1 ? "" : "s");
}

// The table.

static void write_row(FILE *out, const Table *table, const char *name, real value, real error) {
    const TableFormat *format = table->format;
    char number[DECIMAL_ROOM], spread[DECIMAL_ROOM];
    *decimal_write(number, value + 0.0, table->precision) = '\0';
    *decimal_write(spread, isnan(error) ? 0 : error, table->precision) = '\0';
    const char *cell = isnan(error) ? format->empty : spread;
    if (format->json)
        fprintf(out, "{\"name\":\"%s\",\"value\":%s,\"error\":%s}\n", name, number, cell);
    else
        fprintf(out, "%s%s%s%s%s\n", name, format->divider, number, format->divider, cell);
}

static void write_table(FILE *out, const App *app, const Regression *regression) {
    const TableFormat *format = app->table.format;
    if (!format->json && !app->request->no_header)
        fprintf(out, "name%svalue%serror\n", format->divider, format->divider);
    for (int i = 0; i < regression->count; i++)
        write_row(out, &app->table, app->parameters->names[regression->unknowns[i]], regression->best.at[i],
                  regression->errors[i]);
    write_row(out, &app->table, "rms", regression->rms, NAN);
}

// The picture.

// Whether the picture has an axis that shows this measurement.
static bool is_shown(const App *app, Parameter measured) {
    const Column column = measured == MEASURED_TIME ? COLUMN_T : (Column)(COLUMN_X + measured);
    if (!app->request->plot)
        return measured < MEASURED_VX || measured == MEASURED_TIME;
    return columns_include(app->plot.columns, 2, column) ||
           (measured >= MEASURED_VX && measured < MEASURED_TIME &&
            columns_include(app->plot.columns, 2, COLUMN_SPEED));
}

// What was not measured at a time is taken from the fitted run, and so is the clock of the bounces.
static Polyline measured_points(const App *app, const Regression *regression, const Shot *shot) {
    const Measurements *all = &regression->measurements;
    Track track = {.box = AABB_EMPTY};
    Plot axes = app->plot;
    axes.is_coloured = false;
    const PlotReader reader = {&axes, .tag.boundary = &app->boundary};
    real shift = 0;
    for (size_t i = 0; i < all->count; i++)
        shift += (regression->states[i].time - all->items[i].time) / (real)all->count;
    for (size_t i = 0; i < all->count;) {
        const real time = all->items[i].time;
        Row row = regression->states[i];
        bool is_seen = false;
        for (unsigned taken = 0;
             i < all->count && all->items[i].time == time && !(taken >> all->items[i].column & 1); i++) {
            const Measurement *measured = &all->items[i];
            *measured_field(&row, measured->column) = measured->value;
            taken |= 1U << measured->column;
            is_seen |= is_shown(app, measured->column);
        }
        row.time += shift;
        row.shot = shot;
        row.energy = ball_energy(&shot->ball, row.position, row.velocity, row.spin, shot->world.gravity);
        if (is_seen && app->request->plot)
            plot_add_dot(&track, &reader, &row);
        else if (is_seen)
            ARRAY_PUSH(track.dots, ((Waypoint){row.time, .at = row.position}));
    }
    return track.dots;
}

// The run is drawn as far as it was measured, unless the command line says how far.
static bool draw(const App *app, const Regression *regression, Shot shot, Problem *problem) {
    const Request *request = app->request;
    if (request->ranks[setting_by_name(slice_of("time"), AS_OPTION) - settings] < request->launch.rank)
        shot.schedule.time = regression->states[regression->measurements.count - 1].time;
    Picture picture = app_picture(app, NULL);
    picture.shot = &shot;
    picture.measured = measured_points(app, regression, &shot);
    if (picture.measured.count == 0)
        stream_say(NOTE "has no measured points, since none of its axes was measured");
    const bool ok = picture_add(&picture, &app->geometry, &shot,
                                (ShotTag){.number = 1, .boundary = &app->boundary}, &(Caption){0}, problem) &&
                    app_show(app, &picture, problem);
    free(picture.measured.items);
    picture_free(&picture);
    return ok;
}

static bool write_answer(Regression *regression, Problem *problem) {
    Shot shot;
    const App *app = regression_shot(regression, regression->best.at, &shot, problem);
    effect_warn(app->request, &shot, regression->freed);
    if (app->draw && app->request->action != ACTION_PRINT_SCENE)
        return draw(app, regression, shot, problem);
    Request fitted = *app->request;
    fitted.shot = shot;
    fitted.surfaces.list.items = (Surface *)app->geometry.surfaces;
    fitted.surfaces.list.count = app->geometry.surface_count;
    Draft draft;
    FILE *out = draft_open(&draft);
    bool ok = true;
    if (app->request->action == ACTION_PRINT_SCENE)
        ok = scene_text_write(out, &fitted, regression->freed, problem);
    else
        write_table(out, app, regression);
    return draft_send(&draft, problem) && ok;
}

bool app_fit(App *app, Problem *problem) {
    const Request *request = app->request;
    Regression regression = {.variant.base = app};
    const bool ok = check_request(request, problem) && take_unknowns(request, &regression, problem) &&
                    read_measurements(app, &regression.measurements, problem) &&
                    check_count(&regression, request->measurements, problem) && app_build(app, problem) &&
                    regression_solve(&regression, problem) && write_answer(&regression, problem);
    variant_close(&regression.variant);
    free(regression.measurements.items);
    free(regression.states);
    return ok;
}
