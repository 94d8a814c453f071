#include "picture/polyline.h"

enum {
    PARTS_MAX = 256,        // a span that needs more chords is halved, in case a half is outside the range
    UNTIMED_PARTS_MAX = 16, // or in case a half is nearly straight, as the sides of a narrow peak are
    DEPTH_MAX = 40,         // of the cuts: a chord is then below the least size of a view
};

// Where a whole span is probed beside its middle, at which a curve with an inflection may cross its chord.
// In its parts, an inflection is too slight to matter.
#define SECOND_PROBE 0.21

// The parts of a half circle stray by pi^2 / 8 times more than the law of squares has it.
#define ARC_EXCESS 1.25

Waypoint waypoint_between(Waypoint from, Waypoint to, real share) {
    if (share == 1)
        return (Waypoint){to.time, .at = to.at};
    return (Waypoint){from.time + (to.time - from.time) * share,
                      .at = vec3_madd(from.at, vec3_sub(to.at, from.at), share)};
}

Aabb polyline_box(const Polyline *line) {
    Aabb box = AABB_EMPTY;
    ARRAY_EACH(const Waypoint, point, *line)
        box = aabb_including(box, point->at);
    return box;
}

real chord_nearest(Vec3 from, Vec3 to, Vec3 point) {
    const Vec3 way = vec3_sub(to, from);
    const real along = vec3_dot(vec3_sub(point, from), way), whole = vec3_dot(way, way);
    return along <= 0 ? 0 : along >= whole ? 1 : along / whole;
}

// Thinning, by the swinging door algorithm. A chord with slope m passes within one error of a point at
// (span, way) from its start if |m - way / span| <= 1 / span. The last chord is stretched to each new point
// while its slope meets that for all the points that it replaces. So a ball at rest adds no points.

static Vec3 present_error(const Tracer *tracer) {
    return vec3_scale(tracer->error, (real)(1 << tracer->doublings));
}

static Vec3 in_errors(const Tracer *tracer, Vec3 v) {
    const Vec3 error = present_error(tracer);
    return (Vec3){v.x / error.x, v.y / error.y, v.z / error.z};
}

// Returns the chord's span.
static real find_slope(const Tracer *tracer, const Waypoint *from, const Waypoint *to, Vec3 *slope) {
    const Vec3 way = vec3_times(vec3_sub(to->at, from->at), tracer->scale);
    const real span = tracer->is_timed ? to->time - from->time : vec3_length(way);
    *slope = vec3_scale(way, 1 / span);
    return span;
}

static bool can_stretch(const Tracer *tracer, const Waypoint *point) {
    Vec3 slope;
    return tracer->span > 0 &&
           find_slope(tracer, polyline_last(tracer->line) - 1, point, &slope) >= tracer->span &&
           aabb_contains(tracer->slopes, slope);
}

// The chord runs from the origin.
static real distance_from_chord(Vec3 way, Vec3 point) {
    return vec3_length(vec3_madd(point, way, -chord_nearest(VEC3_ZERO, way, point)));
}

static bool is_on_chord(const Tracer *tracer, const Waypoint *chord, Vec3 point) {
    return distance_from_chord(vec3_times(vec3_sub(chord[1].at, chord[0].at), tracer->scale),
                               vec3_times(vec3_sub(point, chord[0].at), tracer->scale)) <= 1;
}

// True if the last point and the next only go over the chord before them, as in a zigzag too dense to see.
static bool retraces(const Tracer *tracer, Vec3 next) {
    const Waypoint *last = polyline_last(tracer->line);
    return !tracer->is_timed && tracer->line->count >= 3 && is_on_chord(tracer, last - 2, last->at) &&
           is_on_chord(tracer, last - 2, next);
}

// True if the last two points and the next are all beyond one side of the range.
static bool stays_outside(const Tracer *tracer, Vec3 next) {
    const Waypoint *last = polyline_last(tracer->line);
    return !aabb_overlaps(aabb_including(aabb_between(last[-1].at, last->at), next), tracer->range);
}

