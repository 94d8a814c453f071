// An arc is tested against a box as a thick line: its tangent, padded by the most that it can bend away.
// Each level of the tree narrows the span, so the padding shrinks faster than the boxes do.
#include "collide/bvh.h"

typedef struct {
    real middle; // the s of `point`
    real point[3], slope[3], inverse[3], pad[3];
} ThickLine;

typedef struct {
    const Bvh *bvh;
    const Trajectory *trajectory;
    real reach;
    Vec3 bend;
    real until;
    TrajectoryVisitor visit;
    void *context;
} Walk;

static void visit_near(const Bvh *bvh, const Node *node, const Aabb *around, PrimitiveVisitor visit,
                       void *context) {
    for (int i = 0; i < node->count; i++) {
        if (!aabb_overlaps(node_aabb(node, i), *around))
            continue;
        if (node->child[i] >= LEAF)
            visit(context, &bvh->cells[node->child[i] - LEAF].primitive);
        else
            visit_near(bvh, &bvh->cells[node->child[i]].node, around, visit, context);
    }
}

void bvh_query_point(const Bvh *bvh, Vec3 point, real reach, PrimitiveVisitor visit, void *context) {
    const Aabb around = aabb_grown((Aabb){point, point}, reach);
    if (bvh->cells)
        visit_near(bvh, &bvh->cells->node, &around, visit, context);
}

static void line_along(ThickLine *line, const Walk *walk, Interval interval) {
    real half = (interval.end - interval.begin) / 2;
    line->middle = interval.begin + half;
    Vec3 point = trajectory_position(walk->trajectory, line->middle),
         slope = trajectory_derivative(walk->trajectory, line->middle);
    Vec3 pad = vec3_step(vec3_scale(trajectory_terms(walk->trajectory, interval.end), ROUNDING),
                         vec3_scale(walk->bend, half), half);
    for (int axis = 0; axis < 3; axis++) {
        line->point[axis] = vec3_get(point, axis);
        line->slope[axis] = vec3_get(slope, axis);
        line->inverse[axis] = 1 / line->slope[axis];
        line->pad[axis] = walk->reach + vec3_get(pad, axis);
    }
}

// The part of the span on which the line is in the box. It is empty if it ends before it begins.
static inline Interval clip(const ThickLine *line, Aabb box, Interval interval) {
    real begin = -INFINITY, end = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        // With a slope of zero these are infinite, or NaN on the very edge, which the comparisons pass over.
        real low = (vec3_get(box.min, axis) - line->point[axis] - line->pad[axis]) * line->inverse[axis];
        real high = (vec3_get(box.max, axis) - line->point[axis] + line->pad[axis]) * line->inverse[axis];
        begin = larger(smaller(low, high), begin);
        end = smaller(larger(low, high), end);
    }
    return (Interval){larger(line->middle + begin, interval.begin),
                      smaller(line->middle + end, interval.end)};
}

static void walk_down(Walk *walk, const Node *node, const ThickLine *line, Interval interval) {
    ThickLine closer;
    if (!line || walk->trajectory->degree > 1) {
        line_along(&closer, walk, interval);
        line = &closer;
    }
    struct {
        Interval interval;
        uint32_t child;
    } met[BRANCHES];
    int count = 0;
    for (int i = 0; i < node->count; i++) {
        const Interval within = clip(line, node_aabb(node, i), interval);
        if (!(within.begin <= within.end))
            continue;
        int place = count++;
        for (; place > 0 && met[place - 1].interval.begin > within.begin; place--)
            met[place] = met[place - 1];
        met[place].interval = within;
        met[place].child = node->child[i];
    }
    for (int i = 0; i < count && met[i].interval.begin <= walk->until; i++)
        if (met[i].child >= LEAF)
            walk->until =
                walk->visit(walk->context, &walk->bvh->cells[met[i].child - LEAF].primitive, met[i].interval);
        else
            walk_down(walk, &walk->bvh->cells[met[i].child].node, line, met[i].interval);
}

void bvh_query_trajectory(const Bvh *bvh, const Trajectory *trajectory, Interval window, real reach,
                          TrajectoryVisitor visit, void *context) {
    Walk walk = {bvh, trajectory, reach, trajectory_quadratic_bound(trajectory), window.end, visit, context};
    walk_down(&walk, &bvh->cells->node, NULL, window);
}

// An s after which a parabola is over, or out of reach of the box for good. If it does not move along any
// axis on which the box ends, nothing ever changes, and one s is as good as another.
static real gone_for_good(const Trajectory *trajectory, Aabb box, real reach) {
    real gone = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        real start = vec3_get(trajectory->c[0], axis),
             speed = fabs(vec3_get(trajectory_derivative(trajectory, 0), axis));
        real bend = trajectory->degree > 1 ? fabs(vec3_get(trajectory->c[2], axis)) : 0;
        real way = 2 * (larger(fabs(vec3_get(box.min, axis) - start), fabs(vec3_get(box.max, axis) - start)) +
                        reach);
        if (isfinite(way) && bend > 0)
            gone = smaller(gone, 2 * speed / bend + sqrt(way / bend));
        else if (isfinite(way) && speed > 0)
            gone = smaller(gone, way / speed);
    }
    gone = smaller(gone, trajectory->end);
    return isinf(gone) ? 1 : gone;
}

static void add_window(BvhIntervals *windows, const Walk *walk, Interval interval) {
    for (real width = INFINITY;
         interval.begin <= interval.end && interval.end - interval.begin < 0.75 * width;) {
        ThickLine line;
        width = walk->trajectory->degree > 1 ? interval.end - interval.begin : 0;
        line_along(&line, walk, interval);
        interval = clip(&line, walk->bvh->box, interval);
    }
    if (interval.begin <= interval.end)
        windows->interval[windows->count++] = interval;
}

BvhIntervals bvh_intervals(const Bvh *bvh, const Trajectory *trajectory, real reach) {
    BvhIntervals windows = {0};
    if (!bvh->cells)
        return windows;
    const Walk walk = {
        .bvh = bvh, .trajectory = trajectory, .reach = reach, .bend = trajectory_quadratic_bound(trajectory)};
    Interval interval = {0, trajectory->degree <= 2 ? gone_for_good(trajectory, bvh->box, reach)
                                                    : trajectory->end};
    // Across the apex, a tangent says too little for the span to narrow.
    const real apex = trajectory_apex(trajectory);
    if (apex > 0 && apex < interval.end) {
        add_window(&windows, &walk, (Interval){0, apex});
        interval.begin = apex;
    }
    add_window(&windows, &walk, interval);
    return windows;
}
