// Half of PICTURE_ERROR goes in sampling the trajectories, and half in thinning. The view is not known yet,
// but it holds all that has been recorded, so an error that suits that suits the view.
// Lines that have too many points are coarsened, and so on to the end of the run. If that fails, as it must
// for a run that never settles, they end where they first had too many.
#include "picture/track.h"

#include "scene/period.h"

// Of all the balls of a shot together: two megabytes of animation. Wrapping may add so many more.
enum { SHOT_POINTS_MAX = 80000, WRAPPING_POINTS_MAX = 60000 };

// The error may grow to 1/125 of the view for a line that is drawn, and to 1/16 for a ball in a
// crowd. The errors of all the coarsenings add up to twice that.
enum { LINE_DOUBLINGS_MAX = 6, CROWD_DOUBLINGS_MAX = 9 };

// Past a limit, for each ball and for all, since the lines of an endless run may be thinned for ever. A heap
// of 2000 balls takes a million to settle.
enum { BALL_SEGMENTS_MAX = 250000, SHOT_SEGMENTS_MAX = 5000000 };

typedef struct {
    Tracks tracks;
    Tracer *tracers; // one for each
    Aabb window;
    Vec3 period;     // of the cell that the lines are to be wrapped into; or zero
    real least_view; // the view is sure to be as large
    bool *touched;
    Breakage breakage;
    bool is_limited;
    size_t points;   // in all
    real full;       // the time at which a limit was first reached
    size_t segments; // since then; 0 if none was
    bool gave_up;
} Recording;

// For a line in this box. The view is the window, or else it holds the box along the axes that do not wrap.
static Vec3 allowed_error(const Recording *recording, Aabb box) {
    const Aabb shown = aabb_is_everywhere(recording->window) ? box : recording->window;
    real view = larger(recording->least_view, PICTURE_SIZE_MIN * aabb_largest(box));
    for (int axis = 0; axis < 3; axis++) {
        const real side = vec3_get(shown.max, axis) - vec3_get(shown.min, axis);
        if (vec3_get(recording->period, axis) == 0 && isfinite(side))
            view = larger(view, side);
    }
    return vec3_scale((Vec3){view, view, view}, PICTURE_ERROR / 2);
}

// Keeps all the lines together within their limits, after one of them has grown. False if that cannot be
// done.
static bool make_room(Recording *recording, uint32_t ball, real now) {
    const Tracks tracks = recording->tracks;
    const bool is_crowded = recording->points > SHOT_POINTS_MAX;
    if (recording->segments == 0)
        recording->full = now;
    recording->segments += recording->segments > 0 || is_crowded || recording->tracers[ball].doublings > 0 ||
                           tracks.items[ball].has_unmarked_bounces;
    bool ok = !recording->tracers[ball].is_full;
    // The first ball of a crowd has the only line that is drawn, and so is spared.
    for (size_t i = tracks.items[tracks.count - 1].in_crowd; is_crowded && i < tracks.count; i++) {
        recording->points -= tracks.items[i].line.count;
        ok &= tracer_coarsen(&recording->tracers[i]);
        recording->points += tracks.items[i].line.count;
    }
    return ok && recording->segments <= SHOT_SEGMENTS_MAX &&
           recording->segments <= BALL_SEGMENTS_MAX * tracks.count;
}

typedef struct {
    const Trajectory *path;
    real start; // the time
} TimedPath;

static Waypoint point_of_path(const void *context, real s) {
    const TimedPath *timed = context;
    return (Waypoint){timed->start + s * timed->path->unit, .at = trajectory_position(timed->path, s)};
}

// Before --from, the line is one point at that time: the ball's latest position, unless the ball is gone.
static void wait_at(Recording *recording, uint32_t ball, Vec3 position, bool is_present) {
    Track *track = &recording->tracks.items[ball];
    recording->points += is_present - track->line.count;
    track->line.count = 0;
    track->box = (Aabb){position, position};
    if (is_present)
        tracer_add(&recording->tracers[ball], (Waypoint){track->from, position, .corner = true});
}

static bool record_trajectory(void *context, uint32_t ball, const Trajectory *path, real time) {
    Recording *recording = context;
    if (ball >= recording->tracks.count || isinf(path->end) || recording->gave_up)
        return !recording->gave_up;
    Track *track = &recording->tracks.items[ball];
    Tracer *tracer = &recording->tracers[ball];
    const TimedPath timed = {path, time};
    const Waypoint end = point_of_path(&timed, path->end);
    const real begin = trajectory_s_at(path, track->from - time);
    const Vec3 first = begin > 0 ? trajectory_position(path, begin) : path->c[0];
    if (time < first_time(track->from))
        wait_at(recording, ball, first, true);
    if (end.time <= track->from && begin > 0)
        return true;
    track->box =
        aabb_union(track->box, aabb_between(trajectory_position(path, (begin + path->end) / 2), end.at));
    tracer->error = allowed_error(recording, track->box);
    recording->points -= track->line.count;
    // Most trajectories are short. One strays from its chord by at most |x''| end^2 / 8.
    if (vec3_length(trajectory_quadratic_bound(path)) * path->end * path->end / 4 <= tracer->error.x)
        tracer_add(tracer, end);
    else
        tracer_sample(tracer, point_of_path, &timed, (Interval){begin, path->end}, first, end);
    recording->points += track->line.count;
    recording->gave_up = recording->is_limited && !make_room(recording, ball, end.time);
    return !recording->gave_up;
}

