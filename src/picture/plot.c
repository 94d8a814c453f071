// A column may be any function of a row, so the line is found by asking for rows: each segment is cut at the
// columns' extremes, and then halved until it is straight. Where an event changes a column, the line jumps
// from the segment's end to the event's row.
#include "picture/plot.h"

#include "observe/report.h"
#include "picture/simplify.h"
#include "picture/tolerance.h"

#include <stdlib.h>

#define PIECES 8 // of a segment, each too short for two extremes

enum {
    LINE_POINTS_MAX = 16000, // and then it is thinned, or ends if that frees less than a quarter
    FULL_LINES = 8,          // of one shot; more share the points of so many
    STEPS_MAX = 5000000,     // segments and rows: a few seconds' work
    PROBES = PIECES + 3,     // the pieces' ends, and one more just inside each end of the segment
    KNOTS_MAX = 3 * PROBES,
    HALVINGS_MAX = 40,
    GOLDEN_STEPS = 36, // leave 3e-8 of the bracket, in which a smooth extreme is level to rounding
};

// Of the segment: near enough to its end to show which way a column goes there.
#define JUST_INSIDE 1e-4

#define GOLDEN_SECTION 0.6180339887498949

// In errors: how far a crowded line may stray, so that one that fills the page fits.
#define CROWDED_ERROR 2

typedef struct {
    Track *track;
    const Plot *plot;
    Aabb window;
    ShotTag tag;
    bool traced; // the line follows the segments, and not the rows
    size_t points_max;
    Row latest; // only its state is read
    const Report *report;
} Plotter;

// One for each track of a shot.
typedef struct {
    Plotter *each;
    size_t count, going_on;
    const Report *report;
    uint64_t steps;
} Plotters;

// A point of the present segment.
typedef struct {
    real s;
    Waypoint point;
} Knot;

static bool is_of_contact(Column column) {
    return column >= COLUMN_NX && column <= COLUMN_FACE;
}

bool plot_is_scatter(const Plot *plot) {
    return plot->rows == ROWS_EVENTS || plot->rows == ROWS_LAST || is_of_contact(plot->columns[0]) ||
           is_of_contact(plot->columns[1]);
}

