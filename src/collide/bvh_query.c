// Searches of a BVH near a point, and along a trajectory. A trajectory is tested against a box as a thick
// line. Each level narrows the interval, so the line gets thin faster than the boxes get small.
#include "collide/bvh.h"

// Narrowing an interval goes on while each round leaves no more than this share of it.
#define NARROWING_MAX 0.75

// A line whose padding is below this share of the reach and a box's width is not worth making again.
#define THIN_SHARE 0.125

// A path is short if its box is less than this many reaches wide. That of a ball at rest is two wide.
// To test all that lies in so small a box is cheaper than to clip the path to each node.
#define SHORT_EXTENT 2.5

typedef struct {
    const Bvh *bvh;
    const Trajectory *trajectory;
    real reach;
    Vec3 bound; // its quadratic bound
    real until;
    TrajectoryVisitor visit;
    void *context;
} Traversal;

// Rounding to the nearest keeps the order, so this overlaps every box of floats that the exact one does.
typedef struct {
    float min[3], max[3];
} FloatBox;

static inline FloatBox float_box(Aabb box) {
    return (FloatBox){{(float)box.min.x, (float)box.min.y, (float)box.min.z},
                      {(float)box.max.x, (float)box.max.y, (float)box.max.z}};
}

// A bit for each child whose box overlaps it.
static inline unsigned children_overlapping(const Node *node, const FloatBox *box) {
    float apart[BRANCHES];
    for (int i = 0; i < BRANCHES; i++) {
        int any = 0;
        UNROLLED
        for (int axis = 0; axis < 3; axis++)
            any |= (node->side[0][axis][i] > box->max[axis]) | (node->side[1][axis][i] < box->min[axis]);
        apart[i] = (float)-any;
    }
    return ~cpu_sign_bits(apart) & ((1U << node->count) - 1);
}

static void visit_near(const Bvh *bvh, const Node *node, const FloatBox *around, PrimitiveVisitor visit,
                       void *context) {
    for (unsigned near = children_overlapping(node, around); near; near &= near - 1) {
        const uint32_t child = node->child[cpu_lowest_bit(near)];
        if (child >= LEAF)
            visit(context, &bvh->cells[child - LEAF].primitive);
        else
            visit_near(bvh, &bvh->cells[child].node, around, visit, context);
    }
}

void bvh_query_point(const Bvh *bvh, Vec3 point, real reach, PrimitiveVisitor visit, void *context) {
    if (!bvh->cells)
        return;
    const FloatBox around = float_box(aabb_grown((Aabb){point, point}, reach));
    visit_near(bvh, &bvh->cells->node, &around, visit, context);
}

static bool is_thin(const ThickLine *line, const Node *node, real reach) {
    return vec3_largest(line->padding) < THIN_SHARE * (reach + node->side[1][0][0] - node->side[0][0][0]);
}

static void descend(Traversal *traversal, const Node *node, const ThickLine *line, Interval interval) {
    const bool is_root = node == &traversal->bvh->cells->node; // whose line was made for this very interval
    ThickLine closer;
    if (!is_root && traversal->trajectory->degree > 1 && !is_thin(line, node, traversal->reach)) {
        closer = thick_line_along(traversal->trajectory, traversal->bound, interval);
        line = &closer;
    }
    const FloatBox around = float_box(thick_line_aabb(line, traversal->reach, interval));
    struct {
        Interval interval;
        uint32_t child;
    } met[BRANCHES];
    int count = 0;
    for (unsigned near = children_overlapping(node, &around); near; near &= near - 1) {
        const int i = cpu_lowest_bit(near);
        const Interval within = thick_line_clip_to_aabb(line, node_aabb(node, i), traversal->reach, interval);
        if (interval_is_empty(within))
            continue;
        int place = count++;
        for (; place > 0 && met[place - 1].interval.begin > within.begin; place--)
            met[place] = met[place - 1];
        met[place].interval = within;
        met[place].child = node->child[i];
    }
    for (int i = 0; i < count && met[i].interval.begin <= traversal->until; i++)
        if (met[i].child >= LEAF)
            traversal->until =
                traversal->visit(traversal->context, &traversal->bvh->cells[met[i].child - LEAF].primitive,
                                 met[i].interval, line);
        else
            descend(traversal, &traversal->bvh->cells[met[i].child].node, line, met[i].interval);
}