static void join(Tracer *tracer, Waypoint point, bool keeps_corners) {
    Polyline *line = tracer->line;
    const bool may_go = line->count >= 2 && !(keeps_corners && polyline_last(line)->corner);
    if (may_go && can_stretch(tracer, &point)) {
        line->count--;
    } else {
        tracer->scale = in_errors(tracer, (Vec3){1, 1, 1});
        tracer->slopes = AABB_EVERYWHERE;
        if (line->count >= 2 && (stays_outside(tracer, point.at) || (may_go && retraces(tracer, point.at))))
            line->count--;
    }
    ARRAY_PUSH(*line, point);
    Vec3 slope;
    tracer->span = line->count >= 2 ? find_slope(tracer, polyline_last(line) - 1, &point, &slope) : 0;
    if (tracer->span > 0) // the three axes share the error
        tracer->slopes =
            aabb_intersection(tracer->slopes, aabb_grown((Aabb){slope, slope}, 1 / (sqrt(3) * tracer->span)));
}

void tracer_thin(Tracer *tracer, bool keeps_corners) {
    const size_t count = tracer->line->count;
    tracer->line->count = 0;
    for (size_t i = 0; i < count; i++)
        join(tracer, tracer->line->items[i], keeps_corners);
}

bool tracer_coarsen(Tracer *tracer) {
    const bool may_double = tracer->doublings < tracer->doublings_max;
    tracer->doublings += may_double;
    tracer->stray += present_error(tracer).x;
    tracer_thin(tracer, false);
    return may_double;
}

// At the greatest error, the line goes on only if thinning frees a quarter of its points.
void tracer_add(Tracer *tracer, Waypoint point) {
    if (tracer->is_full)
        return;
    join(tracer, point, true);
    if (tracer->line->count >= tracer->most)
        tracer->is_full = !tracer_coarsen(tracer) && tracer->line->count > tracer->most - tracer->most / 4;
}

// Sampling: a span is cut until its middle is near its chord, or until it is clear of the range. A chord
// strays by the square of its length, so a span that strays by n^2 errors is cut into n parts.

typedef struct {
    Tracer *tracer;
    Parametric curve;
    const void *context;
} Sampler;

// How far the curve strays from its chord, in errors, judged by its point at a share s of the way. The
// parabola through that is from + s way + 2 s (1 - s) bulge, which keeps within bulge / 2 of an even pace
// along the chord. If the pace does not matter, it keeps within half the distance of its control point from
// the chord.
static real miss(const Sampler *sampler, Interval span, Vec3 from, Vec3 to, real s) {
    const Vec3 probe = sampler->curve(sampler->context, span.begin + s * (span.end - span.begin)).at;
    const Vec3 way = in_errors(sampler->tracer, vec3_sub(to, from)),
               bulge = vec3_scale(vec3_madd(in_errors(sampler->tracer, vec3_sub(probe, from)), way, -s),
                                  1 / (2 * s * (1 - s)));
    return (sampler->tracer->is_timed ? vec3_length(bulge)
                                      : distance_from_chord(way, vec3_madd(bulge, way, 0.5))) /
           2;
}

static void sample(const Sampler *sampler, Interval span, Vec3 from, Waypoint to, int depth) {
    Tracer *tracer = sampler->tracer;
    const real length = span.end - span.begin;
    real stray = miss(sampler, span, from, to.at, 0.5);
    if (depth == 0)
        stray = larger(stray, miss(sampler, span, from, to.at, SECOND_PROBE));
    const Aabb reach = box_padded(aabb_between(from, to.at), vec3_scale(present_error(tracer), 2 * stray));
    if (!(stray > 1) || depth == DEPTH_MAX || tracer->is_full || !aabb_overlaps(reach, tracer->range)) {
        tracer_add(tracer, to);
        return;
    }
    const real needed = sqrt(tracer->is_timed ? stray : ARC_EXCESS * stray);
    const int parts = needed < (tracer->is_timed ? PARTS_MAX : UNTIMED_PARTS_MAX) ? 1 + (int)needed : 2;
    for (int i = 1; i <= parts; i++) {
        const Interval part = {span.begin + length * (i - 1) / parts, span.begin + length * i / parts};
        const Waypoint end = i < parts ? sampler->curve(sampler->context, part.end) : to;
        sample(sampler, part, from, end, depth + 1);
        from = end.at;
    }
}

