// A picture of the request's shots. It holds so few that one thread runs them.
#include "app/app.h"
#include "picture/canvas.h"

#include <inttypes.h>

// A map has no more cells along a side, which are then two or three pixels wide.
enum { MAP_SIDE_MAX = 256 };

// A map shows every so many of a sweep's values.
static uint64_t map_stride(const Sweep *sweep) {
    return 1 + (sweep->count - 1) / MAP_SIDE_MAX;
}

// The side of a map's cell along this column; 0 unless the column is a sweep in even steps.
static real cell_side(const Sweeps *sweeps, Column column) {
    for (const Sweep *sweep = sweeps->at; sweep < sweeps->at + sweeps->count; sweep++)
        if (column == COLUMN_SWEEP + sweep->parameter && sweep->kind == SWEEP_GRID && !sweep->list &&
            sweep->count > 1)
            return fabs(sweep->to - sweep->from) * (real)map_stride(sweep) / (real)(sweep->count - 1);
    return 0;
}

// A coloured plot is a map if its axes are the only two sweeps, and each point of their grid has one row.
// Returns the sides of a cell, or zero.
static Vec3 map_cell(const Request *request, const Plot *plot) {
    const Sweeps *sweeps = &request->sweeps;
    const Vec3 cell = {cell_side(sweeps, plot->columns[0]), cell_side(sweeps, plot->columns[1]), 0};
    const bool is_grid =
                   sweeps->count == 2 && cell.x > 0 && cell.y > 0 && plot->columns[0] != plot->columns[1],
               has_one_row =
                   plot->rows == ROWS_LAST && !request->shots && shot_ball_count(&request->shot) == 1;
    return plot->is_coloured && is_grid && has_one_row ? cell : VEC3_ZERO;
}

// The first number from this one on of a shot that the picture has room for.
static uint64_t next_shot(const Picture *picture, const Sweeps *sweeps, uint64_t number) {
    if (!picture_is_map(picture))
        return picture_next_shot(picture, number);
    const uint64_t length = sweeps->at[1].count, across = map_stride(&sweeps->at[0]),
                   along = map_stride(&sweeps->at[1]);
    const uint64_t row = (number - 1) / length, place = ((number - 1) % length + along - 1) / along * along;
    return 1 + (row % across == 0 && place < length ? row * length + place
                                                    : (row / across + 1) * across * length);
}

bool app_choose_plot(App *app, Columns *columns, Problem *problem) {
    const Request *request = app->request;
    if (!app->draw)
        return REFUSE(
            problem,
            "a plot is a picture, and %s is a table; use --format gnuplot or svg, or --columns for a table",
            request->format);
    if (!app_choose_columns(app, request->plot, columns, problem))
        return false;
    if (columns->count != 2 && columns->count != 3)
        return REFUSE(
            problem,
            "it takes two columns or three, not %zu; write X,Y, such as t,y, or X,Y,C to colour by C",
            columns->count);
    for (const Column *column = columns->items; column < columns->items + 2; column++)
        if (column_is_text(*column))
            return REFUSE(
                problem,
                "the column %s is text; only numbers can be plotted, but a third column may be text, as in x,y,%s",
                app->column_names.at[*column], app->column_names.at[*column]);
    const RowChoice rows = request->aims ? ROWS_LAST : request->rows; // an aimed shot has one row
    app->plot = (Plot){{columns->items[0], columns->items[1], columns->items[columns->count - 1]},
                       rows,
                       request->apex,
                       &app->column_names,
                       .is_coloured = columns->count == 3};
    app->plot.cell = map_cell(request, &app->plot);
    return true;
}

Picture app_picture(const App *app, const Vec3 *target) {
    const Request *request = app->request;
    Picture picture = picture_of(&app->geometry, &request->shot, target);
    picture.from = request->from;
    picture.plays = app->draw == svg_write;
    picture.plot = request->plot ? &app->plot : NULL;
    picture.framing = request->framing;
    if (request->plot && !request->framing.window_is_typed)
        picture.framing.window = AABB_EVERYWHERE;
    return picture;
}

bool app_show(const App *app, Picture *picture, Problem *problem) {
    if (!picture_finish(picture, problem))
        return false;
    Draft draft;
    app->draw(&picture->display, draft_open(&draft));
    return draft_send(&draft, problem);
}

static int sweep_digits(const Sweep *sweep) {
    const real step = fabs(sweep->to - sweep->from) / (real)sweep->count;
    return step > 0 ? digits_for(larger(fabs(sweep->from), fabs(sweep->to)), step, 4) : 4;
}

// The colours need not tell a random value, nor one that an axis does.
static bool is_detail(const App *app, Parameter parameter) {
    const Column column = (Column)(COLUMN_SWEEP + (unsigned)parameter), *plotted = app->plot.columns;
    return app->request->sweeps.random >> parameter & 1 ||
           (app->request->plot && (plotted[0] == column || plotted[1] == column));
}