typedef struct {
    const Traversal *traversal;
    const ThickLine *line;
    Interval interval;
} ShortPath;

static void visit_on_short(void *context, const Primitive *primitive) {
    const ShortPath *path = context;
    path->traversal->visit(path->traversal->context, primitive, path->interval, path->line);
}

void bvh_query_trajectory(const Bvh *bvh, const Trajectory *trajectory, Interval interval, real reach,
                          TrajectoryVisitor visit, void *context) {
    Traversal traversal = {bvh,          trajectory, reach,  trajectory_quadratic_bound(trajectory),
                           interval.end, visit,      context};
    const ThickLine line = thick_line_along(trajectory, traversal.bound, interval);
    const Aabb box = thick_line_aabb(&line, reach, interval);
    if (!(aabb_extent(box) < SHORT_EXTENT * reach)) {
        descend(&traversal, &bvh->cells->node, &line, interval);
        return;
    }
    const FloatBox around = float_box(box);
    visit_near(bvh, &bvh->cells->node, &around, visit_on_short, &(ShortPath){&traversal, &line, interval});
}

// An s after which a parabola is over, or out of reach of the box for good. If it does not move along any
// axis on which the box ends, nothing ever changes, and one s is as good as another.
static real time_to_leave(const Trajectory *trajectory, Aabb box, real reach) {
    real gone = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        real start = vec3_get(trajectory->c[0], axis),
             speed = fabs(vec3_get(trajectory_derivative(trajectory, 0), axis));
        real quadratic = trajectory->degree > 1 ? fabs(vec3_get(trajectory->c[2], axis)) : 0;
        real way = 2 * (larger(fabs(vec3_get(box.min, axis) - start), fabs(vec3_get(box.max, axis) - start)) +
                        reach);
        if (isfinite(way) && quadratic > 0)
            gone = smaller(gone, 2 * speed / quadratic + sqrt(way / quadratic));
        else if (isfinite(way) && speed > 0)
            gone = smaller(gone, way / speed);
    }
    gone = smaller(gone, trajectory->end);
    return isinf(gone) ? 1 : gone;
}

static void add_interval(BvhIntervals *intervals, const Traversal *traversal, Interval interval) {
    for (real width = INFINITY;
         !interval_is_empty(interval) && interval.end - interval.begin < NARROWING_MAX * width;) {
        width = traversal->trajectory->degree > 1 ? interval.end - interval.begin : 0;
        const ThickLine line = thick_line_along(traversal->trajectory, traversal->bound, interval);
        interval = thick_line_clip_to_aabb(&line, traversal->bvh->box, traversal->reach, interval);
    }
    if (!interval_is_empty(interval))
        intervals->interval[intervals->count++] = interval;
}

BvhIntervals bvh_intervals(const Bvh *bvh, const Trajectory *trajectory, real reach) {
    BvhIntervals intervals = {0};
    if (!bvh->cells)
        return intervals;
    if (trajectory->degree > 2 && aabb_contains(bvh->box, trajectory->c[0]))
        return (BvhIntervals){1, {{0, trajectory->end}}}; // a fit is short
    const Traversal traversal = {.bvh = bvh,
                                 .trajectory = trajectory,
                                 .reach = reach,
                                 .bound = trajectory_quadratic_bound(trajectory)};
    Interval interval = {0, trajectory->degree <= 2 ? time_to_leave(trajectory, bvh->box, reach)
                                                    : trajectory->end};
    // Across the apex, a tangent says too little for the interval to narrow.
    const real apex = trajectory_apex(trajectory);
    if (apex > 0 && apex < interval.end) {
        add_interval(&intervals, &traversal, (Interval){0, apex});
        interval.begin = apex;
    }
    add_interval(&intervals, &traversal, interval);
    return intervals;
}
