// A bounding volume hierarchy (BVH) over primitives, so that a search looks at about log N of them.
//
// It has three searches: near a point; along any trajectory, at any scale; and for the fast path's lines and
// parabolas alone, in single precision, which is over twice as fast.
#ifndef COLLIDE_BVH_H
#define COLLIDE_BVH_H

#include "collide/sphere_cast.h"

enum {
    BRANCHES = 4,
    SPATIAL_DEPTH_MAX = 40, // any deeper, lists are just halved, which bounds the depth whatever the scene
    BVH_DEPTH_MAX = SPATIAL_DEPTH_MAX + 16,
};

// A size between 1 / FLOAT_RANGE and FLOAT_RANGE is well within a float, even when divided by ROUNDING.
#define FLOAT_RANGE 1e20

#define LEAF 0x80000000U

// The way to a node's child: the node's cell times BRANCHES, plus which child.
typedef uint32_t Branch;

// The boxes of a node's children lie side by side, to be tested together. They are floats, rounded outwards,
// so that a node fills just two cache lines. Those past the count are empty.
typedef struct {
    _Alignas(CACHE_LINE) float side[2][3][BRANCHES]; // least or greatest, by axis, by child
    uint32_t child[BRANCHES];                        // the cell of a node, or LEAF plus that of a primitive
    int count;
    Branch above; // that leads to this node, unless it is the root
} Node;

// In a large BVH the time goes in waiting for memory. So the upper nodes lie together, where they stay in
// the cache, and each of the lowest is followed by its primitives.
typedef union {
    Node node;
    Primitive primitive;
} BvhCell;

typedef struct {
    BvhCell *cells; // the root first; NULL without primitives
    Aabb box;
    size_t primitive_count;
} Bvh;

// The 2D primitives are kept apart: one BVH of both kinds would have no end along z to prune by.
enum { BVH_3D, BVH_2D, BVH_KINDS };

// The primitives are copied, and none is a plane. The caller frees the cells.
Bvh bvh_build(const Primitive *primitives, size_t count);

// Visits each primitive that may be within reach of the point.
typedef void (*PrimitiveVisitor)(void *context, const Primitive *primitive);
void bvh_query_point(const Bvh *bvh, Vec3 point, real reach, PrimitiveVisitor visit, void *context);

// The finite intervals on which a trajectory may be within reach of a box: one, or a parabola's two halves.
typedef struct {
    int count;
    Interval interval[2];
} BvhIntervals;
BvhIntervals aabb_intervals(Aabb box, const Trajectory *trajectory, real reach);

static inline BvhIntervals bvh_intervals(const Bvh *bvh, const Trajectory *trajectory, real reach) {
    return bvh->cells ? aabb_intervals(bvh->box, trajectory, reach) : (BvhIntervals){0};
}

// Visits each primitive that the trajectory may come within reach of in one of those intervals, roughly
// soonest first, with the interval on which it may and a thick line that holds there. The visitor returns the
// s past which primitives no longer matter.
typedef real (*TrajectoryVisitor)(void *context, const Primitive *primitive, Interval interval,
                                  const ThickLine *line);
void bvh_query_trajectory(const Bvh *bvh, const Trajectory *trajectory, Interval interval, real reach,
                          TrajectoryVisitor visit, void *context);

// The first s at which the trajectory may be within reach of any primitive; infinite if there is none.
real bvh_approach(const Bvh *bvh, const Trajectory *trajectory, real reach);

// Tests each primitive that a sphere cast may meet. Its origin and the primitives are within `size` of zero.
// The search works outwards from the branch `near`, which may start as 0, and moves that to its hit.
void bvh_cast(const Bvh *bvh, SphereCast *cast, real size, Branch *near);

#endif
