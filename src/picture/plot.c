// Records the tracks of a plot. A column may be any function of a row, so a line is sampled by asking for
// rows. Where an event changes a column, the line jumps from the segment's end to the event's row.
#include "observe/report.h"
#include "picture/track.h"

enum {
    LINE_POINTS_MAX = 16000, // and then it is coarsened
    DOUBLINGS_MAX = 3,       // of the error: to most of a pixel, so that a line that fills the page fits
    DENSE_POINTS = 2000,     // more than a page has pixels across, so no corner stands out
    FULL_LINES = 8,          // of one shot; more share the points of so many
    STEPS_MAX = 5000000,     // segments and rows: a few seconds' work
    TEXTS_MAX = 1000,        // in a column of colours; any more all count as one
};

// How far a line's colour may stray, relative to its range: less than one shade.
#define SHADE_ERROR 0.005

typedef struct {
    Tracks tracks;
    Tracer *tracers; // one for each
    Row *latest;     // one for each track: the ball's latest row
    const PlotReader *reader;
    bool is_sampled; // the lines follow the segments, and not the rows
    const Report *report;
    uint64_t steps;
    size_t ended;   // how many tracks are cut short
    Track *track;   // of the present row or segment
    Tracer *tracer; // likewise
} Plotter;

static bool is_of_event(Column column) {
    return column >= COLUMN_EVENT && column <= COLUMN_PART;
}

bool plot_is_scatter(const Plot *plot) {
    return plot->rows == ROWS_EVENTS || plot->rows == ROWS_LAST || is_of_event(plot->columns[0]) ||
           is_of_event(plot->columns[1]) || (plot->is_coloured && is_of_event(plot->columns[2]));
}

// NAN if it is empty. A shot is its number, even if it has a label.
static real value_of(Column column, const Row *row, ShotTag tag) {
    if (column_offset(column))
        return row_number(row, column_offset(column));
    tag.label = NULL;
    const Cell cell = column_cell(column, row, &tag);
    return cell.kind == CELL_NUMBER ? cell.number : cell.kind == CELL_COUNT ? (real)cell.count : NAN;
}

// As a table has it, but with a word for an empty cell.
static Caption text_of(const PlotReader *reader, Column column, const Row *row) {
    NameBuffer buffer;
    Cell cell = column_cell(column, row, &reader->tag);
    if (cell.kind == CELL_NAMES && (column == COLUMN_PART || column == COLUMN_BALL))
        cell = table_name_cell(column, &reader->names, row, &buffer);
    Caption text = {0};
    if (cell.kind == CELL_LABEL) {
        caption_add(&text, "%s", cell.label);
    } else if (cell.kind == CELL_NAMES) {
        const bool is_path = column == COLUMN_PATH;
        caption_add_surfaces(&text, &reader->names, is_path ? reader->tag.path : row->surfaces,
                             is_path ? row->bounces : 1);
    }
    if (text.width == 0)
        caption_add(&text, "no %s",
                    column == COLUMN_PATH   ? "bounce"
                    : column == COLUMN_SHOT ? "label"
                                            : reader->plot->names->at[column]);
    return text;
}

static real colour_value(const PlotReader *reader, const Row *row) {
    const Column column = reader->plot->columns[2];
    if (!column_is_text(column) && !(column == COLUMN_SHOT && reader->tag.label))
        return value_of(column, row, reader->tag);
    const Caption text = text_of(reader, column, row);
    Captions *texts = reader->texts;
    size_t place = 0;
    while (place < texts->count && strcmp(texts->items[place].text, text.text) != 0)
        place++;
    if (place == texts->count && place < TEXTS_MAX)
        ARRAY_PUSH(*texts, text);
    return (real)place;
}

// What the value's rounding is relative to: a part of a vector has that of the whole.
static real magnitude_of(Column column, const Row *row, real value) {
    if (column >= COLUMN_X && column <= COLUMN_Z)
        return vec3_largest(row->position);
    if (column >= COLUMN_VX && column <= COLUMN_VZ)
        return vec3_largest(row->velocity);
    if (column >= COLUMN_WX && column <= COLUMN_WZ)
        return vec3_largest(row->spin);
    return fabs(value) + (column == COLUMN_ENERGY ? vec3_dot(row->velocity, row->velocity) : 0);
}