void tracer_sample(Tracer *tracer, Parametric curve, const void *context, Interval span, Vec3 from,
                   Waypoint to) {
    sample(&(Sampler){tracer, curve, context}, span, from, to, 0);
}

// Clipping.

// Liang and Barsky's method.
bool chord_clip(Vec3 from, Vec3 to, Aabb box, Interval *part) {
    if (!aabb_overlaps(aabb_between(from, to), box))
        return false;
    *part = (Interval){0, 1};
    for (int axis = 0; axis < 3; axis++) {
        const real start = vec3_get(from, axis), way = vec3_get(to, axis) - start;
        if (way == 0)
            continue;
        const real low = (vec3_get(box.min, axis) - start) / way,
                   high = (vec3_get(box.max, axis) - start) / way;
        *part = (Interval){larger(part->begin, smaller(low, high)), smaller(part->end, larger(low, high))};
    }
    return part->begin <= part->end;
}

// Rounding must not leave the point outside the box.
static void add_within(Polyline *line, Waypoint point, Aabb box, bool after_gap) {
    point.at = vec3_larger(box.min, vec3_smaller(box.max, point.at));
    point.after_gap = after_gap;
    ARRAY_PUSH(*line, point);
}

Polyline polyline_clipped(const Polyline *line, Aabb box) {
    Polyline kept = {0};
    bool is_joined = false;
    ARRAY_EACH(const Waypoint, to, *line) {
        const Waypoint *from = to == line->items || to->after_gap ? to : to - 1;
        Interval part;
        const bool is_seen = chord_clip(from->at, to->at, box, &part);
        if (is_seen && (!is_joined || from == to))
            add_within(&kept, waypoint_between(*from, *to, part.begin), box, kept.count > 0);
        if (is_seen && from < to)
            add_within(&kept, waypoint_between(*from, *to, part.end), box, false);
        is_joined = is_seen && part.end == 1;
    }
    return kept;
}

// Keeps the part where sign times the coordinate is at most the limit.
static void cut_by(const Polyline *polygon, Polyline *kept, int axis, real sign, real limit) {
    kept->count = 0;
    for (size_t i = 1; i < polygon->count; i++) {
        const Waypoint from = polygon->items[i - 1], to = polygon->items[i];
        const real a = sign * vec3_get(from.at, axis) - limit, b = sign * vec3_get(to.at, axis) - limit;
        if (a <= 0)
            ARRAY_PUSH(*kept, from);
        if ((a < 0 && b > 0) || (a > 0 && b < 0)) {
            const Vec3 crossing = vec3_with(waypoint_between(from, to, a / (a - b)).at, axis, sign * limit);
            ARRAY_PUSH(*kept, (Waypoint){.at = crossing});
        }
    }
    if (kept->count > 0)
        ARRAY_PUSH(*kept, kept->items[0]);
}

// Sutherland and Hodgman's method.
Polyline polygon_clipped(const Polyline *polygon, Aabb box) {
    Polyline kept = {0}, spare = {0};
    ARRAY_APPEND(kept, *polygon);
    const bool is_within = box_holds(box, polyline_box(polygon));
    for (int axis = 0; axis < 3 && !is_within; axis++) {
        cut_by(&kept, &spare, axis, 1, vec3_get(box.max, axis));
        cut_by(&spare, &kept, axis, -1, -vec3_get(box.min, axis));
    }
    free(spare.items);
    return kept;
}
