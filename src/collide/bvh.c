#include "collide/bvh.h"

// The BVH is built from the top down, by splitting a list that has a small item for each primitive.

// Keys 0 to 2 are the centre of a primitive's box, and the last is its width.
enum { WIDTH = 3, KEYS };

typedef struct {
    float key[KEYS];
    uint32_t index; // of the primitive
} Item;

typedef struct {
    BvhCell *cells;
    const Primitive *primitives;
    uint32_t next_upper, next_lower; // the free cells for upper nodes and for the rest: see BvhCell
} Builder;

static inline Aabb node_aabb(const Node *node, int i) {
    return (Aabb){{node->side[0][0][i], node->side[0][1][i], node->side[0][2][i]},
                  {node->side[1][0][i], node->side[1][1][i], node->side[1][2][i]}};
}

static float round_down(real value) {
    float rounded = (float)value;
    return rounded > value ? nextafterf(rounded, -INFINITY) : rounded;
}

static void set_box(Node *node, int i, Aabb box) {
    for (int axis = 0; axis < 3; axis++) {
        node->side[0][axis][i] = round_down(vec3_get(box.min, axis));
        node->side[1][axis][i] = -round_down(-vec3_get(box.max, axis));
    }
}

static Item item_of(const Primitive *primitive, uint32_t index) {
    Aabb box = primitive_aabb(primitive);
    if (primitive_is_planar(primitive))
        box.min.z = box.max.z = 0;
    const Vec3 centre = aabb_centre(box);
    return (Item){{(float)centre.x, (float)centre.y, (float)centre.z, (float)aabb_extent(box)}, index};
}

// Moves to the front the items whose key is below the limit, and counts them.
static size_t move_below(Item *items, size_t count, int key, float limit) {
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const Item item = items[i];
        items[i] = items[below];
        items[below] = item;
        below += item.key[key] < limit;
    }
    return below;
}

// Cuts across the middle of the axis on which the items spread most. But first it sets apart a few long ones,
// such as the walls round many pegs, which would swell every box above them.
static size_t partition(Item *items, size_t count) {
    float min[KEYS] = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX},
          max[KEYS] = {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < KEYS; k++) {
            min[k] = items[i].key[k] < min[k] ? items[i].key[k] : min[k];
            max[k] = items[i].key[k] > max[k] ? items[i].key[k] : max[k];
        }
    int axis = max[1] - min[1] > max[0] - min[0];
    if (max[2] - min[2] > max[axis] - min[axis])
        axis = 2;
    const float half = (max[axis] - min[axis]) / 2;
    const size_t short_ones =
        max[WIDTH] > half && min[WIDTH] < half / 4 ? move_below(items, count, WIDTH, half) : count;
    return short_ones < count ? short_ones : move_below(items, count, axis, min[axis] + half);
}

typedef struct {
    Item *items;
    size_t count;
} Group;

// Splits the largest group until there is one for each branch or each item, or each fits a node. Returns how
// many there are.
static int divide(Group groups[BRANCHES], int depth) {
    const size_t total = groups[0].count;
    int count = 1;
    for (; count < BRANCHES && (size_t)count < total; count++) {
        Group *largest = groups;
        for (int i = 1; i < count; i++)
            largest = groups[i].count > largest->count ? &groups[i] : largest;
        if (total > BRANCHES && largest->count <= BRANCHES)
            break;
        size_t first =
            depth < SPATIAL_DEPTH_MAX && total > BRANCHES ? partition(largest->items, largest->count) : 0;
        if (first == 0 || first == largest->count)
            first = largest->count / 2;
        groups[count] = (Group){largest->items + first, largest->count - first};
        largest->count = first;
    }
    return count;
}

// Makes the node in this cell, and returns its box. Its leaves are stored first, so that they follow it.
static Aabb build(Builder *builder, uint32_t index, Group all, Branch above, int depth) {
    Node *node = &builder->cells[index].node;
    Group groups[BRANCHES] = {all};
    *node = (Node){.count = divide(groups, depth), .above = above};
    for (int i = 0; i < node->count; i++)
        if (groups[i].count == 1) {
            node->child[i] = LEAF + builder->next_lower;
            builder->cells[builder->next_lower++].primitive = builder->primitives[groups[i].items->index];
        }
    Aabb whole = AABB_EMPTY;
    for (int i = 0; i < BRANCHES; i++) {
        Aabb box = AABB_EMPTY;
        if (groups[i].count == 1) {
            box = primitive_aabb(&builder->cells[node->child[i] - LEAF].primitive);
        } else if (groups[i].count > 1) {
            node->child[i] = groups[i].count > BRANCHES ? builder->next_upper++ : builder->next_lower++;
            box = build(builder, node->child[i], groups[i], index * BRANCHES + (uint32_t)i, depth + 1);
        }
        set_box(node, i, box);
        whole = aabb_union(whole, box);
    }
    return whole;
}

