// Half of PICTURE_ERROR goes in cutting the trajectories into chords, and half in joining chords that are too
// short. The view is not known yet, but it only grows, so no error grows with it.
#include "picture/track.h"

#include "picture/tolerance.h"
#include "scene/period.h"

// A part of a trajectory that needs more chords is halved, in case a half is outside the window.
#define CHORDS_MAX 256

// Of all the balls of a shot together: two megabytes of animation.
enum { SHOT_POINTS_MAX = 80000 };

// New points are thinned once there are so many in all, or so many on one line.
enum { UNTHINNED_MAX = TRACK_POINTS_MAX / 8, UNTHINNED_MIN = 16 };

typedef struct {
    Track *track;
    Aabb window;
    real least_view; // it is sure to be as large
    size_t settled;  // the points before this have been thinned
} Recorder;

typedef struct {
    Recorder *each;
    size_t count;
    bool *touched;
    Breakage breakage;
    bool is_limited;
    size_t settled; // points, in all
    real cut;       // the time at which a limit ended the run; infinite if none did
} Recording;

// The longest finite side; 0 for no window.
static real window_extent(Aabb window) {
    const Vec3 sides = vec3_sub(window.max, window.min);
    return aabb_is_everywhere(window) ? 0 : vec3_largest(vec3_with(sides, 2, isinf(sides.z) ? 0 : sides.z));
}

static real allowed_error(const Recorder *recorder, Aabb box) {
    const real view = aabb_is_everywhere(recorder->window) ? larger(recorder->least_view, aabb_extent(box))
                                                           : window_extent(recorder->window);
    return PICTURE_ERROR / 2 * larger(view, PICTURE_SIZE_MIN * aabb_largest(box));
}

// A ball that goes evenly from the first to the last is near each at its time.
static bool is_chord(const Waypoint *first, const Waypoint *last, real error) {
    const Vec3 way = vec3_sub(last->at, first->at);
    const real time = last->time - first->time;
    for (const Waypoint *point = first + 1; point < last; point++)
        if (point->corner ||
            vec3_distance(point->at, vec3_madd(first->at, way,
                                               time > 0 ? (point->time - first->time) / time : 0)) > error)
            return false;
    return true;
}

// Each chord is found by doubling, and then by halving.
static void thin(Recorder *recorder) {
    Track *track = recorder->track;
    Waypoint *points = track->line.items;
    const real error = allowed_error(recorder, track->box);
    size_t kept = recorder->settled;
    for (size_t from = kept, to; from + 1 < track->line.count; from = to) {
        size_t step = 1;
        for (to = from + 1;
             to + step < track->line.count && is_chord(&points[from], &points[to + step], error); step *= 2)
            to += step;
        while ((step /= 2) > 0)
            if (to + step < track->line.count && is_chord(&points[from], &points[to + step], error))
                to += step;
        points[++kept] = points[to];
    }
    track->line.count = kept + 1;
    recorder->settled = kept;
}

static void add_point(Recorder *recorder, Waypoint point) {
    Track *track = recorder->track;
    track->box = aabb_including(track->box, point.at);
    ARRAY_PUSH(track->line, point);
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

// Returns false, to end the run.
static bool cut_short(Recording *recording, real time) {
    recording->cut = time;
    return false;
}

static bool record_trajectory(void *context, uint32_t ball, const Trajectory *trajectory, real time) {
    Recording *recording = context;
    if (ball >= recording->count || isinf(trajectory->end))
        return true;
    Recorder *recorder = &recording->each[ball];
    Track *track = recorder->track;
    const size_t before = recorder->settled, batch = UNTHINNED_MAX / recording->count;
    if (track->line.count > before + (batch > UNTHINNED_MIN ? batch : UNTHINNED_MIN))
        thin(recorder);
    recording->settled += recorder->settled - before;
    if (recording->is_limited &&
        (recorder->settled > TRACK_POINTS_MAX || recording->settled > SHOT_POINTS_MAX))
        return cut_short(recording, time);
    const Aabb box = aabb_union(track->box, aabb_between(trajectory_position(trajectory, trajectory->end / 2),
                                                         trajectory_position(trajectory, trajectory->end)));
    add_chords(recorder, trajectory, time, (Interval){0, trajectory->end}, allowed_error(recorder, box));
    return true;
}

// The row takes the place of the trajectory's own end. An escape also takes back what came after the last
// event.
static void add_corner(Recorder *recorder, const Row *row) {
    Track *track = recorder->track;
    while (track->line.count > 0 && !track->line.items[track->line.count - 1].corner &&
           track->line.items[track->line.count - 1].time >= row->time * (1 - SAME_TIME))
        track->line.count--;
    if (recorder->settled > track->line.count)
        recorder->settled = track->line.count;
    add_point(recorder, (Waypoint){row->time, row->position, .corner = true});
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
    if (row->event != EVENT_BOUNCE || !row->surfaces || track->in_crowd) {
        if (row->event == EVENT_START || row->last)
            add_corner(recorder, row);
        return true;
    }
    const BounceMark mark = {track->marks.count + 1, row->time, vec3_length(row->velocity), row->position,
                             *row->surfaces};
    const bool is_full = track->marks.count == TRACK_BOUNCES_MAX;
    if (!is_full)
        ARRAY_PUSH(track->marks, mark);
    add_corner(recorder, row);
    return !is_full || !recording->is_limited || cut_short(recording, row->time);
}

static bool record_shot(Recording *recording, const Geometry *geometry, const Shot *shot, Problem *problem) {
    for (Recorder *recorder = recording->each; recorder < recording->each + recording->count; recorder++) {
        recorder->settled = recorder->track->line.count = recorder->track->marks.count = 0;
        recorder->track->breaks.count = 0;
        recorder->track->box = AABB_EMPTY;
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
    if (track->line.count > 0) {
        thin(recorder);
        track->duration = track->line.items[track->line.count - 1].time;
    }
    track_fit_box(track); // an escape may have taken some of it back
}

// Several balls tell their paths only as those end. So a run that was cut short is made again, to end there
// for all of them.
bool tracks_record(ShotTracks tracks, const Geometry *geometry, Aabb window, bool *touched,
                   Problem *problem) {
    Recording recording = {memory_new(tracks.count, sizeof(Recorder)), tracks.count, .is_limited = true,
                           .cut = INFINITY};
    recording.touched = touched;
    const real view = least_view(tracks, geometry);
    for (size_t i = 0; i < tracks.count; i++)
        recording.each[i] = (Recorder){&tracks.items[i], window, .least_view = view};
    Shot shot = tracks.items->shot;
    bool ok = record_shot(&recording, geometry, &shot, problem);
    if (isfinite(recording.cut) && tracks.count > 1) {
        shot.schedule.time = recording.cut;
        recording.is_limited = false;
        ok = record_shot(&recording, geometry, &shot, problem);
    }
    for (size_t i = 0; i < tracks.count; i++)
        finish_track(&recording.each[i], isfinite(recording.cut));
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
void track_wrap(Track *track, Vec3 centre, Vec3 period, size_t more) {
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