// Takes the row's point into the track's box and noise. False if it lacks a value. The view is not known yet,
// but it is no smaller than that box, which thus gives the error of the line's tracer, if there is one.
static bool measure(Track *track, Tracer *tracer, const PlotReader *reader, const Row *row, Vec3 *at) {
    const Plot *plot = reader->plot;
    *at = (Vec3){value_of(plot->columns[0], row, reader->tag), value_of(plot->columns[1], row, reader->tag),
                 plot->is_coloured ? colour_value(reader, row) : 0};
    if (aabb_contains(track->box, *at))
        return true;
    if (!isfinite(at->x) || !isfinite(at->y) || !isfinite(at->z))
        return false;
    const Vec3 magnitude = {magnitude_of(plot->columns[0], row, at->x),
                            magnitude_of(plot->columns[1], row, at->y),
                            plot->is_coloured ? magnitude_of(plot->columns[2], row, at->z) : 0};
    track->noise = vec3_larger(track->noise, vec3_scale(magnitude, RESOLUTION));
    track->box = aabb_including(track->box, *at);
    if (tracer) {
        const Aabb box = aabb_is_everywhere(tracer->range) ? track->box : tracer->range;
        const Vec3 error =
            vec3_larger(vec3_scale(vec3_sub(box.max, box.min), PICTURE_ERROR / 2), track->noise);
        const real shade = larger(SHADE_ERROR * (track->box.max.z - track->box.min.z), track->noise.z);
        tracer->error = vec3_larger(vec3_with(error, 2, shade), vec3_divide((Vec3){1, 1, 1}, RANGE_MAX));
    }
    return true;
}

void plot_add_dot(Track *track, const PlotReader *reader, const Row *row) {
    Vec3 at;
    if (measure(track, NULL, reader, row, &at))
        ARRAY_PUSH(track->dots, ((Waypoint){row->time, .at = at}));
}

// Of two points that only rounding tells apart, an event's row is the exact one, and a segment's end is not.
static void add_corner(Plotter *plotter, Waypoint point, bool is_exact) {
    const Track *track = plotter->track;
    Waypoint *last = track->line.count > 0 ? polyline_last(&track->line) : NULL;
    point.corner = true;
    if (!last || !aabb_contains(box_padded((Aabb){last->at, last->at}, track->noise), point.at))
        tracer_add(plotter->tracer, point);
    else if (is_exact)
        last->at = point.at;
}

// Of the present segment.
static Waypoint point_at(const void *context, real s) {
    const Plotter *plotter = context;
    const Row row = report_sample_at(plotter->report, s);
    Waypoint point = {.time = row.time};
    measure(plotter->track, plotter->tracer, plotter->reader, &row, &point.at);
    return point;
}

// Turns to the ball's track. False if it has none that goes on.
static bool turn_to(Plotter *plotter, uint32_t ball) {
    const size_t count = plotter->tracks.count, index = ball < count ? ball : count - 1;
    plotter->track = &plotter->tracks.items[index];
    plotter->tracer = &plotter->tracers[index];
    return (ball < count || plot_is_scatter(plotter->reader->plot)) && !plotter->track->cut_short;
}

// After the present track has got as far as this time. False if the run may end.
static bool count_step(Plotter *plotter, real time) {
    plotter->track->duration = time;
    plotter->track->cut_short |= plotter->tracer->is_full;
    plotter->ended += plotter->track->cut_short;
    return ++plotter->steps <= STEPS_MAX && plotter->ended < plotter->tracks.count;
}

static bool plot_segment(void *context, uint32_t ball, const Trajectory *path, real time) {
    Plotter *plotter = context;
    if (!turn_to(plotter, ball) || isinf(path->end) || time + path->end * path->unit < plotter->track->from)
        return true;
    const real begin = trajectory_s_at(path, plotter->track->from - time);
    const Waypoint start = point_at(plotter, begin);
    Waypoint end = point_at(plotter, path->end);
    if (!isfinite(start.at.x + start.at.y + start.at.z)) // a sweep's value may be infinite
        return false;
    end.corner = true;
    add_corner(plotter, start, false);
    tracer_sample(plotter->tracer, point_at, plotter, (Interval){begin, path->end}, start.at, end);
    return count_step(plotter, time + path->end * path->unit);
}

// An escape takes back what came after the last event. The other events that are left out here change no
// column, and come before the segment that they lie on.
static void add_row_to_line(Plotter *plotter, const Row *row) {
    Track *track = plotter->track;
    while (row->event == EVENT_ESCAPE && track->line.count > 0 &&
           polyline_last(&track->line)->time > row->time * (1 + SAME_TIME))
        tracer_drop_last(plotter->tracer);
    Waypoint point = {.time = row->time};
    if (row->time < first_time(track->from) ||
        !measure(track, plotter->tracer, plotter->reader, row, &point.at))
        return;
    if (row->event == EVENT_START || row->event == EVENT_BOUNCE || row->last)
        add_corner(plotter, point, true);
    else if (!plotter->is_sampled)
        tracer_add(plotter->tracer, point);
}