Bvh bvh_build(const Primitive *primitives, size_t count) {
    if (count == 0)
        return (Bvh){.box = AABB_EMPTY};
    Item *items = memory_resize(NULL, count, sizeof *items);
    for (uint32_t i = 0; i < count; i++)
        items[i] = item_of(&primitives[i], i);
    // At worst, each upper node accounts for three primitives and each of the lowest for two.
    const uint32_t upper = (uint32_t)count / 3 + 1;
    BvhCell *cells = memory_for_search((upper + count / 2 + count) * sizeof *cells);
    const Aabb box = build(&(Builder){cells, primitives, 1, upper}, 0, (Group){items, count}, 0, 0);
    free(items);
    return (Bvh){cells, box, count};
}

// Searches of a BVH near a point, and along a trajectory. A trajectory is tested against a box as a thick
// line. Each level narrows the interval, so the line gets thin faster than the boxes get small.

// Narrowing an interval goes on while each iteration leaves no more than this share of it.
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
    Vec3 bound;        // its quadratic bound
    Interval interval; // whose end the visitor brings forward
    ThickLine line;    // along the whole interval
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

// `line` was made for the node's parent, and holds on the interval.
static void descend(Traversal *traversal, const Node *node, const ThickLine *line, Interval interval) {
    const BvhCell *cells = traversal->bvh->cells;
    const real width = traversal->reach + node->side[1][0][0] - node->side[0][0][0];
    ThickLine closer;
    if (node != &cells->node && traversal->trajectory->degree > 1 &&
        !(vec3_largest(line->padding) < THIN_SHARE * width)) {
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
    for (int i = 0; i < count && met[i].interval.begin <= traversal->interval.end; i++)
        if (met[i].child >= LEAF)
            traversal->interval.end = traversal->visit(
                traversal->context, &cells[met[i].child - LEAF].primitive, met[i].interval, line);
        else
            descend(traversal, &cells[met[i].child].node, line, met[i].interval);
}

static void visit_on_short_path(void *context, const Primitive *primitive) {
    const Traversal *traversal = context;
    traversal->visit(traversal->context, primitive, traversal->interval, &traversal->line);
}

void bvh_query_trajectory(const Bvh *bvh, const Trajectory *trajectory, Interval interval, real reach,
                          TrajectoryVisitor visit, void *context) {
    const Vec3 bound = trajectory_quadratic_bound(trajectory);
    Traversal traversal = {bvh,   trajectory, reach,
                           bound, interval,   thick_line_along(trajectory, bound, interval),
                           visit, context};
    const Aabb box = thick_line_aabb(&traversal.line, reach, interval);
    const FloatBox around = float_box(box);
    if (aabb_extent(box) < SHORT_EXTENT * reach)
        visit_near(bvh, &bvh->cells->node, &around, visit_on_short_path, &traversal);
    else
        descend(&traversal, &bvh->cells->node, &traversal.line, interval);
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

// Adds the part of the interval on which the trajectory may be within reach of the box, if there is one.
static void add_interval(BvhIntervals *intervals, const Trajectory *trajectory, Aabb box, real reach,
                         Interval interval) {
    const Vec3 bound = trajectory_quadratic_bound(trajectory);
    for (real width = INFINITY;
         !interval_is_empty(interval) && interval.end - interval.begin < NARROWING_MAX * width;) {
        width = trajectory->degree > 1 ? interval.end - interval.begin : 0;
        const ThickLine line = thick_line_along(trajectory, bound, interval);
        interval = thick_line_clip_to_aabb(&line, box, reach, interval);
    }
    if (!interval_is_empty(interval))
        intervals->interval[intervals->count++] = interval;
}

BvhIntervals aabb_intervals(Aabb box, const Trajectory *trajectory, real reach) {
    if (trajectory->degree > 2 && aabb_contains(box, trajectory->c[0]))
        return (BvhIntervals){1, {{0, trajectory->end}}}; // a fit is short
    BvhIntervals intervals = {0};
    Interval interval = {0,
                         trajectory->degree <= 2 ? time_to_leave(trajectory, box, reach) : trajectory->end};
    // Across the apex, a tangent says too little for the interval to narrow.
    const real apex = trajectory_apex(trajectory);
    if (apex > 0 && apex < interval.end) {
        add_interval(&intervals, trajectory, box, reach, (Interval){0, apex});
        interval.begin = apex;
    }
    add_interval(&intervals, trajectory, box, reach, interval);
    return intervals;
}

static real note_first(void *first, const Primitive *primitive, Interval interval, const ThickLine *line) {
    (void)primitive, (void)line;
    return *(real *)first = smaller(*(real *)first, interval.begin);
}

real bvh_approach(const Bvh *bvh, const Trajectory *trajectory, real reach) {
    const BvhIntervals near = bvh_intervals(bvh, trajectory, reach);
    real first = INFINITY;
    for (int i = 0; i < near.count && isinf(first); i++)
        bvh_query_trajectory(bvh, trajectory, near.interval[i], reach, note_first, &first);
    return first;
}

// A sphere cast is tested as a ray against a node's four boxes at once, in single precision. Padding makes up
// for that. A parabola is searched in spans of time, each a ray that bends but never turns back along an
// axis. `curved` is the cast's own flag, as a constant.

#define FLOAT_ROUNDING (8 * FLT_EPSILON) // what a few roundings in single precision can add up to
#define LANES 4                          // nodes that are opened together, on a long flight
#define CACHED_PRIMITIVES (1 << 15)      // a BVH of no more stays in the cache
#define FAR_PRIMITIVES 32                // a flight is long if it passes as many of their widths
#define SHORT_HOP 1 // in radii. To test all that is in the box of a shorter hop is cheaper than a ray.

// Lengths along a straight ray are measured on its fastest axis. For one that bends they are times, in a unit
// that keeps the squares within the range of a float.
typedef struct {
    int back[3];              // 1 where it runs backwards, and so enters a box by its greatest side
    float enter[3], leave[3]; // the origin, moved so as to pad the box
    float inverse[3];         // of the slope; or where it bends, of the signed size of the scene
    float slope[3], bend[3];  // in such sizes, and forwards. The bend is twice the acceleration.
} FloatRay;

typedef struct {
    uint32_t child;
    Branch branch;
    float length; // at which the ray enters its box
} Visit;

typedef struct {
    const Bvh *bvh;
    SphereCast *cast;
    Interval span;    // of the cast, in time
    Visit *top;       // of the stack
    uint32_t highest; // node that the search has climbed to
    Branch near;      // of the hit
    FloatRay ray;
    real pace;         // the length per unit of time
    float from, until; // the lengths that still matter
} CastTraversal;

static inline void set_axis(FloatRay *ray, int axis, real start, real heading, real pad) {
    ray->back[axis] = signbit(heading) != 0;
    ray->enter[axis] = (float)(start + copysign(pad, heading));
    ray->leave[axis] = (float)(start - copysign(pad, heading));
}

static inline void aim_straight(CastTraversal *traversal, real size) {
    const SphereCast *cast = traversal->cast;
    const real pad = cast->radius + FLOAT_ROUNDING * (size + cast->radius);
    traversal->pace = vec3_largest(cast->velocity);
    traversal->from = -(float)pad;
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const real slope = vec3_get(cast->velocity, axis), fastest = traversal->pace;
        set_axis(&traversal->ray, axis, vec3_get(cast->origin, axis), slope, pad);
        traversal->ray.inverse[axis] = (float)copysign(fastest / (fabs(slope) + ROUNDING * fastest), slope);
    }
}

// A ray that bends has twice the roundings of a straight one, and so twice the padding.
static inline void aim_curved(CastTraversal *traversal, real size) {
    const SphereCast *cast = traversal->cast;
    const Interval span = traversal->span;
    const Vec3 origin = parabola_position(cast->origin, cast->velocity, cast->acceleration, span.begin),
               velocity = vec3_madd(cast->velocity, cast->acceleration, span.begin),
               heading = vec3_madd(cast->velocity, cast->acceleration, (span.begin + span.end) / 2);
    size += vec3_largest(origin) + cast->radius;
    const real fastest = vec3_largest(velocity) + sqrt(vec3_largest(cast->acceleration) * size),
               pad = cast->radius + 2 * FLOAT_ROUNDING * size, per_size = 1 / size, per_speed = 1 / fastest;
    FloatRay *ray = &traversal->ray;
    traversal->pace = fastest * per_size;
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const real forward = copysign(1, vec3_get(heading, axis)),
                   slope = fabs(vec3_get(velocity, axis)) * per_speed + ROUNDING;
        const bool endless = axis == 2 && isinf(traversal->bvh->box.max.z);
        set_axis(ray, axis, vec3_get(origin, axis), forward, pad);
        ray->slope[axis] = (float)slope;
        ray->bend[axis] =
            endless
                ? 0
                : (float)(2 * forward * vec3_get(cast->acceleration, axis) * size * per_speed * per_speed);
        ray->inverse[axis] = (float)(forward * per_size) / (ray->bend[axis] == 0 ? ray->slope[axis] : 1);
    }
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

// Along an axis on which the ray bends, it takes the time 2 d / (slope + sqrt(slope^2 + bend x d)) to go a
// distance d. That is past the end of the span if the ray turns back before.
static inline float time_to_go(const FloatRay *ray, int axis, float distance) {
    const float slope = ray->slope[axis];
    return 2 * distance / (slope + sqrtf(greater(slope * slope + ray->bend[axis] * distance, 0)));
}

// Narrows the lengths at which the ray is in each box to those at which it is in one slab.
IN_LINE static inline void clip_to_slab(const Node *node, const FloatRay *ray, int axis, bool bends,
                                        float *restrict enter, float *restrict leave) {
    for (int i = 0; i < BRANCHES; i++) {
        const float first = (node->side[ray->back[axis]][axis][i] - ray->enter[axis]) * ray->inverse[axis],
                    last = (node->side[!ray->back[axis]][axis][i] - ray->leave[axis]) * ray->inverse[axis];
        enter[i] = greater(bends ? time_to_go(ray, axis, first) : first, enter[i]);
        leave[i] = lesser(bends ? time_to_go(ray, axis, last) : last, leave[i]);
    }
}

// A bit for each child that the ray meets between two lengths, and the lengths at which it enters them.
IN_LINE static inline unsigned children_met(const Node *node, const FloatRay *ray, float from, float until,
                                            float enter[BRANCHES], bool curved) {
    float leave[BRANCHES];
    for (int i = 0; i < BRANCHES; i++)
        enter[i] = from, leave[i] = until;
    UNROLLED
    for (int axis = 0; axis < 3; axis++)
        if (curved && ray->bend[axis] != 0)
            clip_to_slab(node, ray, axis, true, enter, leave);
        else
            clip_to_slab(node, ray, axis, false, enter, leave);
    for (int i = 0; i < BRANCHES; i++)
        leave[i] -= enter[i];
    return ~cpu_sign_bits(leave) & ((1U << (curved ? node->count : BRANCHES)) - 1);
}

// Stacks those children, the soonest on top. Returns the new top.
static inline Visit *stack_children(Visit *top, const Bvh *bvh, uint32_t node, unsigned met,
                                    const float enter[BRANCHES]) {
    Visit *const bottom = top;
    for (; met; met &= met - 1) {
        const int i = cpu_lowest_bit(met);
        const Visit visit = {bvh->cells[node].node.child[i], node * BRANCHES + (uint32_t)i, enter[i]};
        cpu_prefetch(&bvh->cells[visit.child % LEAF]);
        cpu_prefetch((const char *)&bvh->cells[visit.child % LEAF] + CACHE_LINE);
        Visit *place = top++;
        for (; place > bottom && place[-1].length < visit.length; place--)
            *place = place[-1];
        *place = visit;
    }
    return top;
}

IN_LINE static inline void open_node(CastTraversal *traversal, uint32_t node, unsigned searched,
                                     bool curved) {
    float enter[BRANCHES];
    const unsigned met = children_met(&traversal->bvh->cells[node].node, &traversal->ray, traversal->from,
                                      traversal->until, enter, curved);
    traversal->top = stack_children(traversal->top, traversal->bvh, node, met & ~searched, enter);
}

IN_LINE static inline void climb(CastTraversal *traversal, bool curved) {
    const Branch above = traversal->bvh->cells[traversal->highest].node.above;
    traversal->highest = above / BRANCHES;
    open_node(traversal, traversal->highest, 1U << above % BRANCHES, curved);
}

IN_LINE static inline void set_until(CastTraversal *traversal, bool curved) {
    const real horizon = sphere_cast_horizon(traversal->cast);
    traversal->until =
        (float)((curved ? smaller(horizon, traversal->span.end) - traversal->span.begin : horizon) *
                traversal->pace);
}

IN_LINE static inline void visit_child(CastTraversal *traversal, Visit next, bool curved) {
    if (next.child < LEAF) {
        open_node(traversal, next.child, 0, curved);
        return;
    }
    const Primitive *primitive = &traversal->bvh->cells[next.child - LEAF].primitive;
    sphere_cast_test(traversal->cast, primitive);
    traversal->near = traversal->cast->hit.primitive == primitive ? next.branch : traversal->near;
    set_until(traversal, curved);
}

IN_LINE static inline void search_in_order(CastTraversal *traversal, const Visit *bottom, bool curved) {
    for (;; climb(traversal, curved)) {
        while (traversal->top > bottom)
            if ((--traversal->top)->length <= traversal->until)
                visit_child(traversal, *traversal->top, curved);
        if (traversal->highest == 0)
            return;
    }
}

// Opens several nodes at a time, so that the waits for their children overlap.
IN_LINE static inline void search_in_lanes(CastTraversal *traversal, const Visit *bottom, bool curved) {
    while (traversal->top > bottom || traversal->highest > 0) {
        Visit lanes[LANES];
        int count = 0;
        while (count < LANES && traversal->top > bottom) {
            lanes[count] = *--traversal->top;
            count += lanes[count].length <= traversal->until;
        }
        while (traversal->top - bottom < LANES - count && traversal->highest > 0)
            climb(traversal, curved);
        while (count > 0)
            visit_child(traversal, lanes[--count], curved);
    }
}

// A long flight ends where nothing is in the cache. On a short one, searching ahead would only be wasted.
static bool may_fly_far(const Bvh *bvh, const SphereCast *cast, Branch near) {
    return bvh->primitive_count > CACHED_PRIMITIVES &&
           cast->last_flight * vec3_largest(cast->velocity) >
               FAR_PRIMITIVES *
                   aabb_extent(node_aabb(&bvh->cells[near / BRANCHES].node, (int)(near % BRANCHES)));
}

IN_LINE static inline void search_span(const Bvh *bvh, SphereCast *cast, Interval span, real size,
                                       Branch *near, bool curved) {
    Visit stack[LANES * BRANCHES * (BVH_DEPTH_MAX + 1)]; // each pass's children lie deeper than those below
    CastTraversal traversal = {bvh, cast, span, stack, .highest = *near / BRANCHES, .near = *near};
    if (curved)
        aim_curved(&traversal, size);
    else
        aim_straight(&traversal, size);
    set_until(&traversal, curved);
    const uint32_t last = bvh->cells[traversal.highest].node.child[*near % BRANCHES];
    const bool behind =
        cast->last_hit_is_done && last >= LEAF && &bvh->cells[last - LEAF].primitive == cast->last_hit;
    open_node(&traversal, traversal.highest, (unsigned)behind << *near % BRANCHES, curved);
    if (may_fly_far(bvh, cast, *near))
        search_in_lanes(&traversal, stack, curved);
    else
        search_in_order(&traversal, stack, curved);
    *near = traversal.near;
}

// When the cast next turns back along an axis, or its horizon if that is sooner.
static real next_turn(const SphereCast *cast, real after) {
    real first = sphere_cast_horizon(cast);
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const real speed = vec3_get(cast->velocity, axis), pull = vec3_get(cast->acceleration, axis);
        if (speed * pull < 0 && -speed / pull > after)
            first = smaller(first, -speed / pull);
    }
    return first;
}

