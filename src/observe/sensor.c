// Where the ball's centre passes through sensors. They never change the path.
#include "observe/timeline.h"

#include "collide/mover.h"
#include "collide/time_of_impact.h"

// A symbolic perturbation: a path exactly through a joint, or along a face, is judged as if moved a little
// this way. Every joint then belongs to one face, and a closed sensor is left as often as it is entered.
// Upwards, since the ball that runs along the bottom of a goal is in it; and askew, so as to lie in no face.
#define PERTURBATION ((Vec3){0.1372195483, 0.8243117097, 0.5491803381})

typedef struct {
    Sensors *sensors;
    real size;                    // of the scene
    const RelativePath *relative; // NULL among the fixed sensors
    const Trajectory *path;       // as the sensors see it
    real horizon;
    BvhIntervals halves; // of the path, one or two, in which the present BVH is searched
    real band;           // within this of a sensor, the centre has not yet changed side
} SensorSearch;

static real start_margin(const SensorSearch *search, Vec3 position) {
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it supposes a path of negative degree
    return collider_start_margin(&search->sensors->model->collider, search->size, position);
}

static bool is_stop(const Sensors *sensors, const Primitive *primitive) {
    return geometry_is_stop(sensors->model->collider.geometry, primitive);
}

// The velocity of the sensor at a point.
static Vec3 velocity_at(const SensorSearch *search, real s, Vec3 point) {
    if (!search->relative)
        return VEC3_ZERO;
    const real elapsed = s * search->path->unit;
    const Pose pose = frame_pose(&search->relative->frame, elapsed);
    const RigidMotion motion = frame_motion(&search->relative->frame, elapsed);
    return rigid_velocity(&motion, pose_point(&pose, point));
}

// The side on which the last part left the centre, or the last frame of this part; 0 if it was not astride.
static real side_astride(Sensors *sensors, bool is_later_frame, const Primitive *primitive, int feature) {
    Straddles *straddles = is_later_frame ? &sensors->next_straddles : &sensors->straddles;
    for (size_t i = 0; i < straddles->count; i++) {
        const Straddle found = straddles->items[i];
        if (found.primitive != primitive || found.feature != feature)
            continue;
        if (is_later_frame)
            straddles->items[i] = straddles->items[--straddles->count];
        return found.side;
    }
    return 0;
}

// The side, +1 or -1, on which the path begins at this signed distance from the feature.
static real side_before(const SensorSearch *search, const Primitive *primitive, const Feature *feature,
                        real distance) {
    const Vec3 start = search->path->c[0];
    const real margin =
        search->band +
        start_margin(search, vec3_with(start, 2, primitive_is_planar(primitive) ? 0 : start.z));
    const bool is_later_frame = search->relative && search->relative->begin > 0;
    if (search->sensors->parts == 0 && !is_later_frame && fabs(distance) <= margin &&
        feature_region_contains(feature, start, margin)) {
        const Shot *shot = search->sensors->model->shot;
        Feature placed = *feature;
        if (search->relative)
            feature_place(&placed, &search->relative->frame.pose);
        return side_at_start(primitive, &placed, &shot->ball, shot->world.gravity,
                             velocity_at(search, 0, start));
    }
    // Between two frames there may be a time in which a moving sensor was out of reach.
    const real side = side_astride(search->sensors, is_later_frame, primitive, feature->index);
    if (side != 0 && (!search->relative || fabs(distance) <= margin))
        return side;
    if (fabs(distance) <= search->band)
        distance = vec3_dot(feature_distance(feature, start).normal, PERTURBATION);
    return distance < 0 ? -1 : 1;
}

// True if the crossing stays on the feature when the path is moved by the PERTURBATION p. With the slope d of
// the path and the normal n, the crossing moves along p - d (n . p) / (n . d).
static bool contains_perturbed(const Feature *feature, Vec3 point, Vec3 normal, Vec3 slope, real tolerance) {
    const real closing = vec3_dot_or_zero(normal, slope);
    const Vec3 shift = closing == 0
                           ? PERTURBATION
                           : vec3_madd(PERTURBATION, slope, -vec3_dot(normal, PERTURBATION) / closing);
    const VoronoiRegion region = feature_region_at(feature, point);
    for (const Plane *plane = region.planes; plane < region.planes + region.count; plane++)
        if (plane_height(plane, point) <= tolerance && vec3_dot(plane->normal, shift) <= 0)
            return false;
    return true;
}

