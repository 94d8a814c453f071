#include "collide/time_of_impact.h"

// The expanded square of a distance only finds the intervals. Values come from the position, since
// the square's rounding would swallow a small sphere seen from far away.

void distance_along(DistanceCurve *distance, const Feature *feature, const Trajectory *path) {
    distance->shape = feature->shape;
    if (feature->shape == FEATURE_PROFILE) {
        distance->profile = (ProfilePath){&feature->profile, path};
        return;
    }
    if (feature->shape == FEATURE_PLANE) {
        trajectory_above_plane(path, feature->origin, feature->axis, &distance->poly);
        return;
    }
    Trajectory *offset = &distance->offset;
    distance->radius = feature->radius;
    offset->degree = path->degree;
    offset->c[0] = vec3_across(vec3_sub(path->c[0], feature->origin), feature->axis);
    for (int k = 1; k <= path->degree; k++)
        offset->c[k] = vec3_across(path->c[k], feature->axis);
    trajectory_trim(offset);
}

real distance_at(const DistanceCurve *distance, real s) {
    if (distance->shape == FEATURE_PLANE)
        return poly_at(&distance->poly, s);
    if (distance->shape == FEATURE_PROFILE)
        return profile_path_distance(&distance->profile, s).value;
    return vec3_length(trajectory_position(&distance->offset, s)) - distance->radius;
}

static void cut_before(Partition *partition, real s, real end) {
    if (s < end)
        partition->end[partition->count++] = s;
}

// A parabola that tops out by the centre is there so slowly that rounding in terms as large as its start
// would misplace the closest approach by more than the RESOLUTION. From the apex, all the terms are small.
static bool partition_from_apex(const Trajectory *offset, real end, Partition *partition) {
    const real apex = trajectory_apex(offset);
    if (!(apex > 0))
        return false;
    const Vec3 top = trajectory_position(offset, apex), slope = trajectory_derivative(offset, apex);
    if (!(vec3_largest(top) * FAR_AWAY < vec3_largest(offset->c[0])))
        return false;
    const Vec3 acceleration = vec3_scale(offset->c[2], 2);
    Trajectory half;
    Partition before, after;
    trajectory_parabola(&half, top, vec3_scale(slope, -1), acceleration);
    trajectory_partition_by_distance(&half, apex, &before);
    trajectory_parabola(&half, top, slope, acceleration);
    trajectory_partition_by_distance(&half, larger(end - apex, 0), &after);
    partition->count = 0;
    for (int i = before.count - 1; i >= 0; i--)
        cut_before(partition, apex - partition_interval(&before, i).begin, end);
    for (int i = 0; i < after.count; i++)
        cut_before(partition, apex + after.end[i], end);
    partition->end[partition->count++] = end;
    return true;
}

void distance_partition(const DistanceCurve *distance, const DistanceSpan *span, Partition *partition) {
    const real end = span->interval.end;
    if (distance->shape == FEATURE_PLANE)
        poly_partition(&distance->poly, end, partition);
    else if (distance->shape == FEATURE_PROFILE)
        profile_path_partition(&distance->profile, span->interval, span->reach, span->tolerance, partition);
    else if (!partition_from_apex(&distance->offset, end, partition))
        trajectory_partition_by_distance(&distance->offset, end, partition);
}

static Evaluation evaluate_distance(const void *context, real s) {
    const Trajectory *offset = context;
    Vec3 position = trajectory_position(offset, s);
    real distance = vec3_length(position);
    return (Evaluation){distance, vec3_dot(position, trajectory_derivative(offset, s)) / distance,
                        REAL_EPSILON * vec3_largest(trajectory_terms(offset, s))};
}

// Half a chord before or after the closest approach.
static real solve_straight(const Trajectory *offset, real distance, Interval interval) {
    real speed_squared = vec3_dot(offset->c[1], offset->c[1]);
    real closest = -vec3_dot(offset->c[0], offset->c[1]) / speed_squared;
    real miss = vec3_length(trajectory_position(offset, closest));
    real half_chord = sqrt(larger((distance - miss) * (distance + miss), 0) / speed_squared);
    real root = interval.begin + interval.end < 2 * closest ? closest - half_chord : closest + half_chord;
    return smaller(larger(root, interval.begin), interval.end);
}