// The row takes the place of the trajectory's own end. An escape also takes back what came after the last
// event.
static void add_corner(Recording *recording, const Row *row) {
    Track *track = &recording->tracks.items[row->ball];
    Tracer *tracer = &recording->tracers[row->ball];
    recording->points -= track->line.count;
    while (track->line.count > 0 && !polyline_last(&track->line)->corner &&
           polyline_last(&track->line)->time >= row->time * (1 - SAME_TIME))
        tracer_drop_last(tracer);
    track->box = aabb_including(track->box, row->position);
    tracer_add(tracer, (Waypoint){row->time, row->position, .corner = true});
    recording->points += track->line.count;
}

static void touch(Recording *recording, uint32_t surface, const Row *row) {
    recording->touched[surface] = true;
    if (row->event == EVENT_BOUNCE && !breakage_is_gone(&recording->breakage, surface) &&
        breakage_strike(&recording->breakage, surface))
        ARRAY_PUSH(recording->tracks.items->breaks, ((Break){surface, row->time}));
}

static bool record_row(void *context, const Row *row) {
    Recording *recording = context;
    for (int i = 0; row->surfaces && i < row->surfaces->count && row->surfaces->index[i] < FIRST_BALL_INDEX;
         i++)
        touch(recording, row->surfaces->index[i], row);
    if (row->ball >= recording->tracks.count)
        return true;
    Track *track = &recording->tracks.items[row->ball];
    track->taken_away = shot_ball_count(&track->shot) > 1 &&
                        (row->event == EVENT_STOP || row->event == EVENT_EXIT || row->event == EVENT_CRUSH);
    if (row->event == EVENT_ESCAPE) {
        track->escapes = true;
        track->escapes_deep = row->velocity.z != 0 || track->shot.world.gravity.z != 0;
    }
    if (row->time < first_time(track->from)) {
        wait_at(recording, row->ball, row->position, !row->last || row->event == EVENT_REST);
        return true;
    }
    const bool bounces = row->event == EVENT_BOUNCE && row->surfaces && !track->in_crowd,
               is_marked = bounces && track->dots.count < TRACK_BOUNCES_MAX;
    track->has_unmarked_bounces |= bounces && !is_marked;
    if (is_marked) {
        ARRAY_PUSH(track->dots, ((Waypoint){row->time, .at = row->position}));
        ARRAY_PUSH(track->bounces, ((BounceNote){row->bounces, vec3_length(row->velocity), *row->surfaces}));
    }
    if (is_marked || row->event == EVENT_START || row->last)
        add_corner(recording, row);
    return true;
}

static bool record_shot(Recording *recording, const Geometry *geometry, const Shot *shot, Problem *problem) {
    for (size_t i = 0; i < recording->tracks.count; i++) {
        Track *track = &recording->tracks.items[i];
        track->line.count = track->dots.count = track->bounces.count = track->breaks.count = 0;
        track->has_unmarked_bounces = false;
        track->cut_short = !recording->is_limited;
        track->box = AABB_EMPTY;
        recording->tracers[i] = (Tracer){
            &track->line, .range = recording->window,
            .most = recording->is_limited ? TRACK_POINTS_MAX : SIZE_MAX,
            .doublings_max = track->in_crowd ? CROWD_DOUBLINGS_MAX : LINE_DOUBLINGS_MAX, .is_timed = true};
    }
    if (geometry->has_breaks)
        breakage_open(&recording->breakage, geometry->surfaces, geometry->surface_count);
    const bool ok = run_shot(
        geometry, shot, &(Sink){ROWS_EVENTS, .write = record_row, recording, record_trajectory}, problem);
    free(recording->breakage.wear);
    return ok;
}

// Wrapping the lines of a periodic scene into one cell.

static Aabb box_of_starts(const Shot *shot) {
    Aabb starts = AABB_EMPTY;
    for (uint32_t i = 0; i < shot_ball_count(shot); i++)
        starts = aabb_including(starts, shot_ball(shot, i)->position);
    return starts;
}

static Vec3 cell_centre(const Shot *shot, Vec3 period) {
    return period_shift(vec3_scale(period, 0.5), aabb_centre(box_of_starts(shot)));
}

Aabb track_cell(const Shot *shot, Vec3 period) {
    const Aabb cell = period_box(period, 0.5);
    const Vec3 centre = cell_centre(shot, period);
    return (Aabb){vec3_add(cell.min, centre), vec3_add(cell.max, centre)};
}

