// Half of PICTURE_ERROR goes in cutting the trajectories into chords, and half in joining chords that are too
// short. The view is not known yet, but it only grows, so no error grows with it.
// Lines that have too many points are joined again with twice the error, and so on to the end of the run. If
// that fails, as it must for a run that never settles, they end where they first had too many.
#include "picture/track.h"

#include "picture/tolerance.h"
#include "scene/period.h"

// A part of a trajectory that needs more chords is halved, in case a half is outside the window.
#define CHORDS_MAX 256

// Of all the balls of a shot together: two megabytes of animation.
enum { SHOT_POINTS_MAX = 80000 };

// How many times the error of joining may grow: to 1/125 of the view for a line that is drawn, and to 1/16
// for a ball in a crowd. The errors of all the joinings add up to twice that.
enum { LINE_COARSENESS_MAX = 64, CROWD_COARSENESS_MAX = 512 };

// Past a limit, for each ball and for all, since the lines of an endless run may be joined for ever. A heap
// of 2000 balls takes a million to settle.
enum { BALL_SEGMENTS_MAX = 250000, SHOT_SEGMENTS_MAX = 5000000 };

typedef struct {
    Track *track;
    Aabb window;
    Vec3 period;     // of the cell that the line is to be wrapped into; or zero
    real least_view; // it is sure to be as large
    int coarseness;  // multiplies the error of joining
    Aabb velocities; // with which the last chord would pass near each of its points, at that point's time
} Recorder;

typedef struct {
    Recorder *each;
    size_t count;
    bool *touched;
    Breakage breakage;
    bool is_limited;
    size_t points;   // in all
    real full;       // the time at which a limit was first reached; infinite if none was
    size_t segments; // since then
    bool gave_up;
} Recording;

// The longest finite side; 0 for no window.
static real window_extent(Aabb window) {
    const Vec3 sides = vec3_sub(window.max, window.min);
    return aabb_is_everywhere(window) ? 0 : vec3_largest(vec3_with(sides, 2, isinf(sides.z) ? 0 : sides.z));
}

static real allowed_error(const Recorder *recorder, Aabb box) {
    real extent = 0;
    for (int axis = 0; axis < 3; axis++)
        if (vec3_get(recorder->period, axis) == 0)
            extent = larger(extent, vec3_get(vec3_sub(box.max, box.min), axis));
    const real view = aabb_is_everywhere(recorder->window) ? larger(recorder->least_view, extent)
                                                           : window_extent(recorder->window);
    return PICTURE_ERROR / 2 * larger(view, PICTURE_SIZE_MIN * aabb_largest(box));
}

static Vec3 velocity_between(const Waypoint *from, const Waypoint *to) {
    return vec3_divide(vec3_sub(to->at, from->at), to->time - from->time);
}

// The swinging door algorithm: the last chord is stretched to the new point, if a ball that goes evenly along
// it is still near each point that it replaces. So a ball that lies in a pile adds no points.
static void add_point(Recorder *recorder, Waypoint point) {
    Track *track = recorder->track;
    track->box = aabb_including(track->box, point.at);
    if (track->line.count > 1 && !point.corner &&
        aabb_contains(recorder->velocities,
                      velocity_between(&track->line.items[track->line.count - 2], &point)))
        track->line.count--;
    else
        recorder->velocities = AABB_EVERYWHERE;
    ARRAY_PUSH(track->line, point);
    const Waypoint *from = &track->line.items[track->line.count - 1 - (track->line.count > 1)];
    if (point.corner || !(point.time > from->time)) {
        recorder->velocities = AABB_EMPTY;
        return;
    }
    const Vec3 velocity = velocity_between(from, &point);
    const real each_axis = recorder->coarseness * allowed_error(recorder, track->box) / sqrt(3);
    recorder->velocities = aabb_intersection(
        recorder->velocities, aabb_grown((Aabb){velocity, velocity}, each_axis / (point.time - from->time)));
}

// Joins the line again, with twice the error and across its corners. False if it is as coarse as it may be.
static bool coarsen(Recording *recording, Recorder *recorder) {
    Track *track = recorder->track;
    const size_t count = track->line.count;
    if (recorder->coarseness == (track->in_crowd ? CROWD_COARSENESS_MAX : LINE_COARSENESS_MAX))
        return false;
    recorder->coarseness *= 2;
    track->line.count = 0;
    for (const Waypoint *point = track->line.items; point < track->line.items + count; point++)
        add_point(recorder, (Waypoint){point->time, .at = point->at});
    recording->points -= count - track->line.count;
    return true;
}

