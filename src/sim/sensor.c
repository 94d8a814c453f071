#include "sim/sensor.h"

#include "geom/height.h"

#include <stdlib.h>

// A path exactly through a joint, or along a face, is judged as if moved a little this way. Every joint then
// belongs to one face, and a closed sensor is left as often as it is entered. Upwards, since the
// ball that runs along the bottom of a goal is in it; and askew, so as to lie in no face.
#define NUDGE ((Vec3){0.1372195483, 0.8243117097, 0.5491803381})

typedef struct {
    Sensors *sensors;
    const Arc *path;
    double horizon;
    double band; // within this of a sensor, the centre has not yet changed side
    bool out_of_memory;
} Sensing;

static double side_before_arc(const Sensing *sensing, const Piece *piece, int index, const Feature *feature,
                              double height) {
    const Sensors *sensors = sensing->sensors;
    const Vec3 start = sensing->path->c[0];
    const double margin =
        sensing->band +
        space_start_margin(sensors->space, vec3_with(start, 2, piece_is_planar(piece) ? 0 : start.z));
    if (!sensors->under_way && fabs(height) <= margin && feature_covers(feature, start, margin))
        return side_at_start(piece, feature, sensors->shot);
    for (size_t i = 0; i < sensors->straddles.count; i++)
        if (sensors->straddles.items[i].piece == piece && sensors->straddles.items[i].feature == index)
            return sensors->straddles.items[i].side;
    if (fabs(height) <= sensing->band)
        height = vec3_dot(feature_elevation(feature, start).normal, NUDGE);
    return height < 0 ? -1 : 1;
}

static bool covers_nudged(const Feature *feature, Vec3 point, Vec3 normal, Vec3 slope, double slack) {
    const double closing = vec3_dot_or_zero(normal, slope);
    const Vec3 shift = closing == 0 ? NUDGE : vec3_step(NUDGE, slope, -vec3_dot(normal, NUDGE) / closing);
    for (int i = 0; i < feature->fence_count; i++) {
        const Fence *fence = &feature->fences[i];
        if (fence_depth(fence, point) <= slack && vec3_dot(fence->normal, shift) <= 0)
            return false;
    }
    return true;
}

// The rounding in the position at s.
static double slack_at(const Sensing *sensing, double s) {
    return sensing->band + ROUNDING * vec3_largest(arc_reach(sensing->path, s));
}

static void add_crossing(Sensing *sensing, const Piece *piece, const Feature *feature, double s,
                         double side) {
    Vec3 point = arc_position(sensing->path, s);
    const double slack = slack_at(sensing, s);
    if (!feature_covers(feature, point, slack))
        return;
    const Vec3 normal = vec3_scale(feature_elevation(feature, point).normal, side);
    const Crossing crossing = {s, piece, normal,
                               covers_nudged(feature, point, normal, arc_slope(sensing->path, s), slack)};
    sensing->out_of_memory |= !ARRAY_PUSH(sensing->sensors->crossings, crossing);
}

// `clear` is how far outside the band the span begins, and `left` how far short of the sensor it ends.
static double crossing_within(const Height *height, Span span, double clear, double left) {
    return clear <= 0 ? span.begin : left >= 0 ? span.end : height_solve(height, 0, span);
}

static void sense_feature(Sensing *sensing, const Piece *piece, int index, const Feature *feature) {
    Height height;
    height_along(&height, feature, sensing->path);
    Stretches stretches;
    height_stretches(&height, sensing->horizon, &stretches);
    double before = height_at(&height, 0), side = side_before_arc(sensing, piece, index, feature, before);
    const double band = sensing->band + ROUNDING * vec3_largest(feature->origin);
    for (int i = 0; i < stretches.count; i++) {
        Span span = stretch_span(&stretches, i);
        double after = height_at(&height, span.end);
        // A stop goes before a bounce at the same instant, so reaching it at the end of the arc is enough.
        const bool stops = span.end == sensing->path->end && space_is_stop(sensing->sensors->space, piece) &&
                           side * before > band;
        if (side * after < smaller(side * before, stops ? band : -band)) {
            add_crossing(sensing, piece, feature,
                         crossing_within(&height, span, side * before - band, side * after), side);
            side = -side;
        }
        before = after;
    }
    if (side * before <= band)
        sensing->out_of_memory |=
            !ARRAY_PUSH(sensing->sensors->next_straddles, ((Straddle){piece, index, side}));
}

static double sense_piece(void *context, const Piece *piece, Span span) {
    (void)span;
    for (int i = 0; i < piece_feature_count(piece); i++) {
        Feature feature;
        piece_feature(piece, i, &feature);
        if (!feature_is_sharp(&feature))
            sense_feature(context, piece, i, &feature);
    }
    return INFINITY;
}

static void sense_tree(Sensing *sensing, const Tree *tree) {
    const double reach =
        HOP_SLACKS * sensing->band + space_start_margin(sensing->sensors->space, sensing->path->c[0]);
    const Windows windows = tree_windows(tree, sensing->path, reach);
    for (int i = 0; i < windows.count; i++) {
        sensing->horizon = windows.span[windows.count - 1].end;
        tree_along(tree, sensing->path, windows.span[i], reach, sense_piece, sensing);
    }
}

