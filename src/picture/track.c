// Half of PICTURE_ERROR goes in cutting the trajectories into chords, and half in joining chords that are too
// short. The view is not known yet, but it only grows, so no error grows with it.
#include "picture/track.h"

#include "picture/view.h"

#include <stdlib.h>

typedef struct {
    Track *track;
    bool *touched;
    real least_view; // it is sure to be as large
    size_t settled;  // the points before this have been thinned
    bool out_of_memory;
} Recorder;

static real allowed_error(const Recorder *recorder, Aabb box) {
    return PICTURE_ERROR / 2 *
           larger(larger(recorder->least_view, aabb_extent(box)), PICTURE_SIZE_MIN * aabb_largest(box));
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

static bool record_trajectory(void *context, const Trajectory *trajectory, real time) {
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
    // A chord of length h strays by a quarter of bend h^2.
    const real bend = vec3_length(trajectory_quadratic_bound(trajectory));
    const int chords =
        bend > 0 ? 1 + (int)(trajectory->end * sqrt(bend / (4 * allowed_error(recorder, box)))) : 1;
    bool ok = true;
    for (int i = 1; ok && i <= chords; i++) {
        const real s = trajectory->end * i / chords;
        ok = add_point(recorder,
                       (Waypoint){time + s * trajectory->unit, trajectory_position(trajectory, s), false});
    }
    return ok;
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
    return add_point(recorder, (Waypoint){row->time, row->position, true});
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
    const BounceMark mark = {row->time, vec3_length(row->velocity), row->position, *row->surfaces};
    track->cut_short = track->marks.count == TRACK_BOUNCES_MAX;
    recorder->out_of_memory |= !track->cut_short && !ARRAY_PUSH(track->marks, mark);
    return add_corner(recorder, row) && !track->cut_short;
}

bool track_record(Track *track, const Geometry *geometry, bool *touched, Problem *problem) {
    Recorder recorder = {
        track, .least_view = larger(aabb_extent(view_surfaces_box(geometry)), 2 * track->shot.ball.radius)};
    recorder.touched = touched;
    track->line.count = track->marks.count = 0;
    track->box = AABB_EMPTY;
    const bool ok =
        run_shot(geometry, &track->shot,
                 &(Sink){ROWS_EVENTS, .write = record_row, &recorder, record_trajectory}, problem);
    if (track->line.count > 0)
        thin(&recorder);
    track->box = AABB_EMPTY; // an escape may have taken some of it back
    for (size_t i = 0; i < track->line.count; i++)
        track->box = aabb_including(track->box, track->line.items[i].at);
    return recorder.out_of_memory ? OUT_OF_MEMORY(problem) : ok;
}

void track_free(Track *track) {
    free(track->line.items);
    free(track->marks.items);
}
