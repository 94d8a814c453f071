// Half of PICTURE_ERROR goes in cutting the trajectories into chords, and half in joining chords that are too
// short. The view is not known yet, but it only grows, so no error grows with it.
#include "picture/track.h"

#include "picture/view.h"

#include <stdlib.h>

// A part of a trajectory that needs more chords is halved, in case a half is outside the window.
#define CHORDS_MAX 256

typedef struct {
    Track *track;
    Aabb window;
    bool *touched;
    real least_view; // it is sure to be as large
    size_t settled;  // the points before this have been thinned
    bool out_of_memory;
} Recorder;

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

static bool add_point(Recorder *recorder, Waypoint point) {
    Track *track = recorder->track;
    track->box = aabb_including(track->box, point.at);
    recorder->out_of_memory |= !ARRAY_PUSH(track->line, point);
    return !recorder->out_of_memory;
}

// A chord of length h strays by a quarter of bend h^2. Outside the window, one will do for any length.
static bool add_chords(Recorder *recorder, const Trajectory *trajectory, real time, Interval part,
                       real error) {
    const real length = part.end - part.begin, middle = part.begin + length / 2;
    const real stray = vec3_length(trajectory_quadratic_bound(trajectory)) * length * length / 4;
    const Aabb ends =
        aabb_between(trajectory_position(trajectory, part.begin), trajectory_position(trajectory, part.end));
    const real needed =
        stray > 0 && aabb_overlaps(aabb_grown(ends, stray), recorder->window) ? sqrt(stray / error) : 0;
    if (needed > CHORDS_MAX)
        return add_chords(recorder, trajectory, time, (Interval){part.begin, middle}, error) &&
               add_chords(recorder, trajectory, time, (Interval){middle, part.end}, error);
    const int chords = 1 + (int)needed;
    bool ok = true;
    for (int i = 1; ok && i <= chords; i++) {
        const real s = part.begin + length * i / chords;
        ok = add_point(recorder,
                       (Waypoint){time + s * trajectory->unit, .at = trajectory_position(trajectory, s)});
    }
    return ok;
}

static bool record_trajectory(void *context, uint32_t ball, const Trajectory *trajectory, real time) {
    Recorder *recorder = context;
    Track *track = recorder->track;
    if (isinf(trajectory->end))
        return true;
    if (track->line.count > recorder->settled + TRACK_POINTS_MAX / 8)
        thin(recorder);
    track->cut_short = recorder->settled > TRACK_POINTS_MAX;
    if (track->cut_short)
        return false;
    const Aabb box = aabb_union(track->box, aabb_between(trajectory_position(trajectory, trajectory->end / 2),
                                                         trajectory_position(trajectory, trajectory->end)));
    return add_chords(recorder, trajectory, time, (Interval){0, trajectory->end},
                      allowed_error(recorder, box));
}

// The row takes the place of the trajectory's own end. An escape also takes back what came after the last
// event.
static bool add_corner(Recorder *recorder, const Row *row) {
    Track *track = recorder->track;
    while (track->line.count > 0 && !track->line.items[track->line.count - 1].corner &&
           track->line.items[track->line.count - 1].time >= row->time * (1 - SAME_TIME))
        track->line.count--;
    if (recorder->settled > track->line.count)
        recorder->settled = track->line.count;
    return add_point(recorder, (Waypoint){row->time, row->position, .corner = true});
}

static bool record_row(void *context, const Row *row) {
    Recorder *recorder = context;
    Track *track = recorder->track;
    for (int i = 0; row->surfaces && i < row->surfaces->count; i++)
        recorder->touched[row->surfaces->index[i]] = true;
    if (row->event == EVENT_ESCAPE) {
        track->escapes = true;
        track->escapes_deep = row->velocity.z != 0 || track->shot.world.gravity.z != 0;
    }
    if (row->event != EVENT_BOUNCE || !row->surfaces)
        return (row->event != EVENT_START && row->event < EVENT_REST) || add_corner(recorder, row);
    const BounceMark mark = {track->marks.count + 1, row->time, vec3_length(row->velocity), row->position,
                             *row->surfaces};
    track->cut_short = track->marks.count == TRACK_BOUNCES_MAX;
    recorder->out_of_memory |= !track->cut_short && !ARRAY_PUSH(track->marks, mark);
    return add_corner(recorder, row) && !track->cut_short;
}

bool track_record(Track *track, const Geometry *geometry, Aabb window, bool *touched, Problem *problem) {
    Recorder recorder = {track, window,
                         .least_view =
                             larger(aabb_extent(view_surfaces_box(geometry)), 2 * track->shot.ball.radius)};
    recorder.touched = touched;
    track->line.count = track->marks.count = 0;
    track->box = AABB_EMPTY;
    const bool ok =
        run_shot(geometry, &track->shot,
                 &(Sink){ROWS_EVENTS, .write = record_row, &recorder, record_trajectory}, problem);
    if (track->line.count > 0) {
        thin(&recorder);
        track->duration = track->line.items[track->line.count - 1].time;
    }
    track_fit_box(track); // an escape may have taken some of it back
    return recorder.out_of_memory ? OUT_OF_MEMORY(problem) : ok;
}

void track_fit_box(Track *track) {
    track->box = AABB_EMPTY;
    for (size_t i = 0; i < track->line.count; i++)
        track->box = aabb_including(track->box, track->line.items[i].at);
    for (size_t i = 0; i < track->dots.count; i++)
        track->box = aabb_including(track->box, track->dots.items[i]);
}

static Waypoint on_chord(const Waypoint *from, const Waypoint *to, Vec3 at, real share, bool after_gap) {
    return (Waypoint){share == 1 ? to->time : from->time + (to->time - from->time) * share, at,
                      .after_gap = after_gap};
}

static bool clip_line(Track *track, Aabb box) {
    Track kept = {0};
    bool ok = true, joined = false;
    for (size_t i = 0; ok && i < track->line.count; i++) {
        const Waypoint *to = &track->line.items[i], *from = to - (i > 0);
        Chord part;
        const bool seen = clip_chord(from->at, to->at, box, &part);
        const bool after_gap = kept.line.count > 0;
        if (seen && !joined)
            ok = ARRAY_PUSH(kept.line, on_chord(from, to, part.from, part.enter, after_gap));
        if (seen && i > 0)
            ok = ok && ARRAY_PUSH(kept.line, on_chord(from, to, part.to, part.leave, false));
        joined = seen && part.leave == 1;
    }
    free(track->line.items);
    track->line = kept.line;
    return ok;
}

bool track_clip(Track *track, Aabb box) {
    size_t marks = 0, dots = 0;
    for (size_t i = 0; i < track->marks.count; i++)
        if (aabb_contains(box, track->marks.items[i].at))
            track->marks.items[marks++] = track->marks.items[i];
    for (size_t i = 0; i < track->dots.count; i++)
        if (aabb_contains(box, track->dots.items[i]))
            track->dots.items[dots++] = track->dots.items[i];
    track->marks.count = marks;
    track->dots.count = dots;
    return clip_line(track, box);
}

void track_free(Track *track) {
    free(track->line.items);
    free(track->marks.items);
    free(track->dots.items);
}