// Keeps this line, and all of them together, within their limits. False if that cannot be done.
static bool make_room(Recording *recording, Recorder *recorder, real now) {
    const bool one_is_full = recorder->track->line.count > TRACK_POINTS_MAX,
               all_are_full = recording->points > SHOT_POINTS_MAX;
    if (one_is_full || all_are_full || recorder->track->has_unmarked_bounces)
        recording->full = smaller(recording->full, now);
    bool ok = !one_is_full || coarsen(recording, recorder);
    // The first ball of a crowd has the only line that is drawn, and so is spared.
    const Recorder *end = recording->each + recording->count;
    for (Recorder *each = recording->each + end[-1].track->in_crowd; all_are_full && each < end; each++)
        ok &= coarsen(recording, each);
    if (isfinite(recording->full))
        recording->segments++;
    return ok && recording->segments <= SHOT_SEGMENTS_MAX &&
           recording->segments / recording->count <= BALL_SEGMENTS_MAX;
}

// A chord of length h strays by a quarter of bend h^2. Outside the window, one will do for any length.
static void add_chords(Recorder *recorder, const Trajectory *trajectory, real time, Interval part,
                       real error) {
    const real length = part.end - part.begin, middle = part.begin + length / 2;
    const real stray = vec3_length(trajectory_quadratic_bound(trajectory)) * length * length / 4;
    const Aabb ends =
        aabb_between(trajectory_position(trajectory, part.begin), trajectory_position(trajectory, part.end));
    const real needed =
        stray > 0 && aabb_overlaps(aabb_grown(ends, stray), recorder->window) ? sqrt(stray / error) : 0;
    if (needed > CHORDS_MAX) {
        add_chords(recorder, trajectory, time, (Interval){part.begin, middle}, error);
        add_chords(recorder, trajectory, time, (Interval){middle, part.end}, error);
        return;
    }
    const int chords = 1 + (int)needed;
    for (int i = 1; i <= chords; i++) {
        const real s = part.begin + length * i / chords;
        add_point(recorder,
                  (Waypoint){time + s * trajectory->unit, .at = trajectory_position(trajectory, s)});
    }
}

static bool record_trajectory(void *context, uint32_t ball, const Trajectory *trajectory, real time) {
    Recording *recording = context;
    if (ball >= recording->count || isinf(trajectory->end))
        return true;
    Recorder *recorder = &recording->each[ball];
    Track *track = recorder->track;
    const real now = time + trajectory->end * trajectory->unit;
    recording->gave_up |= recording->is_limited && !make_room(recording, recorder, now);
    if (recording->gave_up)
        return false;
    const size_t before = track->line.count;
    const Aabb box = aabb_union(track->box, aabb_between(trajectory_position(trajectory, trajectory->end / 2),
                                                         trajectory_position(trajectory, trajectory->end)));
    add_chords(recorder, trajectory, time, (Interval){0, trajectory->end}, allowed_error(recorder, box));
    recording->points += track->line.count - before;
    return true;
}

// The row takes the place of the trajectory's own end. An escape also takes back what came after the last
// event.
static void add_corner(Recording *recording, Recorder *recorder, const Row *row) {
    Track *track = recorder->track;
    recording->points -= track->line.count;
    while (track->line.count > 0 && !track->line.items[track->line.count - 1].corner &&
           track->line.items[track->line.count - 1].time >= row->time * (1 - SAME_TIME))
        track->line.count--;
    add_point(recorder, (Waypoint){row->time, row->position, .corner = true});
    recording->points += track->line.count;
}

static void touch(Recording *recording, uint32_t surface, const Row *row) {
    recording->touched[surface] = true;
    if (row->event == EVENT_BOUNCE && !breakage_is_gone(&recording->breakage, surface) &&
        breakage_strike(&recording->breakage, surface))
        ARRAY_PUSH(recording->each->track->breaks, ((Break){surface, row->time}));
}

static bool record_row(void *context, const Row *row) {
    Recording *recording = context;
    for (int i = 0; row->surfaces && i < row->surfaces->count && row->surfaces->index[i] < FIRST_BALL_INDEX;
         i++)
        touch(recording, row->surfaces->index[i], row);
    if (row->ball >= recording->count)
        return true;
    Recorder *recorder = &recording->each[row->ball];
    Track *track = recorder->track;
    track->taken_away = shot_ball_count(&track->shot) > 1 &&
                        (row->event == EVENT_STOP || row->event == EVENT_EXIT || row->event == EVENT_CRUSH);
    if (row->event == EVENT_ESCAPE) {
        track->escapes = true;
        track->escapes_deep = row->velocity.z != 0 || track->shot.world.gravity.z != 0;
    }
    const bool bounces = row->event == EVENT_BOUNCE && row->surfaces && !track->in_crowd,
               is_marked = bounces && track->marks.count < TRACK_BOUNCES_MAX;
    track->has_unmarked_bounces |= bounces && !is_marked;
    if (is_marked)
        ARRAY_PUSH(track->marks, ((BounceMark){track->marks.count + 1, row->time, vec3_length(row->velocity),
                                               row->position, *row->surfaces}));
    if (is_marked || row->event == EVENT_START || row->last)
        add_corner(recording, recorder, row);
    return true;
}