real distance_solve(const DistanceCurve *distance, real level, Interval interval) {
    if (distance->shape == FEATURE_PLANE)
        return poly_solve(&distance->poly, level, interval);
    if (distance->shape == FEATURE_PROFILE)
        return root_find(profile_path_distance, &distance->profile, level, interval);
    if (distance->offset.degree == 1)
        return solve_straight(&distance->offset, distance->radius + level, interval);
    return root_find(evaluate_distance, &distance->offset, distance->radius + level, interval);
}

// The time of impact, from that distance.

// An interval on which the ball closes in on one side of the feature.
typedef struct {
    const DistanceCurve *distance;
    Interval interval;
    real side;
    real touch_distance;      // side x distance when the ball touches
    real first_gap, last_gap; // the gap at the two ends
    bool from_start;          // the gap has been the same, to rounding, since the trajectory began
} Approach;

static real solve_for_gap(const Approach *approach, real gap) {
    return distance_solve(approach->distance, approach->side * (approach->touch_distance + gap),
                          approach->interval);
}

static bool is_in_region(const Feature *feature, const ToiQuery *query, real s) {
    return !feature_is_bounded(feature) ||
           feature_region_contains(feature, trajectory_position(query->path, s), query->tolerance);
}

static bool find_graze(const Approach *approach, const Feature *feature, const ToiQuery *query,
                       TimeOfImpact *impact) {
    *impact = (TimeOfImpact){approach->interval.end, approach->side, false};
    return approach->first_gap > TOUCH_TOLERANCES * query->tolerance &&
           approach->last_gap <= query->tolerance && impact->s <= query->until &&
           is_in_region(feature, query, impact->s);
}

static bool find_impact(const Approach *approach, const Feature *feature, const ToiQuery *query,
                        TimeOfImpact *impact) {
    // The depth that counts grows with the rank. So a ball that is too deep when it enters a face's region
    // has already hit the edge, and likewise from an edge to a vertex.
    const real deep = smaller(approach->first_gap, 0) - (1 + (int)feature->rank) * query->tolerance;
    if (!(approach->last_gap < deep))
        return query->grazes && find_graze(approach, feature, query, impact);
    // Where the gap only just reaches zero, the start of the approach is a simple root, and the zero a double
    // one.
    const bool from_first = approach->first_gap <= query->tolerance;
    *impact = (TimeOfImpact){from_first ? approach->interval.begin : solve_for_gap(approach, 0),
                             approach->side, from_first && approach->from_start};
    if (impact->s > query->until)
        return false;
    if (!feature_is_bounded(feature) && !impact->penetrating)
        return true;
    const real penetrated = solve_for_gap(approach, deep);
    if (!is_in_region(feature, query, penetrated))
        return false;
    if (impact->penetrating || !is_in_region(feature, query, impact->s))
        impact->s = penetrated;
    return impact->s <= query->until;
}

static bool can_touch_from(const Feature *feature, const ToiQuery *query, real side, real distance) {
    if (!feature->two_sided)
        return side > 0;
    return side * distance > 0 && !feature_is_filled(feature, side, query->radius, query->tolerance);
}

bool time_of_impact(const Feature *feature, const ToiQuery *query, TimeOfImpact *impact) {
    DistanceCurve distance;
    distance_along(&distance, feature, query->path);
    Partition partition;
    const DistanceSpan span = {
        {query->from, query->horizon}, query->radius + HOP_TOLERANCES * query->tolerance, query->tolerance};
    distance_partition(&distance, &span, &partition);
    const real start = distance_at(&distance, query->from);
    Approach approach = {.distance = &distance, .interval.end = query->from, .from_start = query->from == 0};
    real before = start;
    for (int i = 0; i < partition.count && approach.interval.end <= query->until; i++) {
        approach.interval = (Interval){approach.interval.end, partition.end[i]};
        const real after = distance_at(&distance, approach.interval.end);
        approach.side = after < before ? 1 : -1;
        if (can_touch_from(feature, query, approach.side, before)) {
            // A hop ends at the distance where it began, even a hop smaller than that distance's rounding.
            bool hops = fabs(approach.side * start - query->radius) <= query->tolerance;
            approach.touch_distance = hops ? approach.side * start : query->radius;
            approach.first_gap = approach.side * before - approach.touch_distance;
            approach.last_gap = approach.side * after - approach.touch_distance;
            if (find_impact(&approach, feature, query, impact))
                return true;
        }
        approach.from_start = approach.from_start && fabs(after - start) <= query->tolerance;
        before = after;
    }
    if (approach.interval.end >= smaller(query->horizon, query->until))
        return false;
    ToiQuery rest = *query;
    rest.from = approach.interval.end;
    return time_of_impact(feature, &rest, impact);
}
