#include "collide/time_of_impact.h"

#include "collide/distance.h"

// A stretch on which the ball closes in on one side of the feature.
typedef struct {
    const DistanceCurve *height;
    Interval interval;
    real side;
    real contact;     // side x height when the ball touches
    real top, bottom; // the gap at the two ends
    bool from_start;  // the gap has been the same, to rounding, since the arc began
} Fall;

static real fall_solve(const Fall *fall, real gap) {
    return distance_solve(fall->height, fall->side * (fall->contact + gap), fall->interval);
}

static bool covers(const Feature *feature, const ImpactQuery *query, real s) {
    return feature->voronoi_count == 0 ||
           feature_region_contains(feature, trajectory_position(query->trajectory, s), query->tolerance);
}

static bool fall_grazes(const Fall *fall, const Feature *feature, const ImpactQuery *query,
                        TimeOfImpact *touch) {
    *touch = (TimeOfImpact){fall->interval.end, fall->side, false};
    return fall->top > TOUCH_TOLERANCES * query->tolerance && fall->bottom <= query->tolerance &&
           touch->s <= query->until && covers(feature, query, touch->s);
}

static bool fall_touches(const Fall *fall, const Feature *feature, const ImpactQuery *query,
                         TimeOfImpact *touch) {
    // A ball that is past a face's depth when it enters the face's fences has already passed the
    // lesser depth of an edge; and likewise from an edge to a corner.
    const real deep = smaller(fall->top, 0) - (1 + (int)feature->rank) * query->tolerance;
    if (!(fall->bottom < deep))
        return query->grazes && fall_grazes(fall, feature, query, touch);
    // Where the gap only just reaches zero, the top is a simple root and the zero a double one.
    const bool from_top = fall->top <= query->tolerance;
    *touch = (TimeOfImpact){from_top ? fall->interval.begin : fall_solve(fall, 0), fall->side,
                            from_top && fall->from_start};
    if (touch->s > query->until)
        return false;
    if (feature->voronoi_count == 0 && !touch->penetrating)
        return true;
    const real sunk = fall_solve(fall, deep);
    if (!covers(feature, query, sunk))
        return false;
    if (touch->penetrating || !covers(feature, query, touch->s))
        touch->s = sunk;
    return touch->s <= query->until;
}

static bool can_touch_from(const Feature *feature, const ImpactQuery *query, real side, real height) {
    if (!feature->two_sided)
        return side > 0;
    return side * height > 0 && (side > 0 || !feature_is_filled(feature, query->radius, query->tolerance));
}

bool time_of_impact(const Feature *feature, const ImpactQuery *query, TimeOfImpact *touch) {
    DistanceCurve height;
    distance_along(&height, feature, query->trajectory);
    Partition partition;
    distance_partition(&height, query->horizon, &partition);
    const real start = distance_at(&height, 0);
    Fall fall = {.height = &height, .from_start = true};
    real before = start;
    for (int i = 0; i < partition.count && fall.interval.end <= query->until; i++) {
        fall.interval = (Interval){fall.interval.end, partition.end[i]};
        const real after = distance_at(&height, fall.interval.end);
        fall.side = after < before ? 1 : -1;
        if (can_touch_from(feature, query, fall.side, before)) {
            // A hop ends at the height where it began, even a hop smaller than that height's rounding.
            bool hops = fabs(fall.side * start - query->radius) <= query->tolerance;
            fall.contact = hops ? fall.side * start : query->radius;
            fall.top = fall.side * before - fall.contact;
            fall.bottom = fall.side * after - fall.contact;
            if (fall_touches(&fall, feature, query, touch))
                return true;
        }
        fall.from_start = fall.from_start && fabs(after - start) <= query->tolerance;
        before = after;
    }
    return false;
}
