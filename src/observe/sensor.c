#include "observe/sensor.h"

#include "collide/distance.h"

#include <stdlib.h>

// A path exactly through a joint, or along a face, is judged as if moved a little this way. Every joint then
// belongs to one face, and a closed sensor is left as often as it is entered. Upwards, since the
// ball that runs along the bottom of a goal is in it; and askew, so as to lie in no face.
#define NUDGE ((Vec3){0.1372195483, 0.8243117097, 0.5491803381})

typedef struct {
    Sensors *sensors;
    const Trajectory *path;
    real horizon;
    real band; // within this of a sensor, the centre has not yet changed side
    bool out_of_memory;
} Sensing;

static real side_before_arc(const Sensing *sensing, const Primitive *primitive, int index,
                            const Feature *feature, real height) {
    const Sensors *sensors = sensing->sensors;
    const Vec3 start = sensing->path->c[0];
    const real margin =
        sensing->band +
        space_start_margin(sensors->space, vec3_with(start, 2, primitive_is_planar(primitive) ? 0 : start.z));
    if (!sensors->under_way && fabs(height) <= margin && feature_region_contains(feature, start, margin))
        return side_at_start(primitive, feature, sensors->shot);
    for (size_t i = 0; i < sensors->straddles.count; i++)
        if (sensors->straddles.items[i].primitive == primitive &&
            sensors->straddles.items[i].feature == index)
            return sensors->straddles.items[i].side;
    if (fabs(height) <= sensing->band)
        height = vec3_dot(feature_distance(feature, start).normal, NUDGE);
    return height < 0 ? -1 : 1;
}

static bool covers_nudged(const Feature *feature, Vec3 point, Vec3 normal, Vec3 slope, real tolerance) {
    const real closing = vec3_dot_or_zero(normal, slope);
    const Vec3 shift = closing == 0 ? NUDGE : vec3_step(NUDGE, slope, -vec3_dot(normal, NUDGE) / closing);
    for (int i = 0; i < feature->voronoi_count; i++) {
        const VoronoiPlane *plane = &feature->voronoi[i];
        if (voronoi_depth(plane, point) <= tolerance && vec3_dot(plane->normal, shift) <= 0)
            return false;
    }
    return true;
}

// The rounding in the position at s.
static real slack_at(const Sensing *sensing, real s) {
    return sensing->band + ROUNDING * vec3_largest(trajectory_displacement_bound(sensing->path, s));
}

static void add_crossing(Sensing *sensing, const Primitive *primitive, const Feature *feature, real s,
                         real side) {
    Vec3 point = trajectory_position(sensing->path, s);
    const real tolerance = slack_at(sensing, s);
    if (!feature_region_contains(feature, point, tolerance))
        return;
    const Vec3 normal = vec3_scale(feature_distance(feature, point).normal, side);
    const Crossing crossing = {
        s, primitive, normal,
        covers_nudged(feature, point, normal, trajectory_derivative(sensing->path, s), tolerance)};
    sensing->out_of_memory |= !ARRAY_PUSH(sensing->sensors->crossings, crossing);
}

// `clear` is how far outside the band the span begins, and `left` how far short of the sensor it ends.
static real crossing_within(const DistanceCurve *height, Interval interval, real clear, real left) {
    return clear <= 0 ? interval.begin : left >= 0 ? interval.end : distance_solve(height, 0, interval);
}

static void sense_feature(Sensing *sensing, const Primitive *primitive, int index, const Feature *feature) {
    DistanceCurve height;
    distance_along(&height, feature, sensing->path);
    Partition partition;
    distance_partition(&height, sensing->horizon, &partition);
    real before = distance_at(&height, 0), side = side_before_arc(sensing, primitive, index, feature, before);
    const real band = sensing->band + ROUNDING * vec3_largest(feature->origin);
    for (int i = 0; i < partition.count; i++) {
        Interval interval = partition_interval(&partition, i);
        real after = distance_at(&height, interval.end);
        // A stop goes before a bounce at the same instant, so reaching it at the end of the arc is enough.
        const bool stops = interval.end == sensing->path->end &&
                           space_is_stop(sensing->sensors->space, primitive) && side * before > band;
        if (side * after < smaller(side * before, stops ? band : -band)) {
            add_crossing(sensing, primitive, feature,
                         crossing_within(&height, interval, side * before - band, side * after), side);
            side = -side;
        }
        before = after;
    }
    if (side * before <= band)
        sensing->out_of_memory |=
            !ARRAY_PUSH(sensing->sensors->next_straddles, ((Straddle){primitive, index, side}));
}