// The line of a ball whose last row is a rest goes on to the end of the run, or with --samples to the time
// limit. This waits until the run is over, since another ball may start a resting ball again.
static void extend_resting_lines(Plotter *plotter) {
    const Track *first = plotter->tracks.items;
    const real limit = first->shot.schedule.time;
    bool has_samples_to_limit = plotter->reader->plot->rows == ROWS_SAMPLES && isfinite(limit);
    real end = 0;
    for (size_t ball = 0; ball < plotter->tracks.count; ball++) {
        end = larger(end, plotter->latest[ball].time);
        has_samples_to_limit &= plotter->latest[ball].event != EVENT_END;
    }
    end = has_samples_to_limit ? limit : end;
    for (uint32_t ball = 0; ball < plotter->tracks.count; ball++) {
        Row row = plotter->latest[ball];
        if (row.event != EVENT_REST || end < first->from || !turn_to(plotter, ball))
            continue;
        row.shot = &first->shot; // the run's own shot, contact and surfaces are gone
        row.contact = NULL;
        row.surfaces = NULL;
        row.last = true; // so that it is a corner of the line
        row.time = larger(row.time, first->from);
        if (plotter->track->line.count == 0)
            add_row_to_line(plotter, &row);
        row.time = end;
        add_row_to_line(plotter, &row);
    }
}

static bool plot_row(void *context, const Row *row) {
    Plotter *plotter = context;
    if (!turn_to(plotter, row->ball))
        return ++plotter->steps <= STEPS_MAX;
    Track *track = plotter->track;
    const bool is_scatter = plot_is_scatter(plotter->reader->plot);
    if (!is_scatter) {
        add_row_to_line(plotter, row);
        plotter->latest[row->ball] = *row;
    }
    if (row->time < first_time(track->from))
        return true;
    if (is_scatter || row->event == EVENT_APEX) {
        track->cut_short = track->dots.count == PLOT_DOTS_MAX;
        if (!track->cut_short)
            plot_add_dot(track, plotter->reader, row);
    }
    return count_step(plotter, row->time);
}

// A game loop has no state between its frames, and estimates exist only in the rows, so their lines join
// rows.
bool plot_record(Tracks tracks, const PlotReader *reader, Aabb window, const Geometry *geometry,
                 Problem *problem) {
    const Plot *plot = reader->plot;
    Sink sink = columns_sink(plot->columns, plot->is_coloured ? 3 : 2,
                             plot->rows == ROWS_LAST ? ROWS_LAST : ROWS_EVENTS, plot->apex);
    const bool is_line = !plot_is_scatter(plot),
               joins_rows = is_line && (tracks.items->shot.schedule.stepped || sink.estimates.force ||
                                        sink.estimates.lyapunov || sink.estimates.uncertainty);
    Plotter plotter = {tracks, memory_new(tracks.count, sizeof(Tracer)),
                       memory_new(tracks.count, sizeof(Row)), reader, .is_sampled = is_line && !joins_rows};
    const size_t most =
        (size_t)LINE_POINTS_MAX * FULL_LINES / (tracks.count > FULL_LINES ? tracks.count : FULL_LINES);
    for (size_t i = 0; i < tracks.count; i++)
        plotter.tracers[i] =
            (Tracer){&tracks.items[i].line, .range = aabb_along_z(window), most, DOUBLINGS_MAX};
    sink.rows = joins_rows ? ROWS_ALL : sink.rows;
    sink.from = plotter.is_sampled ? 0 : tracks.items->from; // an earlier rest or escape bears on a line
    sink.write = plot_row;
    sink.trace = plotter.is_sampled ? plot_segment : NULL;
    sink.context = &plotter;
    sink.report = &plotter.report;
    const bool ok = run_shot(geometry, &tracks.items->shot, &sink, problem);
    if (is_line && plotter.steps <= STEPS_MAX)
        extend_resting_lines(&plotter);
    ARRAY_EACH(Track, track, tracks) {
        track->cut_short |= plotter.steps > STEPS_MAX;
        Tracer *tracer = &plotter.tracers[track - tracks.items];
        tracer_thin(tracer, true); // the error was smaller for its first points
        if (track->line.count > DENSE_POINTS)
            tracer_coarsen(tracer);
        track_fit_box(track);
        // A line that goes nowhere would not show.
        if (track->line.count > 0 && aabb_extent(box_with(track->box, 2, 0, 0)) == 0)
            ARRAY_PUSH(track->dots, track->line.items[0]);
    }
    free(plotter.tracers);
    free(plotter.latest);
    return ok;
}