static void add_values(Caption *caption, const App *app, const Variation *swept, bool details) {
    const Request *request = app->request;
    for (const Sweep *sweep = request->sweeps.at; sweep < request->sweeps.at + request->sweeps.count; sweep++)
        if (is_detail(app, sweep->parameter) == details)
            caption_add(caption, "%s%s = %.*g", caption->width > 0 ? ", " : "", sweep->name,
                        request->precision ? request->precision : sweep_digits(sweep),
                        (double)(swept->value[sweep->parameter] + 0.0));
}

static Caption caption_of(const App *app, const ShotRange *range, uint64_t number, const Variation *swept) {
    Caption caption = {0};
    if (range->row.label)
        caption_add(&caption, "%s", range->row.label);
    else if (app->request->shots)
        caption_add(&caption, "shot %" PRIu64, number);
    add_values(&caption, app, swept, false);
    const size_t before = strlen(caption.text);
    add_values(&caption, app, swept, true);
    caption.detail = strlen(caption.text) - before;
    return caption;
}

// Where variables change, each shot has its own surfaces. Too many to keep, they are made again when the
// picture needs them.
typedef struct {
    Variant first, other;    // the picture's scene is that of the first shot that can run
    ARRAY(ShotRange) ranges; // those that the picture has shots of, without their labels
    bool has_labels; // among the first rows of --shots. Then the column `shot` is text in all of them.
} Scenes;

static const Geometry *remake_shot(void *context, uint64_t number, Shot *shot) {
    Scenes *scenes = context;
    const ShotRange *range = scenes->ranges.items;
    while (number >= range->number + range->count)
        range++;
    return &shot_range_shot(range, number - range->number, &scenes->other, &(Variation){0}, shot,
                            &(Problem){0})
                ->geometry;
}

static bool draw_shot(Scenes *scenes, const ShotRange *range, uint64_t number, Picture *picture,
                      Problem *problem) {
    const bool is_first = scenes->ranges.count == 0;
    Variation swept;
    Shot shot;
    const App *app = shot_range_shot(range, number - range->number,
                                     is_first ? &scenes->first : &scenes->other, &swept, &shot, problem);
    if (!app)
        return false;
    if (is_first) {
        picture->geometry = &app->geometry;
        picture->shot = &app->request->shot;
    }
    if (is_first || scenes->ranges.items[scenes->ranges.count - 1].number != range->number)
        ARRAY_PUSH(scenes->ranges, ((ShotRange){{.values = range->row.values}, range->number, range->count}));
    picture->from = app->request->from;
    const Caption caption = caption_of(app, range, number, &swept);
    const char *label = !scenes->has_labels ? NULL : range->row.label ? range->row.label : "";
    return picture_add(picture, &app->geometry, &shot,
                       (ShotTag){number, label, .swept = &swept, .boundary = &app->boundary}, &caption,
                       problem);
}

bool app_draw_many(const App *app, Source *source, Problem *problem) {
    const Sweeps *sweeps = &app->request->sweeps;
    Scenes scenes = {.first.base = app, .other.base = app};
    ARRAY_EACH(const ShotRange, range, source->ahead)
        scenes.has_labels |= range->row.label != NULL;
    Picture picture = app_picture(app, NULL);
    picture.remake = app_has_variants(app) ? remake_shot : NULL;
    picture.context = &scenes;
    picture.changing = app->changing;
    picture.period = sweeps_size(sweeps) / (app->request->shots ? 1 : sweeps->at[0].count);
    picture_expect(&picture, sweeps_size(sweeps));
    for (ShotRange range; source_take(source, UINT64_MAX, true, &range); shot_range_free(&range))
        for (uint64_t number = range.number;
             (number = next_shot(&picture, sweeps, number)) < range.number + range.count; number++)
            if (!draw_shot(&scenes, &range, number, &picture, problem)) {
                shot_range_locate(&range, number - range.number, app, problem);
                stream_say("%s", problem->text);
                source->failures++;
            }
    if (picture_is_map(&picture) && map_stride(&sweeps->at[0]) * map_stride(&sweeps->at[1]) > 1)
        stream_say(NOTE "shows an even choice of the shots, at most %d along each side", MAP_SIDE_MAX);
    const bool ok = (source->failed || app_show(app, &picture, problem)) && source_verdict(source, problem);
    picture_free(&picture);
    variant_close(&scenes.first);
    variant_close(&scenes.other);
    free(scenes.ranges.items);
    return ok;
}

bool app_draw(const App *app, Problem *problem) {
    Picture picture = app_picture(app, NULL);
    const bool ran = picture_add(&picture, &app->geometry, &app->request->shot,
                                 (ShotTag){.number = 1, .boundary = &app->boundary}, &(Caption){0}, problem);
    const bool ok = app_show(app, &picture, problem) && ran;
    picture_free(&picture);
    return ok;
}
