#include "math/turning_points.h"

#include "math/chebyshev.h"

// A corner takes a halving for each bit. This bounds the work on a function that is all noise.
enum { HALVINGS_MAX = 64 * REAL_BITS };

// No fit is needed where the slope is at least the first share of its bound, and at both ends is that of the
// middle to within the second.
#define STEEP_SHARE 0.125
#define STEADY_SHARE 0.0625

typedef struct {
    const TurningQuery *query;
    Partition *partition;
    real direction;        // +1 while it rises, -1 while it falls, and 0 at first
    real extreme, reached; // the furthest that it has gone that way, and where
    int halvings;
} Walk;

static bool is_full(const Walk *walk) {
    return walk->partition->count == POLY_DEGREE_MAX + 1;
}

// Takes the next point at which the function may turn. A turn counts once it is deeper than the tolerance.
static void pass(Walk *walk, real s, real value) {
    const real change = value - walk->extreme;
    if (is_full(walk) || (change * walk->direction <= 0 && fabs(change) <= walk->query->tolerance))
        return;
    if (change * walk->direction < 0)
        walk->partition->end[walk->partition->count++] = walk->reached;
    walk->direction = copysign(1, change);
    walk->extreme = value;
    walk->reached = s;
}

static Evaluation evaluate(const Walk *walk, real s) {
    return walk->query->function(walk->query->context, s);
}

static void pass_turns_of_fit(Walk *walk, Interval interval, Vec3 values[FIT_NODES]) {
    chebyshev_interpolate(values);
    Poly fit = {.degree = FIT_DEGREE};
    for (int k = 1; k <= FIT_DEGREE; k++)
        fit.c[k] = values[k].x;
    poly_trim(&fit);
    Partition turns;
    poly_partition(&fit, 1, &turns);
    for (int i = 0; i + 1 < turns.count; i++) {
        const real s = interval.begin + turns.end[i] * (interval.end - interval.begin);
        pass(walk, s, evaluate(walk, s).value);
    }
}

static bool is_steady(const Walk *walk, real first, real middle, real last) {
    const real least = smaller(smaller(first, middle), last), most = larger(larger(first, middle), last);
    return fabs(middle) > STEEP_SHARE * walk->query->slope_bound &&
           most - least < STEADY_SHARE * fabs(middle);
}

// Passes any turns between the ends. False if the interval is too long to tell.
static bool look_within(Walk *walk, Interval interval, Evaluation first, Evaluation middle, Evaluation last) {
    if (is_steady(walk, first.slope, middle.slope, last.slope))
        return true;
    const real length = interval.end - interval.begin;
    Vec3 values[FIT_NODES];
    Aabb range = AABB_EMPTY; // of the values and of the slopes
    for (int k = 0; k < FIT_NODES; k++) {
        const Evaluation at = k == 0            ? first
                              : k == FIT_DEGREE ? last
                              : 2 * k == FIT_DEGREE
                                  ? middle
                                  : evaluate(walk, interval.begin + chebyshev_node[k] * length);
        values[k] = (Vec3){at.value - first.value, 0, 0};
        range = aabb_including(range, (Vec3){values[k].x, at.slope, 0});
    }
    const bool is_level = range.max.x - range.min.x <= walk->query->tolerance;
    range = chebyshev_range(range);
    if (is_level || range.min.y > 0 || range.max.y < 0)
        return true;
    if (chebyshev_error(values) > walk->query->tolerance + last.noise)
        return false;
    pass_turns_of_fit(walk, interval, values);
    return true;
}

static void walk_along(Walk *walk, Interval interval, Evaluation first, Evaluation last) {
    const TurningQuery *query = walk->query;
    const real half = (interval.end - interval.begin) / 2, middle = interval.begin + half;
    const real swing = query->slope_bound * half;
    const bool is_far = fabs(first.value + last.value) / 2 - swing > query->band;
    if (!is_far && swing > query->tolerance && middle > interval.begin && middle < interval.end) {
        const Evaluation between = evaluate(walk, middle);
        if (!look_within(walk, interval, first, between, last) && walk->halvings++ < HALVINGS_MAX) {
            walk_along(walk, (Interval){interval.begin, middle}, first, between);
            walk_along(walk, (Interval){middle, interval.end}, between, last);
            return;
        }
    }
    pass(walk, interval.end, last.value);
}

void turning_points(const TurningQuery *query, Partition *partition) {
    Walk walk = {query, partition, .reached = query->interval.begin};
    const Evaluation first = evaluate(&walk, query->interval.begin);
    walk.extreme = first.value;
    partition->count = 0;
    walk_along(&walk, query->interval, first, evaluate(&walk, query->interval.end));
    if (!is_full(&walk))
        partition->end[partition->count++] = query->interval.end;
}