static bool record_shot(Recording *recording, const Geometry *geometry, const Shot *shot, Problem *problem) {
    for (Recorder *recorder = recording->each; recorder < recording->each + recording->count; recorder++) {
        Track *track = recorder->track;
        track->line.count = track->marks.count = track->breaks.count = 0;
        track->has_unmarked_bounces = false;
        track->box = AABB_EMPTY;
        recorder->coarseness = 1;
    }
    if (geometry->has_breaks)
        breakage_open(&recording->breakage, geometry->surfaces, geometry->surface_count);
    const bool ok = run_shot(
        geometry, shot, &(Sink){ROWS_EVENTS, .write = record_row, recording, record_trajectory}, problem);
    free(recording->breakage.bounces);
    return ok;
}

// The view is sure to be as large.
static real least_view(ShotTracks tracks, const Geometry *geometry) {
    Aabb starts = AABB_EMPTY;
    ARRAY_EACH(const Track, track, tracks)
        starts = aabb_including(starts, track_ball(track)->position);
    return larger(larger(aabb_extent(geometry_box(geometry)), vec3_largest(geometry->period)),
                  aabb_extent(starts) + 2 * tracks.items->shot.ball.radius);
}

static void finish_track(Recorder *recorder, bool is_cut) {
    Track *track = recorder->track;
    track->cut_short = is_cut;
    if (track->line.count > 0)
        track->duration = track->line.items[track->line.count - 1].time;
    track->stray =
        recorder->coarseness > 1 ? 2 * recorder->coarseness * allowed_error(recorder, track->box) : 0;
    track_fit_box(track); // an escape may have taken some of it back
}

// A run whose end is out of reach is made again, with fine lines, up to the time at which they were full.
bool tracks_record(ShotTracks tracks, const Geometry *geometry, Aabb window, bool *touched,
                   Problem *problem) {
    Recording recording = {memory_new(tracks.count, sizeof(Recorder)), tracks.count, .is_limited = true,
                           .full = INFINITY};
    recording.touched = touched;
    const real view = least_view(tracks, geometry);
    const Vec3 period = track_is_wrapped(&tracks.items->shot, geometry) ? geometry->period : VEC3_ZERO;
    for (size_t i = 0; i < tracks.count; i++)
        recording.each[i] = (Recorder){&tracks.items[i], window, period, .least_view = view};
    Shot shot = tracks.items->shot;
    bool ok = record_shot(&recording, geometry, &shot, problem);
    const bool is_cut = recording.gave_up;
    if (is_cut) {
        shot.schedule.time = recording.full;
        recording.is_limited = recording.gave_up = false;
        ok = record_shot(&recording, geometry, &shot, problem);
    }
    for (size_t i = 0; i < tracks.count; i++)
        finish_track(&recording.each[i], is_cut);
    free(recording.each);
    return ok;
}

void track_fit_box(Track *track) {
    track->box = AABB_EMPTY;
    for (size_t i = 0; i < track->line.count; i++)
        track->box = aabb_including(track->box, track->line.items[i].at);
    for (size_t i = 0; i < track->dots.count; i++)
        track->box = aabb_including(track->box, track->dots.items[i]);
}

void track_free(Track *track) {
    free(track->line.items);
    free(track->marks.items);
    free(track->breaks.items);
    free(track->dots.items);
}

static Waypoint on_chord(const Waypoint *from, const Waypoint *to, Vec3 at, real share, bool after_gap) {
    return (Waypoint){share == 1 ? to->time : from->time + (to->time - from->time) * share, at,
                      .after_gap = after_gap};
}

static void clip_line(Track *track, Aabb box) {
    Track kept = {0};
    bool joined = false;
    for (size_t i = 0; i < track->line.count; i++) {
        const Waypoint *to = &track->line.items[i], *from = to - (i > 0 && !to->after_gap);
        joined &= from < to;
        Chord part;
        const bool seen = clip_chord(from->at, to->at, box, &part);
        const bool after_gap = kept.line.count > 0;
        if (seen && !joined)
            ARRAY_PUSH(kept.line, on_chord(from, to, part.from, part.enter, after_gap));
        if (seen && from < to)
            ARRAY_PUSH(kept.line, on_chord(from, to, part.to, part.leave, false));
        joined = seen && part.leave == 1;
    }
    free(track->line.items);
    track->line = kept.line;
}

