// A sphere cast is tested as a ray against a node's four boxes at once, in single precision. Padding makes up
// for that. A parabola is searched in pieces, as a ray that bends but never turns back along an axis.
// `curved` is the cast's own flag, as a constant.
#include "base/cpu.h"
#include "collide/bvh.h"
#include "collide/cast/sphere_cast.h"
#include "math/parabola.h"

#define LANES 4
#define CACHED_PRIMITIVES (1 << 15) // a BVH of no more stays in the cache
#define FAR_PRIMITIVES 32           // a flight is long if it passes as many of their widths
#define SHORT_HOP 0.25 // in radii. To test all that is near the start of a shorter hop is cheaper than a ray.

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
    FloatRay ray;
    Interval piece;    // of the cast, in time
    real pace;         // the length per unit of time
    float from, until; // the lengths that still matter
    Visit *top;        // of the stack
    uint32_t highest;  // node that the search has climbed to
    Branch near;       // of the hit
} CastTraversal;

static inline void set_axis(FloatRay *ray, int axis, real start, real heading, real pad) {
    ray->back[axis] = signbit(heading) != 0;
    ray->enter[axis] = (float)(start + copysign(pad, heading));
    ray->leave[axis] = (float)(start - copysign(pad, heading));
}

static inline float inverse_slope(real slope, real fastest) {
    return (float)copysign(fastest / (fabs(slope) + ROUNDING * fastest), slope);
}

static inline void aim_straight(CastTraversal *traversal, real size) {
    const SphereCast *cast = traversal->cast;
    const real pad = cast->radius + FLOAT_ROUNDING * (size + cast->radius);
    traversal->pace = vec3_largest(cast->velocity);
    traversal->from = -(float)pad;
    UNROLLED
    for (int axis = 0; axis < 3; axis++) {
        set_axis(&traversal->ray, axis, vec3_get(cast->origin, axis), vec3_get(cast->velocity, axis), pad);
        traversal->ray.inverse[axis] = inverse_slope(vec3_get(cast->velocity, axis), traversal->pace);
    }
}

// Each axis has twice the roundings of a straight one.
static inline void aim_curved(CastTraversal *traversal, real size) {
    const SphereCast *cast = traversal->cast;
    const Interval piece = traversal->piece;
    const Vec3 origin = parabola_position(cast->origin, cast->velocity, cast->acceleration, piece.begin),
               velocity = vec3_madd(cast->velocity, cast->acceleration, piece.begin),
               heading = vec3_madd(cast->velocity, cast->acceleration, (piece.begin + piece.end) / 2);
    size += vec3_largest(origin) + cast->radius;
    const real fastest = vec3_largest(velocity) + sqrt(vec3_largest(cast->acceleration) * size),
               pad = cast->radius + 2 * FLOAT_ROUNDING * size, per_size = 1 / size, per_speed = 1 / fastest;
    FloatRay *ray = &traversal->ray;
    traversal->pace = fastest * per_size;
    traversal->from = 0;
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

// The length at which the ray enters or leaves the slab of a child's box along an axis.
static inline float entry(const Node *node, const FloatRay *ray, int axis, int i) {
    return (node->side[ray->back[axis]][axis][i] - ray->enter[axis]) * ray->inverse[axis];
}

static inline float departure(const Node *node, const FloatRay *ray, int axis, int i) {
    return (node->side[!ray->back[axis]][axis][i] - ray->leave[axis]) * ray->inverse[axis];
}

// On an axis along which the ray bends, those are distances. This is the time that it takes to go so far. It
// is past the end of the piece if the ray turns back before.
static inline float time_to_go(const FloatRay *ray, int axis, float distance) {
    const float slope = ray->slope[axis];
    return 2 * distance / (slope + sqrtf(greater(slope * slope + ray->bend[axis] * distance, 0)));
}

// Narrows the lengths at which the ray is in each box to those at which it is in one slab.
IN_LINE static inline void clip_to_slab(const Node *node, const FloatRay *ray, int axis, bool bends,
                                        float *restrict enter, float *restrict leave) {
    for (int i = 0; i < BRANCHES; i++) {
        const float first = entry(node, ray, axis, i), last = departure(node, ray, axis, i);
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
        (float)((curved ? smaller(horizon, traversal->piece.end) - traversal->piece.begin : horizon) *
                traversal->pace);
}

IN_LINE static inline void visit(CastTraversal *traversal, Visit next, bool curved) {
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
                visit(traversal, *traversal->top, curved);
        if (traversal->highest == 0)
            return;
    }
}

// Several at a time, so that the waits for their children overlap.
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
            visit(traversal, lanes[--count], curved);
    }
}

// A long flight ends where nothing is in the cache. On a short one, searching ahead would only be wasted.
static bool may_fly_far(const Bvh *bvh, const SphereCast *cast, Branch near) {
    return bvh->primitive_count > CACHED_PRIMITIVES &&
           cast->last_flight * vec3_largest(cast->velocity) >
               FAR_PRIMITIVES *
                   aabb_extent(node_aabb(&bvh->cells[near / BRANCHES].node, (int)(near % BRANCHES)));
}

IN_LINE static inline void search_piece(const Bvh *bvh, SphereCast *cast, Interval piece, real size,
                                        Branch *near, bool curved) {
    Visit stack[LANES * BRANCHES * (BVH_DEPTH_MAX + 1)]; // each round's children lie deeper than those below
    CastTraversal traversal;
    traversal.bvh = bvh;
    traversal.cast = cast;
    traversal.piece = piece;
    traversal.top = stack;
    traversal.highest = *near / BRANCHES;
    traversal.near = *near;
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
    const real time = sphere_cast_horizon(cast),
               travel = time * (vec3_largest(cast->velocity) + vec3_largest(cast->acceleration) * time / 2);
    if (travel < SHORT_HOP * cast->radius) {
        bvh_query_point(bvh, cast->origin, cast->radius + cast->margin + travel, test_primitive, cast);
        return;
    }
    for (Interval piece = {0, 0}; piece.end < sphere_cast_horizon(cast);) {
        piece = (Interval){piece.end, next_turn(cast, piece.end)};
        search_piece(bvh, cast, piece, size, near, true);
    }
}

void bvh_cast(const Bvh *bvh, SphereCast *cast, real size, Branch *near) {
    if (cast->curved)
        cast_curved(bvh, cast, size, near);
    else
        search_piece(bvh, cast, (Interval){0, INFINITY}, size, near, false);
}
