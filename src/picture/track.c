// Half of PICTURE_ERROR goes in cutting the trajectories into chords, and half in joining chords that are too
// short. The view is not known yet, but it only grows, so no error grows with it.
#include "picture/track.h"

#include "picture/view.h"
#include "scene/breakage.h"

#include <stdlib.h>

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
    for (const Track *track = tracks.items; track < tracks.items + tracks.count; track++)
        starts = aabb_including(starts, track_ball(track)->position);
    return larger(larger(aabb_extent(view_surfaces_box(geometry)), vec3_largest(geometry->period)),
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