void track_clip(Track *track, Aabb box) {
    size_t marks = 0, dots = 0;
    for (size_t i = 0; i < track->marks.count; i++)
        if (aabb_contains(box, track->marks.items[i].at))
            track->marks.items[marks++] = track->marks.items[i];
    for (size_t i = 0; i < track->dots.count; i++)
        if (aabb_contains(box, track->dots.items[i]))
            track->dots.items[dots++] = track->dots.items[i];
    track->marks.count = marks;
    track->dots.count = dots;
    clip_line(track, box);
}

// The share of a chord at which it leaves a cell, and the shift of the cell that it then enters. Over 1 if it
// stays.
static real share_within(Vec3 from, Vec3 to, Vec3 period, Vec3 *step) {
    real first = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const real length = vec3_get(period, axis), begin = vec3_get(from, axis), end = vec3_get(to, axis);
        const real share = length > 0 && fabs(end) > length / 2
                               ? (copysign(length / 2, end) - begin) / (end - begin)
                               : INFINITY;
        if (share < first)
            first = share, *step = vec3_scale(vec3_axis(axis), copysign(length, end));
    }
    return first;
}

// A straight line may cross any number of cells, so it is given only so many points more.
static void wrap_line(Track *track, Vec3 centre, Vec3 period, size_t more) {
    Track kept = {0};
    const Vec3 start = track->line.items[0].at,
               way = vec3_sub(track->line.items[track->line.count > 1].at, start);
    Vec3 shift = period_shift(period, vec3_sub(vec3_madd(start, way, START_TOUCH),
                                               centre)), // on a side, the cell that it enters
        step = VEC3_ZERO;
    for (size_t i = 0; i < track->line.count && kept.line.count <= i + more;) {
        const Waypoint *to = &track->line.items[i], *from = to - (i > 0);
        const Vec3 begin = vec3_sub(from->at, shift), end = vec3_sub(to->at, shift);
        const real share =
            i > 0 ? share_within(vec3_sub(begin, centre), vec3_sub(end, centre), period, &step) : INFINITY;
        const Vec3 at = share < 1 ? vec3_madd(begin, vec3_sub(end, begin), share) : end;
        ARRAY_PUSH(kept.line, on_chord(from, to, at, smaller(share, 1), false));
        if (share < 1) {
            ARRAY_PUSH(kept.line, on_chord(from, to, vec3_sub(at, step), share, true));
            shift = vec3_add(shift, step);
        } else {
            i++;
        }
    }
    ARRAY_EACH(BounceMark, mark, track->marks)
        mark->at = vec3_add(period_wrap(period, vec3_sub(mark->at, centre)), centre);
    free(track->line.items);
    track->line = kept.line;
    if (kept.line.count > 0 && kept.line.items[kept.line.count - 1].time < track->duration)
        track->cut_short = true, track->duration = kept.line.items[kept.line.count - 1].time;
    track_fit_box(track);
}

// How often the line passes from one cell to the next.
static real count_crossings(const Track *track, Vec3 centre, Vec3 period) {
    real crossings = 0;
    for (size_t i = 1; i < track->line.count; i++) {
        const Vec3 step = vec3_sub(period_shift(period, vec3_sub(track->line.items[i].at, centre)),
                                   period_shift(period, vec3_sub(track->line.items[i - 1].at, centre)));
        for (int axis = 0; axis < 3; axis++)
            if (vec3_get(period, axis) > 0)
                crossings += fabs(vec3_get(step, axis)) / vec3_get(period, axis);
    }
    return crossings;
}

// A crossing takes two points. No line is held to its share unless they would take too many in all.
void tracks_wrap(ShotTracks tracks, Vec3 centre, Vec3 period, size_t more) {
    real needed = 0;
    ARRAY_EACH(const Track, track, tracks)
        needed += 2 * count_crossings(track, centre, period);
    ARRAY_EACH(Track, track, tracks)
        if (track->line.count > 0)
            wrap_line(track, centre, period, needed <= (real)more ? more : more / tracks.count);
}

Vec3 track_cell_centre(const Shot *shot, Vec3 period) {
    Aabb starts = AABB_EMPTY;
    for (uint32_t i = 0; i < shot_ball_count(shot); i++)
        starts = aabb_including(starts, shot_ball(shot, i)->position);
    return period_shift(vec3_scale(period, 0.5), aabb_centre(starts));
}

Aabb track_cell(const Shot *shot, Vec3 period) {
    const Aabb cell = period_box(period, 0.5);
    const Vec3 centre = track_cell_centre(shot, period);
    return (Aabb){vec3_add(cell.min, centre), vec3_add(cell.max, centre)};
}