// The share of a chord at which it leaves the unit cell, and the shift of the cell that it then enters. The
// share is 1 if it stays.
static real share_within(Vec3 from, Vec3 to, Vec3 period, Vec3 *step) {
    real first = 1;
    for (int axis = 0; axis < 3; axis++) {
        const real length = vec3_get(period, axis), begin = vec3_get(from, axis), end = vec3_get(to, axis);
        const real share = (copysign(length / 2, end) - begin) / (end - begin);
        if (length > 0 && fabs(end) > length / 2 && share < first) {
            first = share;
            *step = vec3_scale(vec3_axis(axis), copysign(length, end));
        }
    }
    return first;
}

// A straight line may cross any number of cells, so it is given only so many points more.
static void wrap_line(Track *track, Vec3 centre, Vec3 period, size_t more) {
    const Polyline line = track->line;
    track->line = (Polyline){0};
    // A ball that starts on a side is in the cell that it enters.
    const Vec3 inside = waypoint_between(line.items[0], line.items[line.count > 1], START_TOUCH).at;
    Vec3 shift = period_shift(period, vec3_sub(inside, centre)), step = VEC3_ZERO;
    for (size_t i = 0; i < line.count && track->line.count <= i + more;) {
        const Waypoint from = line.items[i - (i > 0)], to = line.items[i];
        const Vec3 middle = vec3_add(shift, centre);
        const real share =
            i > 0 ? share_within(vec3_sub(from.at, middle), vec3_sub(to.at, middle), period, &step) : 1;
        const Waypoint point = waypoint_between(from, to, share);
        ARRAY_PUSH(track->line, ((Waypoint){point.time, .at = vec3_sub(point.at, shift)}));
        if (share < 1) {
            shift = vec3_add(shift, step);
            ARRAY_PUSH(track->line, ((Waypoint){point.time, vec3_sub(point.at, shift), .after_gap = true}));
        } else {
            i++;
        }
    }
    ARRAY_EACH(Waypoint, dot, track->dots)
        dot->at = vec3_add(period_wrap(period, vec3_sub(dot->at, centre)), centre);
    track->cut_short |= polyline_last(&track->line)->time < polyline_last(&line)->time;
    free(line.items);
}

// How often the line passes from one cell to the next.
static real count_crossings(const Polyline *line, Vec3 centre, Vec3 period) {
    real crossings = 0;
    for (size_t i = 1; i < line->count; i++) {
        const Vec3 step = vec3_sub(period_shift(period, vec3_sub(line->items[i].at, centre)),
                                   period_shift(period, vec3_sub(line->items[i - 1].at, centre)));
        for (int axis = 0; axis < 3; axis++)
            if (vec3_get(period, axis) > 0)
                crossings += fabs(vec3_get(step, axis)) / vec3_get(period, axis);
    }
    return crossings;
}

// A crossing takes two points. No line is held to its share unless they would take too many in all.
static void wrap_lines(Tracks tracks, Vec3 period) {
    const Vec3 centre = cell_centre(&tracks.items->shot, period);
    real needed = 0;
    ARRAY_EACH(const Track, track, tracks)
        needed += 2 * count_crossings(&track->line, centre, period);
    ARRAY_EACH(Track, track, tracks)
        if (track->line.count > 0)
            wrap_line(track, centre, period,
                      WRAPPING_POINTS_MAX / (needed <= (real)WRAPPING_POINTS_MAX ? 1 : tracks.count));
}

// A run whose end is out of reach is made again, with fine lines, up to the time at which they were full.
bool tracks_record(Tracks tracks, const Geometry *geometry, Aabb window, bool *touched, Problem *problem) {
    Shot shot = tracks.items->shot;
    const bool is_wrapped = track_is_wrapped(&shot, geometry);
    Recording recording = {tracks, memory_new(tracks.count, sizeof(Tracer)),
                           is_wrapped ? AABB_EVERYWHERE : window, is_wrapped ? geometry->period : VEC3_ZERO,
                           .is_limited = true};
    recording.touched = touched;
    if (aabb_is_everywhere(recording.window))
        recording.least_view =
            larger(larger(aabb_extent(geometry_box(geometry)), vec3_largest(geometry->period)),
                   aabb_extent(box_of_starts(&shot)) + 2 * shot.ball.radius);
    bool ok = record_shot(&recording, geometry, &shot, problem);
    if (recording.gave_up) {
        shot.schedule.time = recording.full;
        recording.is_limited = recording.gave_up = false;
        ok = record_shot(&recording, geometry, &shot, problem);
    }
    if (is_wrapped)
        wrap_lines(tracks, geometry->period);
    ARRAY_EACH(Track, track, tracks) {
        const Tracer *tracer = &recording.tracers[track - tracks.items];
        track->stray = tracer->doublings > 0 ? tracer->stray + 2 * tracer->error.x : 0;
        track->duration = track->line.count > 0 ? polyline_last(&track->line)->time : 0;
        track_fit_box(track); // an escape may have taken some of the line back
    }
    free(recording.tracers);
    return ok;
}

void track_fit_box(Track *track) {
    track->box = aabb_union(polyline_box(&track->line), polyline_box(&track->dots));
}

void track_free(Track *track) {
    free(track->line.items);
    free(track->dots.items);
    free(track->bounces.items);
    free(track->breaks.items);
}