static int by_surface_and_time(const void *a, const void *b) {
    const Crossing *first = a, *second = b;
    if (first->piece->surface != second->piece->surface)
        return first->piece->surface < second->piece->surface ? -1 : 1;
    if (first->s != second->s)
        return first->s < second->s ? -1 : 1;
    return piece_compare(first->piece, second->piece);
}

static int by_time(const void *a, const void *b) {
    const Crossing *first = a, *second = b;
    return first->s != second->s ? (first->s < second->s ? -1 : 1) : by_surface_and_time(a, b);
}

static bool same_instant(const Sensing *sensing, const Crossing *a, const Crossing *b) {
    double way = (b->s - a->s) * vec3_length(arc_slope(sensing->path, a->s));
    return way <= SHIFT_SLACKS * slack_at(sensing, b->s);
}

// Whether crossings of one surface at one instant add up to a change of side. Flush faces count once, since
// a face may be given twice; and the very end of an open surface is part of it.
static bool changes_side(const Crossing *group, size_t count, const Surface *surface) {
    size_t faces = 0, certain = 0;
    for (size_t i = 0; i < count; i++) {
        bool seen = false, counted = false;
        for (size_t j = 0; j < i; j++)
            if (vec3_distance(group[i].normal, group[j].normal) <= BLUR_MAX)
                seen = true, counted |= group[j].certain;
        faces += !seen;
        certain += group[i].certain && !counted;
    }
    const bool closed = surface->closed || surface->kind == SURFACE_BOX || surface->kind == SURFACE_MESH;
    return certain % 2 == 1 || (faces == 1 && !closed);
}

// Through a joint, every piece that meets there is crossed at once.
static void merge_joints(const Sensing *sensing) {
    Crossing *crossings = sensing->sensors->crossings.items;
    const size_t count = sensing->sensors->crossings.count;
    size_t kept = 0;
    qsort(crossings, count, sizeof *crossings, by_surface_and_time);
    for (size_t first = 0, next = 1; first < count; first = next++) {
        const Crossing *group = &crossings[first];
        while (next < count && crossings[next].piece->surface == group->piece->surface &&
               same_instant(sensing, group, &crossings[next]))
            next++;
        if (changes_side(group, next - first, space_surface(sensing->sensors->space, group->piece)))
            crossings[kept++] = *group;
    }
    sensing->sensors->crossings.count = kept;
}

// A stop takes the place of the others of its instant, since the run ends there.
static void put_in_order(const Sensing *sensing) {
    Crossing *crossings = sensing->sensors->crossings.items;
    const size_t count = sensing->sensors->crossings.count;
    qsort(crossings, count, sizeof *crossings, by_time);
    for (size_t i = count; i-- > 1;)
        if (space_is_stop(sensing->sensors->space, crossings[i].piece) &&
            !space_is_stop(sensing->sensors->space, crossings[i - 1].piece) &&
            same_instant(sensing, &crossings[i - 1], &crossings[i]))
            crossings[i - 1] = crossings[i];
}

bool sensors_follow(Sensors *sensors, const Arc *path) {
    const Space *space = sensors->space;
    const Layer *layer = &space->scene->sensors;
    sensors->crossings.count = sensors->next_straddles.count = 0;
    if (layer_is_empty(layer))
        return true;
    // The true centre jumps by a few ghost radii where the ghost's lift changes.
    double size = larger(larger(layer->size, space->size), vec3_largest(path->c[0]));
    Sensing sensing = {sensors, path, path->end, TOUCH_SLACKS * ROUNDING * size + 2 * space->padding, false};
    for (size_t i = 0; i < layer->planes.count; i++)
        sense_piece(&sensing, &layer->planes.items[i], (Span){0, path->end});
    for (int i = 0; i < LAYER_TREES; i++)
        sense_tree(&sensing, &layer->trees[i]);
    if (sensors->crossings.count > 0) {
        merge_joints(&sensing);
        put_in_order(&sensing);
    }
    const Straddles old = sensors->straddles;
    sensors->straddles = sensors->next_straddles;
    sensors->next_straddles = old;
    sensors->under_way = true;
    return !sensing.out_of_memory;
}

void crossing_report(const Crossing *crossing, const Space *space, Report *report, double s) {
    Row row = report_row(report, space_is_stop(space, crossing->piece) ? EVENT_STOP : EVENT_CROSS, s);
    const SurfaceSet surfaces = {1, {crossing->piece->surface}};
    const Meeting meeting = {crossing->normal, row.position, crossing->piece->face, true, row.velocity};
    row.surfaces = &surfaces;
    row.meeting = &meeting;
    report_event(report, &row);
}

void sensors_free(Sensors *sensors) {
    free(sensors->crossings.items);
    free(sensors->straddles.items);
    free(sensors->next_straddles.items);
}
