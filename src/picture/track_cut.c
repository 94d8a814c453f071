#include "picture/track_cut.h"

#include "scene/period.h"

#include <stdlib.h>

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
    for (size_t i = 0; i < track->marks.count; i++)
        track->marks.items[i].at =
            vec3_add(period_wrap(period, vec3_sub(track->marks.items[i].at, centre)), centre);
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
