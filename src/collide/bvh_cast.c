// A ray is tested against a node's four boxes at once, in single precision. Padding makes up for that.
#include "base/cpu.h"
#include "collide/bvh.h"

enum {
    LANES = 4,
    CACHED_PRIMITIVES = 1 << 15, // a tree of no more stays in the cache
    FAR_PRIMITIVES = 32,         // a flight is long if it passes as many of their widths
};

// Lengths along the ray are measured on its fastest axis.
typedef struct {
    int back[3];              // 1 where it runs backwards, and so enters a box by its greatest side
    float enter[3], leave[3]; // the origin, moved so as to pad the box
    float inverse[3];
} Line;

typedef struct {
    uint32_t child;
    Branch branch;
    float length; // at which the ray enters its box
} Visit;

typedef struct {
    const Bvh *bvh;
    SphereCast *ray;
    Line line;
    real fastest;
    float from, until; // the lengths that still matter
    Visit *top;        // of the stack
    uint32_t highest;  // node that the search has climbed to
    Branch near;       // of the hit
} Cast;

static Line line_of(const SphereCast *ray, real fastest, real pad) {
    Line line;
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const real slope = vec3_get(ray->velocity, axis), start = vec3_get(ray->origin, axis);
        line.back[axis] = signbit(slope) != 0;
        line.enter[axis] = (float)(start + copysign(pad, slope));
        line.leave[axis] = (float)(start - copysign(pad, slope));
        line.inverse[axis] = (float)copysign(fastest / (fabs(slope) + ROUNDING * fastest), slope);
    }
    return line;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

// The length at which the line enters or leaves the slab of a child's box along an axis.
static inline float entry(const Node *node, const Line *line, int axis, int i) {
    return (node->side[line->back[axis]][axis][i] - line->enter[axis]) * line->inverse[axis];
}

static inline float departure(const Node *node, const Line *line, int axis, int i) {
    return (node->side[!line->back[axis]][axis][i] - line->leave[axis]) * line->inverse[axis];
}

// A bit for each child that the line meets between two lengths, and the lengths at which it enters them.
static inline unsigned children_met(const Node *node, const Line *line, float from, float until,
                                    float enter[BRANCHES]) {
    float spare[BRANCHES];
    for (int i = 0; i < BRANCHES; i++) {
        enter[i] = greater(greater(entry(node, line, 0, i), entry(node, line, 1, i)),
                           greater(entry(node, line, 2, i), from));
        spare[i] = lesser(lesser(departure(node, line, 0, i), departure(node, line, 1, i)),
                          lesser(departure(node, line, 2, i), until)) -
                   enter[i];
    }
    return cpu_sign_bits(spare) ^ ((1U << BRANCHES) - 1);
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

IN_LINE static inline void open_node(Cast *cast, uint32_t node, unsigned searched) {
    float enter[BRANCHES];
    const unsigned met =
        children_met(&cast->bvh->cells[node].node, &cast->line, cast->from, cast->until, enter);
    cast->top = stack_children(cast->top, cast->bvh, node, met & ~searched, enter);
}

IN_LINE static inline void climb(Cast *cast) {
    const Branch above = cast->bvh->cells[cast->highest].node.above;
    cast->highest = above / BRANCHES;
    open_node(cast, cast->highest, 1U << above % BRANCHES);
}

IN_LINE static inline void visit(Cast *cast, Visit next) {
    if (next.child < LEAF) {
        open_node(cast, next.child, 0);
        return;
    }
    const Primitive *primitive = &cast->bvh->cells[next.child - LEAF].primitive;
    sphere_cast_test(cast->ray, primitive);
    cast->near = cast->ray->hit.primitive == primitive ? next.branch : cast->near;
    cast->until = (float)(sphere_cast_horizon(cast->ray) * cast->fastest);
}

IN_LINE static inline void search_in_order(Cast *cast, const Visit *bottom) {
    for (;; climb(cast)) {
        while (cast->top > bottom)
            if ((--cast->top)->length <= cast->until)
                visit(cast, *cast->top);
        if (cast->highest == 0)
            return;
    }
}

// Several at a time, so that the waits for their children overlap.
IN_LINE static inline void search_abreast(Cast *cast, const Visit *bottom) {
    while (cast->top > bottom || cast->highest > 0) {
        Visit lanes[LANES];
        int count = 0;
        while (count < LANES && cast->top > bottom) {
            lanes[count] = *--cast->top;
            count += lanes[count].length <= cast->until;
        }
        while (cast->top - bottom < LANES - count && cast->highest > 0)
            climb(cast);
        while (count > 0)
            visit(cast, lanes[--count]);
    }
}

// A long flight ends where nothing is in the cache. On a short one, searching ahead would only be wasted.
static bool may_fly_far(const Bvh *bvh, const SphereCast *ray, real fastest, Branch near) {
    return bvh->primitive_count > CACHED_PRIMITIVES &&
           ray->last_flight * fastest >
               FAR_PRIMITIVES *
                   aabb_extent(node_aabb(&bvh->cells[near / BRANCHES].node, (int)(near % BRANCHES)));
}

void bvh_cast(const Bvh *bvh, SphereCast *ray, real size, Branch *near) {
    const real fastest = vec3_largest(ray->velocity),
               pad = ray->radius + FLOAT_ROUNDING * (size + ray->radius);
    Visit stack[LANES * BRANCHES * (BVH_DEPTH_MAX + 1)]; // each round's children lie deeper than those below
    Cast cast = {bvh,
                 ray,
                 line_of(ray, fastest, pad),
                 fastest,
                 -(float)pad,
                 (float)(sphere_cast_horizon(ray) * fastest),
                 stack,
                 *near / BRANCHES,
                 *near};
    const uint32_t last = bvh->cells[cast.highest].node.child[*near % BRANCHES];
    const bool behind = ray->left_for_good && last >= LEAF && &bvh->cells[last - LEAF].primitive == ray->left;
    open_node(&cast, cast.highest, (unsigned)behind << *near % BRANCHES);
    if (may_fly_far(bvh, ray, fastest, *near))
        search_abreast(&cast, stack);
    else
        search_in_order(&cast, stack);
    *near = cast.near;
}