// NAN if it is empty. A shot is its number, even if it has a label.
static real value_of(Column column, const Row *row, ShotTag tag) {
    if (column_offset(column))
        return row_number(row, column_offset(column));
    tag.label = NULL;
    const Cell cell = column_cell(column, row, &tag);
    return cell.kind == CELL_NUMBER ? cell.number : cell.kind == CELL_COUNT ? (real)cell.count : NAN;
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

// Takes it into the track's box and noise. False if it lacks a value.
static bool measure(Track *track, const Plot *plot, const Row *row, ShotTag tag, Vec3 *at) {
    *at = (Vec3){value_of(plot->columns[0], row, tag), value_of(plot->columns[1], row, tag), 0};
    if (!isfinite(at->x) || !isfinite(at->y))
        return false;
    const Vec3 magnitude = {magnitude_of(plot->columns[0], row, at->x),
                            magnitude_of(plot->columns[1], row, at->y), 0};
    track->noise = vec3_larger(track->noise, vec3_scale(magnitude, RESOLUTION));
    track->box = aabb_including(track->box, *at);
    return true;
}

void plot_add_dot(Track *track, const Plot *plot, const Row *row, ShotTag tag) {
    Vec3 at;
    if (measure(track, plot, row, tag, &at))
        ARRAY_PUSH(track->dots, at);
}

// The view is not known yet, but it is no smaller than the data so far.
static Vec3 allowed_error(const Plotter *plotter) {
    const Aabb box = aabb_is_everywhere(plotter->window) ? plotter->track->box : plotter->window;
    const Vec3 error =
        vec3_larger(vec3_scale(vec3_sub(box.max, box.min), PICTURE_ERROR / 2), plotter->track->noise);
    return (Vec3){larger(error.x, 1 / RANGE_MAX), larger(error.y, 1 / RANGE_MAX), 1};
}

// A point takes the place of the one before, if no one would see that one go.
static void add_point(Plotter *plotter, Waypoint point) {
    Track *track = plotter->track;
    const Waypoint *points = track->line.items;
    const size_t count = track->line.count;
    if (track->cut_short)
        return;
    if (count >= 2 &&
        !aabb_overlaps(aabb_including(aabb_between(points[count - 2].at, points[count - 1].at), point.at),
                       plotter->window))
        track->line.count--;
    ARRAY_PUSH(track->line, point);
    track->duration = point.time;
    if (track->line.count < plotter->points_max)
        return;
    simplify(track, vec3_scale(allowed_error(plotter), 2 * CROWDED_ERROR), false);
    track->cut_short = track->line.count > plotter->points_max - plotter->points_max / 4;
}

// Each coordinate of `rough` that only rounding tells from that of `exact` becomes that.
static Vec3 snapped(Vec3 rough, Vec3 exact, Vec3 noise) {
    return (Vec3){fabs(rough.x - exact.x) <= noise.x ? exact.x : rough.x,
                  fabs(rough.y - exact.y) <= noise.y ? exact.y : rough.y, 0};
}

// An event's row is exact, where the ends of the segments on each side of it are rounded.
static void add_corner(Plotter *plotter, Waypoint point, bool exact) {
    Track *track = plotter->track;
    point.corner = true;
    if (track->line.count > 0) {
        Waypoint *last = &track->line.items[track->line.count - 1];
        if (exact)
            last->at = snapped(last->at, point.at, track->noise);
        else
            point.at = snapped(point.at, last->at, track->noise);
        if (vec3_equal(last->at, point.at))
            return;
    }
    add_point(plotter, point);
}

static Knot knot_at(const Plotter *plotter, real s) {
    const Row row = report_sample_at(plotter->report, s);
    Knot knot = {s, {.time = row.time}};
    measure(plotter->track, plotter->plot, &row, plotter->tag, &knot.point.at);
    return knot;
}

static real height_at(const Plotter *plotter, real s, int axis, real sign) {
    const Row row = report_sample_at(plotter->report, s);
    return sign * value_of(plotter->plot->columns[axis], &row, plotter->tag);
}

// A golden-section search for the greatest of sign times the column.
static Knot find_extreme(const Plotter *plotter, real from, real to, int axis, real sign) {
    real inner = from + GOLDEN_SECTION * (to - from), best = height_at(plotter, inner, axis, sign);
    for (int step = 0; step < GOLDEN_STEPS; step++) {
        const real trial = to + GOLDEN_SECTION * (from - to), height = height_at(plotter, trial, axis, sign);
        if (height > best)
            to = inner, inner = trial, best = height;
        else
            from = to, to = trial;
    }
    Knot knot = knot_at(plotter, inner);
    knot.point.corner = true;
    return knot;
}

static int insert_knot(Knot *knots, int count, Knot knot) {
    int at = count;
    for (; at > 0 && knots[at - 1].s > knot.s; at--)
        knots[at] = knots[at - 1];
    knots[at] = knot;
    return count + 1;
}

// The ends of the segment's pieces and the extremes between them, in order. Returns how many.
static int find_knots(const Plotter *plotter, real end, Knot *knots) {
    Knot probes[PROBES];
    int count = 0;
    for (int i = 0; i <= PIECES; i++)
        probes[i + (i > 0) + (i == PIECES)] = knots[count++] = knot_at(plotter, end * i / PIECES);
    probes[1] = knot_at(plotter, end * JUST_INSIDE);
    probes[PROBES - 2] = knot_at(plotter, end * (1 - JUST_INSIDE));
    for (const Knot *probe = probes + 1; probe + 1 < probes + PROBES; probe++)
        for (int axis = 0; axis < 2; axis++) {
            const real rise = vec3_get(vec3_sub(probe->point.at, probe[-1].point.at), axis),
                       fall = vec3_get(vec3_sub(probe->point.at, probe[1].point.at), axis);
            const real sign = rise > 0 ? 1 : -1;
            if (rise != 0 && sign * fall >= 0 && sign * (rise + fall) > vec3_get(plotter->track->noise, axis))
                count = insert_knot(knots, count, find_extreme(plotter, probe[-1].s, probe[1].s, axis, sign));
        }
    return count;
}

// Between two knots each column is monotonic, so the curve keeps within their box.
static void add_between(Plotter *plotter, const Knot *from, const Knot *to, int halvings) {
    const Vec3 error = allowed_error(plotter), scale = {1 / error.x, 1 / error.y, 0};
    const Vec3 way = vec3_times(vec3_sub(to->point.at, from->point.at), scale);
    if (halvings == HALVINGS_MAX || smaller(fabs(way.x), fabs(way.y)) <= 1 || plotter->track->cut_short ||
        !aabb_overlaps(aabb_between(from->point.at, to->point.at), plotter->window))
        return;
    const Knot middle = knot_at(plotter, (from->s + to->s) / 2);
    if (!(fabs(vec3_cross(vec3_unit(way), vec3_times(vec3_sub(middle.point.at, from->point.at), scale)).z) >
          1))
        return;
    add_between(plotter, from, &middle, halvings + 1);
    add_point(plotter, middle.point);
    add_between(plotter, &middle, to, halvings + 1);
}

// NULL if the ball has none that goes on.
static Plotter *plotter_of(Plotters *all, uint32_t ball) {
    if (ball >= all->count && !plot_is_scatter(all->each->plot))
        return NULL;
    Plotter *plotter = &all->each[ball < all->count ? ball : all->count - 1];
    plotter->report = all->report;
    return plotter->track->cut_short ? NULL : plotter;
}

// False if the run may end.
static bool count_step(Plotters *all, const Plotter *stepped) {
    all->going_on -= stepped && stepped->track->cut_short;
    return ++all->steps <= STEPS_MAX && all->going_on > 0;
}

static bool plot_segment(void *context, uint32_t ball, const Trajectory *path, real time) {
    Plotter *plotter = plotter_of(context, ball);
    (void)time;
    if (!plotter || isinf(path->end))
        return true;
    Knot knots[KNOTS_MAX];
    const int count = find_knots(plotter, path->end, knots);
    if (!isfinite(knots[0].point.at.x + knots[0].point.at.y)) // a sweep's value may be infinite
        return false;
    add_corner(plotter, knots[0].point, false);
    knots[count - 1].point.corner = true;
    for (int i = 1; i < count; i++) {
        add_between(plotter, &knots[i - 1], &knots[i], 0);
        add_point(plotter, knots[i].point);
    }
    return count_step(context, plotter);
}

// An escape takes back what came after the last event. The other events that are left out here change no
// column, and come before the segment that they lie on.
static void add_row_to_line(Plotter *plotter, const Row *row) {
    Track *track = plotter->track;
    while (row->event == EVENT_ESCAPE && track->line.count > 0 &&
           track->line.items[track->line.count - 1].time > row->time * (1 + SAME_TIME))
        track->line.count--;
    Waypoint point = {.time = row->time};
    if (!measure(track, plotter->plot, row, plotter->tag, &point.at))
        return;
    if (row->event == EVENT_START || row->event == EVENT_BOUNCE || row->last)
        add_corner(plotter, point, true);
    else if (!plotter->traced)
        add_point(plotter, point);
}

// As the samples do, up to the time limit.
static void stay_at_rest(Plotter *plotter) {
    Row row = plotter->latest;
    row.time = plotter->track->shot.schedule.time;
    row.contact = NULL;
    if (row.event == EVENT_REST && row.last && plotter->plot->rows == ROWS_SAMPLES && isfinite(row.time))
        add_row_to_line(plotter, &row);
}

static bool plot_row(void *context, const Row *row) {
    Plotter *plotter = plotter_of(context, row->ball);
    if (!plotter)
        return count_step(context, NULL);
    Track *track = plotter->track;
    const bool scatter = plot_is_scatter(plotter->plot);
    if (!scatter)
        add_row_to_line(plotter, row);
    if (!scatter && row->event != EVENT_CROSS)
        plotter->latest = *row;
    if (scatter || row->event == EVENT_APEX) {
        track->cut_short |= track->dots.count == PLOT_DOTS_MAX;
        if (!track->cut_short)
            plot_add_dot(track, plotter->plot, row, plotter->tag);
        track->duration = row->time;
    }
    return count_step(context, plotter);
}

// A line that goes nowhere would not show, so it gets a dot.
static void finish_line(Plotter *plotter) {
    Track *track = plotter->track;
    stay_at_rest(plotter);
    simplify(track, allowed_error(plotter), true);
    track_fit_box(track);
    if (track->line.count > 0 && aabb_extent(track->box) == 0)
        ARRAY_PUSH(track->dots, track->line.items[0].at);
}

// A game loop has no state between its frames, so its line joins them.
bool plot_record(ShotTracks tracks, const Plot *plot, Aabb window, const Geometry *geometry, ShotTag tag,
                 Problem *problem) {
    // Estimates exist only in the rows, so their line joins those, as a game loop's does.
    const Estimates estimates = columns_estimates(plot->columns, 2);
    const bool line = !plot_is_scatter(plot),
               frames = line && (tracks.items->shot.schedule.stepped || estimates.force ||
                                 estimates.lyapunov || estimates.uncertainty),
               traced = line && !frames;
    Plotters all = {memory_new(tracks.count, sizeof(Plotter)), tracks.count, .going_on = tracks.count};
    for (size_t i = 0; i < tracks.count; i++)
        all.each[i] = (Plotter){&tracks.items[i],
                                plot,
                                aabb_along_z(window),
                                tag,
                                traced,
                                .points_max = tracks.count > FULL_LINES
                                                  ? (size_t)LINE_POINTS_MAX * FULL_LINES / tracks.count
                                                  : LINE_POINTS_MAX};
    const Sink sink = {frames                    ? ROWS_ALL
                       : plot->rows == ROWS_LAST ? ROWS_LAST
                                                 : ROWS_EVENTS,
                       plot->apex,
                       plot->columns[0] == COLUMN_DISTANCE || plot->columns[1] == COLUMN_DISTANCE,
                       plot_row,
                       &all,
                       traced ? plot_segment : NULL,
                       .report = &all.report,
                       .estimates = estimates};
    const bool ok = run_shot(geometry, &tracks.items->shot, &sink, problem);
    for (Plotter *plotter = all.each; plotter < all.each + all.count; plotter++) {
        plotter->track->cut_short |= all.steps > STEPS_MAX;
        finish_line(plotter);
    }
    free(all.each);
    return ok;
}
