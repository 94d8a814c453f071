// A sphere cast is tested as a ray against a node's four boxes at once, in single precision. Padding makes up
// for that.
#include "base/cpu.h"
#include "collide/bvh.h"

#define LANES 4
#define CACHED_PRIMITIVES (1 << 15) // a BVH of no more stays in the cache
#define FAR_PRIMITIVES 32           // a flight is long if it passes as many of their widths

// Lengths along the ray are measured on its fastest axis.
typedef struct {
    int back[3];              // 1 where it runs backwards, and so enters a box by its greatest side
    float enter[3], leave[3]; // the origin, moved so as to pad the box
    float inverse[3];
} FloatRay;

typedef struct {
    uint32_t child;
    Branch branch;
    float length; // at which the ray enters its box
} Visit;

typedef struct {
    const Bvh *bvh;
    SphereCast *cast;
    FloatRay ray;
    real fastest;
    float from, until; // the lengths that still matter
    Visit *top;        // of the stack
    uint32_t highest;  // node that the search has climbed to
    Branch near;       // of the hit
} CastTraversal;

static FloatRay ray_of(const SphereCast *cast, real fastest, real pad) {
    FloatRay ray;
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        const real slope = vec3_get(cast->velocity, axis), start = vec3_get(cast->origin, axis);
        ray.back[axis] = signbit(slope) != 0;
        ray.enter[axis] = (float)(start + copysign(pad, slope));
        ray.leave[axis] = (float)(start - copysign(pad, slope));
        ray.inverse[axis] = (float)copysign(fastest / (fabs(slope) + ROUNDING * fastest), slope);
    }
    return ray;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

// The length at which the ray enters or leaves the slab of a child's box along an axis.
static inline float entry(const Node *node, const FloatRay *ray, int axis, int i) {
    return (node->side[ray->back[axis]][axis][i] - ray->enter[axis]) * ray->inverse[axis];
}

static inline float departure(const Node *node, const FloatRay *ray, int axis, int i) {
    return (node->side[!ray->back[axis]][axis][i] - ray->leave[axis]) * ray->inverse[axis];
}

// A bit for each child that the ray meets between two lengths, and the lengths at which it enters them.
static inline unsigned children_met(const Node *node, const FloatRay *ray, float from, float until,
                                    float enter[BRANCHES]) {
    float spare[BRANCHES];
    for (int i = 0; i < BRANCHES; i++) {
        enter[i] = greater(greater(entry(node, ray, 0, i), entry(node, ray, 1, i)),
                           greater(entry(node, ray, 2, i), from));
        spare[i] = lesser(lesser(departure(node, ray, 0, i), departure(node, ray, 1, i)),
                          lesser(departure(node, ray, 2, i), until)) -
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

IN_LINE static inline void open_node(CastTraversal *traversal, uint32_t node, unsigned searched) {
    float enter[BRANCHES];
    const unsigned met = children_met(&traversal->bvh->cells[node].node, &traversal->ray, traversal->from,
                                      traversal->until, enter);
    traversal->top = stack_children(traversal->top, traversal->bvh, node, met & ~searched, enter);
}

IN_LINE static inline void climb(CastTraversal *traversal) {
    const Branch above = traversal->bvh->cells[traversal->highest].node.above;
    traversal->highest = above / BRANCHES;
    open_node(traversal, traversal->highest, 1U << above % BRANCHES);
}

IN_LINE static inline void visit(CastTraversal *traversal, Visit next) {
    if (next.child < LEAF) {
        open_node(traversal, next.child, 0);
        return;
    }
    const Primitive *primitive = &traversal->bvh->cells[next.child - LEAF].primitive;
    sphere_cast_test(traversal->cast, primitive);
    traversal->near = traversal->cast->hit.primitive == primitive ? next.branch : traversal->near;
    traversal->until = (float)(sphere_cast_horizon(traversal->cast) * traversal->fastest);
}

IN_LINE static inline void search_in_order(CastTraversal *traversal, const Visit *bottom) {
    for (;; climb(traversal)) {
        while (traversal->top > bottom)
            if ((--traversal->top)->length <= traversal->until)
                visit(traversal, *traversal->top);
        if (traversal->highest == 0)
            return;
    }
}

// Several at a time, so that the waits for their children overlap.
IN_LINE static inline void search_in_lanes(CastTraversal *traversal, const Visit *bottom) {
    while (traversal->top > bottom || traversal->highest > 0) {
        Visit lanes[LANES];
        int count = 0;
        while (count < LANES && traversal->top > bottom) {
            lanes[count] = *--traversal->top;
            count += lanes[count].length <= traversal->until;
        }
        while (traversal->top - bottom < LANES - count && traversal->highest > 0)
            climb(traversal);
        while (count > 0)
            visit(traversal, lanes[--count]);
    }
}

// A long flight ends where nothing is in the cache. On a short one, searching ahead would only be wasted.
static bool may_fly_far(const Bvh *bvh, const SphereCast *cast, real fastest, Branch near) {
    return bvh->primitive_count > CACHED_PRIMITIVES &&
           cast->last_flight * fastest >
               FAR_PRIMITIVES *
                   aabb_extent(node_aabb(&bvh->cells[near / BRANCHES].node, (int)(near % BRANCHES)));
}

void bvh_cast(const Bvh *bvh, SphereCast *cast, real size, Branch *near) {
    const real fastest = vec3_largest(cast->velocity),
               pad = cast->radius + FLOAT_ROUNDING * (size + cast->radius);
    Visit stack[LANES * BRANCHES * (BVH_DEPTH_MAX + 1)]; // each round's children lie deeper than those below
    CastTraversal traversal = {bvh,
                               cast,
                               ray_of(cast, fastest, pad),
                               fastest,
                               -(float)pad,
                               (float)(sphere_cast_horizon(cast) * fastest),
                               stack,
                               *near / BRANCHES,
                               *near};
    const uint32_t last = bvh->cells[traversal.highest].node.child[*near % BRANCHES];
    const bool behind =
        cast->last_hit_is_convex && last >= LEAF && &bvh->cells[last - LEAF].primitive == cast->last_hit;
    open_node(&traversal, traversal.highest, (unsigned)behind << *near % BRANCHES);
    if (may_fly_far(bvh, cast, fastest, *near))
        search_in_lanes(&traversal, stack);
    else
        search_in_order(&traversal, stack);
    *near = traversal.near;
}