static void add_crossing(SensorSearch *search, const Primitive *primitive, const Feature *feature, real s,
                         real side) {
    const Vec3 point = trajectory_position(search->path, s);
    const real tolerance =
        search->band + ROUNDING * vec3_largest(trajectory_displacement_bound(search->path, s));
    if (!feature_region_contains(feature, point, tolerance))
        return;
    const Vec3 normal = vec3_scale(feature_distance(feature, point).normal, side);
    const Vec3 slope = trajectory_derivative(search->path, s);
    Crossing crossing = {s,
                         primitive,
                         normal,
                         velocity_at(search, s, point),
                         CORRECTION_TOLERANCES * tolerance / vec3_length(slope),
                         contains_perturbed(feature, point, normal, slope, tolerance)};
    if (search->relative) {
        const Pose pose = frame_pose(&search->relative->frame, s * search->path->unit);
        crossing.s = relative_path_true_s(search->relative, s);
        crossing.normal = pose_direction(&pose, normal);
        crossing.window *= search->relative->pace;
    }
    ARRAY_PUSH(search->sensors->crossings, crossing);
}

static real reach_of(const SensorSearch *search) {
    return HOP_TOLERANCES * search->band + start_margin(search, search->path->c[0]);
}

// A curve is followed only on the interval where the path may be near it.
static void sense_feature(SensorSearch *search, const Primitive *primitive, const Feature *feature,
                          Interval near) {
    DistanceCurve distance;
    distance_along(&distance, feature, search->path);
    DistanceSpan span = {feature_is_curve(feature) ? near : (Interval){0, search->horizon}, reach_of(search),
                         search->band};
    Partition partition = {0};
    real before = distance_value(&distance, span.interval.begin);
    real side =
        span.interval.begin == 0 ? side_before(search, primitive, feature, before) : copysign(1, before);
    const real band = search->band + ROUNDING * vec3_largest(feature->origin);
    for (int i = 0; span.interval.begin < span.interval.end; i++) {
        if (i == partition.count) {
            distance_partition(&distance, &span, &partition);
            i = 0;
        }
        const Interval interval = {span.interval.begin, partition.end[i]};
        const real after = distance_value(&distance, interval.end);
        span.interval.begin = interval.end;
        // A stop goes before a bounce at the same instant, so reaching it at the end of the trajectory is
        // enough.
        const bool stops =
            interval.end == search->path->end && is_stop(search->sensors, primitive) && side * before > band;
        if (side * after < smaller(side * before, stops ? band : -band)) {
            real s = interval.begin; // if the centre is within the band already
            if (side * before > band)
                s = side * after >= 0 ? interval.end : distance_solve(&distance, 0, interval);
            add_crossing(search, primitive, feature, s, side);
            side = -side;
        }
        before = after;
    }
    if (side * before <= band && span.interval.end == search->horizon)
        ARRAY_PUSH(search->sensors->next_straddles, ((Straddle){primitive, feature->index, side}));
}

// A parabola is searched in two halves, but a crossing at the apex lies in both. So an interval that ends
// there takes in the other half.
static Interval across_apex(const SensorSearch *search, Interval near) {
    const Interval *half = search->halves.interval;
    if (search->halves.count < 2)
        return near;
    return (Interval){near.begin == half[1].begin ? half[0].begin : near.begin,
                      near.end == half[0].end ? half[1].end : near.end};
}

static real sense_primitive(void *context, const Primitive *primitive, Interval interval,
                            const ThickLine *line) {
    (void)line;
    for (int i = 0; i < primitive_feature_count(primitive); i++) {
        Feature feature;
        primitive_feature(primitive, i, &feature);
        if (!feature_is_sharp(&feature))
            sense_feature(context, primitive, &feature, across_apex(context, interval));
    }
    return INFINITY;
}

static void sense_bvh(SensorSearch *search, const Bvh *bvh) {
    const real reach = reach_of(search);
    const BvhIntervals halves = search->halves = bvh_intervals(bvh, search->path, reach);
    for (int i = 0; i < halves.count; i++) {
        search->horizon = halves.interval[halves.count - 1].end;
        bvh_query_trajectory(bvh, search->path, halves.interval[i], reach, sense_primitive, search);
    }
}

static real sense_relative_path(void *context, const RelativePath *relative) {
    SensorSearch search = *(const SensorSearch *)context;
    search.relative = relative->mover ? relative : NULL;
    search.path = &relative->path;
    search.horizon = relative->path.end;
    search.band += TOUCH_TOLERANCES * ROUNDING * relative->terms;
    for (size_t i = 0; i < relative->shapes.plane_count; i++)
        sense_primitive(&search, &relative->shapes.planes[i], (Interval){0, relative->path.end}, NULL);
    for (size_t i = 0; i < relative->shapes.bvh_count; i++)
        sense_bvh(&search, &relative->shapes.bvhs[i]);
    return INFINITY;
}