static real sense_primitive(void *context, const Primitive *primitive, Interval interval) {
    (void)interval;
    for (int i = 0; i < primitive_feature_count(primitive); i++) {
        Feature feature;
        primitive_feature(primitive, i, &feature);
        if (!feature_is_sharp(&feature))
            sense_feature(context, primitive, i, &feature);
    }
    return INFINITY;
}

static void sense_bvh(Sensing *sensing, const Bvh *bvh) {
    const real reach =
        HOP_TOLERANCES * sensing->band + space_start_margin(sensing->sensors->space, sensing->path->c[0]);
    const BvhIntervals windows = bvh_intervals(bvh, sensing->path, reach);
    for (int i = 0; i < windows.count; i++) {
        sensing->horizon = windows.interval[windows.count - 1].end;
        bvh_query_trajectory(bvh, sensing->path, windows.interval[i], reach, sense_primitive, sensing);
    }
}

static int by_surface_and_time(const void *a, const void *b) {
    const Crossing *first = a, *second = b;
    if (first->primitive->surface != second->primitive->surface)
        return first->primitive->surface < second->primitive->surface ? -1 : 1;
    if (first->s != second->s)
        return first->s < second->s ? -1 : 1;
    return primitive_compare(first->primitive, second->primitive);
}

static int by_time(const void *a, const void *b) {
    const Crossing *first = a, *second = b;
    return first->s != second->s ? (first->s < second->s ? -1 : 1) : by_surface_and_time(a, b);
}

static bool same_instant(const Sensing *sensing, const Crossing *a, const Crossing *b) {
    real way = (b->s - a->s) * vec3_length(trajectory_derivative(sensing->path, a->s));
    return way <= CORRECTION_TOLERANCES * slack_at(sensing, b->s);
}

// Whether crossings of one surface at one instant add up to a change of side. Flush faces count once, since
// a face may be given twice; and the very end of an open surface is part of it.
static bool changes_side(const Crossing *group, size_t count, const Surface *surface) {
    size_t faces = 0, certain = 0;
    for (size_t i = 0; i < count; i++) {
        bool seen = false, counted = false;
        for (size_t j = 0; j < i; j++)
            if (vec3_distance(group[i].normal, group[j].normal) <= ANGLE_TOLERANCE_MAX)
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
        while (next < count && crossings[next].primitive->surface == group->primitive->surface &&
               same_instant(sensing, group, &crossings[next]))
            next++;
        if (changes_side(group, next - first, space_surface(sensing->sensors->space, group->primitive)))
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
        if (space_is_stop(sensing->sensors->space, crossings[i].primitive) &&
            !space_is_stop(sensing->sensors->space, crossings[i - 1].primitive) &&
            same_instant(sensing, &crossings[i - 1], &crossings[i]))
            crossings[i - 1] = crossings[i];
}

bool sensors_follow(Sensors *sensors, const Trajectory *path) {
    const Space *space = sensors->space;
    const Layer *layer = &space->geometry->sensors;
    sensors->crossings.count = sensors->next_straddles.count = 0;
    if (layer_is_empty(layer))
        return true;
    // The true centre jumps by a few ghost radii where the ghost's lift changes.
    real size = larger(larger(layer->size, space->size), vec3_largest(path->c[0]));
    Sensing sensing = {sensors, path, path->end, TOUCH_TOLERANCES * ROUNDING * size + 2 * space->padding,
                       false};
    for (size_t i = 0; i < layer->planes.count; i++)
        sense_primitive(&sensing, &layer->planes.items[i], (Interval){0, path->end});
    for (int i = 0; i < LAYER_BVHS; i++)
        sense_bvh(&sensing, &layer->bvhs[i]);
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

void crossing_report(const Crossing *crossing, const Space *space, Report *report, real s) {
    Row row = report_row(report, space_is_stop(space, crossing->primitive) ? EVENT_STOP : EVENT_CROSS, s);
    const SurfaceSet surfaces = {1, {crossing->primitive->surface}};
    const ContactPoint contact = {crossing->normal, row.position, crossing->primitive->face, true,
                                  row.velocity};
    row.surfaces = &surfaces;
    row.contact = &contact;
    report_event(report, &row);
}

void sensors_free(Sensors *sensors) {
    free(sensors->crossings.items);
    free(sensors->straddles.items);
    free(sensors->next_straddles.items);
}
