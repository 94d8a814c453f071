#include "collide/time_of_impact.h"

#include "collide/distance.h"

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