static void test_primitive(void *cast, const Primitive *primitive) {
    sphere_cast_test(cast, primitive);
}

OUT_OF_LINE static void cast_curved(const Bvh *bvh, SphereCast *cast, real size, Branch *near) {
    // A parabola lies in the hull of its three Bezier points.
    const real time = sphere_cast_horizon(cast);
    const Aabb hop =
        aabb_including(aabb_between(cast->origin, vec3_madd(cast->origin, cast->velocity, time / 2)),
                       parabola_position(cast->origin, cast->velocity, cast->acceleration, time));
    if (aabb_extent(hop) < SHORT_HOP * cast->radius) {
        const FloatBox around = float_box(aabb_grown(hop, cast->radius + cast->margin));
        visit_near(bvh, &bvh->cells->node, &around, test_primitive, cast);
        return;
    }
    for (Interval span = {0, 0}; span.end < sphere_cast_horizon(cast);) {
        span = (Interval){span.end, next_turn(cast, span.end)};
        search_span(bvh, cast, span, size, near, true);
    }
}

void bvh_cast(const Bvh *bvh, SphereCast *cast, real size, Branch *near) {
    if (cast->curved)
        cast_curved(bvh, cast, size, near);
    else
        search_span(bvh, cast, (Interval){0, INFINITY}, size, near, false);
}