static int by_surface_and_time(const void *a, const void *b) {
    const Crossing *first = a, *second = b;
    return COMPARE_OR(
        first->primitive->surface, second->primitive->surface,
        COMPARE_OR(first->s, second->s, primitive_compare(first->primitive, second->primitive)));
}

static int by_time(const void *a, const void *b) {
    return COMPARE_OR(((const Crossing *)a)->s, ((const Crossing *)b)->s, by_surface_and_time(a, b));
}

static bool same_instant(const Crossing *a, const Crossing *b) {
    return !(b->s - a->s > a->window);
}

// Whether crossings of one surface at one instant add up to a change of side. Flush faces count once, since
// a face may be given twice; and the very end of an open surface is part of it.
static bool changes_side(const Crossing *group, size_t count, const Surface *surface) {
    size_t faces = 0, certain = 0;
    for (size_t i = 0; i < count; i++) {
        bool seen = false, counted = false;
        for (size_t j = 0; j < i; j++) {
            const bool is_flush = vec3_distance(group[i].normal, group[j].normal) <= ANGLE_TOLERANCE_MAX;
            seen |= is_flush;
            counted |= is_flush && group[j].certain;
        }
        faces += !seen;
        certain += group[i].certain && !counted;
    }
    const bool closed =
        surface->closed || surface->kind == SURFACE_BOX || surface->kind == SURFACE_MESH ||
        (surface->curve && surface->curve->pieces.items[group->primitive->index].place.is_closed);
    return certain % 2 == 1 || (faces == 1 && !closed);
}

// Through a joint, every primitive that meets there is crossed at once.
static void merge_joints(Sensors *sensors) {
    Crossing *crossings = sensors->crossings.items;
    const size_t count = sensors->crossings.count;
    ARRAY_SORT(sensors->crossings, by_surface_and_time);
    sensors->crossings.count = 0;
    for (size_t first = 0, next = 1; first < count; first = next++) {
        const Crossing *group = &crossings[first];
        while (next < count && crossings[next].primitive->surface == group->primitive->surface &&
               same_instant(group, &crossings[next]))
            next++;
        if (changes_side(group, next - first,
                         geometry_surface(sensors->model->collider.geometry, group->primitive)))
            crossings[sensors->crossings.count++] = *group;
    }
}

// Sorts by time. A stop takes the place of the other crossings of its instant, since the run ends there.
static void put_in_order(Sensors *sensors) {
    Crossing *crossings = sensors->crossings.items;
    ARRAY_SORT(sensors->crossings, by_time);
    for (size_t i = sensors->crossings.count; i-- > 1;)
        if (is_stop(sensors, crossings[i].primitive) && !is_stop(sensors, crossings[i - 1].primitive) &&
            same_instant(&crossings[i - 1], &crossings[i]))
            crossings[i - 1] = crossings[i];
}

static void swap_straddles(Sensors *sensors) {
    const Straddles old = sensors->straddles;
    sensors->straddles = sensors->next_straddles;
    sensors->next_straddles = old;
}

void sensors_follow(Sensors *sensors, const Trajectory *path, Sum time, real size) {
    const Layer *layer = &sensors->model->collider.geometry->sensors;
    sensors->crossings.count = sensors->next_straddles.count = 0;
    if (layer_is_empty(layer))
        return;
    const real largest = larger(larger(layer->size, size), vec3_largest(path->c[0]));
    const real band = TOUCH_TOLERANCES * ROUNDING * largest + proxy_jump(sensors->model);
    SensorSearch search = {sensors, size, .path = path, .band = band};
    collider_walk(&sensors->model->collider, layer,
                  &(RelativeQuery){path, time, path->end, reach_of(&search), .visit = sense_relative_path,
                                   .context = &search});
    merge_joints(sensors);
    put_in_order(sensors);
    swap_straddles(sensors);
    sensors->parts++;
}

void sensors_follow_instead(Sensors *sensors, const Trajectory *path, Sum time, real size) {
    if (sensors->parts == 0)
        return;
    swap_straddles(sensors);
    sensors->parts--;
    if (path->end != 0)
        sensors_follow(sensors, path, time, size);
}

void crossing_event(const Sensors *sensors, const Crossing *crossing, Event *event) {
    const Vec3 incoming = vec3_sub(event->twist.linear, crossing->velocity);
    if (is_stop(sensors, crossing->primitive))
        event->kind = EVENT_STOP;
    event_touch(event, crossing->primitive, crossing->normal, 0, &incoming);
}

void sensors_free(Sensors *sensors) {
    free(sensors->crossings.items);
    free(sensors->straddles.items);
    free(sensors->next_straddles.items);
}
