// The moving surfaces of a layer. Each keeps its primitives where they were given, in a BVH of its own, and
// is searched in its own frame. Another BVH holds the box that each sweeps in the whole run.
#ifndef COLLIDE_MOVING_MOVER_H
#define COLLIDE_MOVING_MOVER_H

#include "collide/bvh.h"
#include "collide/moving/frame.h"

typedef struct {
    const Surface *surface;
    Vec3 offset;     // of this copy of it, in a periodic scene
    Bvh bvh;         // with no cells for a plane
    Primitive plane; // or any primitive of another surface
    uint32_t slot;   // of a plane, among the unbounded ones
    real arm;        // no point is further from the axis
    Aabb swept;      // in all time; or if it drifts without bound, in the longest run
    bool drifts;
} Mover;

static inline bool mover_is_plane(const Mover *mover) {
    return !mover->bvh.cells;
}

typedef struct {
    ARRAY(Mover) list;
    Bvh swept[LAYER_BVHS];     // its primitives stand for the swept boxes, and have their `mover`
    ARRAY(uint32_t) unbounded; // places in the list of those that have no such box
    Aabb box;                  // round all of them
    real size;                 // the largest coordinate, as they were given and as they start
    real travel;               // the largest shift in the whole run; may be infinite
    bool is_deep;              // some are not the same all along z, or move along it
} Movers;

// Of the sensors or the solids. Free them whether or not this succeeds.
bool movers_build(Movers *movers, const Surfaces *surfaces, bool sensors, Problem *problem);
void movers_free(Movers *movers);

// For a primitive that is not fixed.
static inline const Mover *movers_owner(const Movers *movers, const Primitive *primitive) {
    return &movers->list.items[primitive->mover - 1];
}

// Visits each that may be within reach of the point at some time.
typedef void (*MoverVisitor)(void *context, const Mover *mover);
void movers_query_point(const Movers *movers, Vec3 point, real reach, MoverVisitor visit, void *context);

// The latest frames, since each is asked for several times at an instant. It starts zeroed.
enum { CACHED_FRAMES = 8 };
typedef struct {
    struct {
        const Mover *mover;
        Sum time;
    } keys[CACHED_FRAMES];
    Frame frames[CACHED_FRAMES];
    unsigned made;
} FrameCache;

// It is valid until the next call.
const Frame *mover_frame(const Mover *mover, Sum time, FrameCache *cache);

// A frame that does not hold. Zeroed, there is none.
typedef struct {
    const Mover *mover;
    FrameStatus status;
} MoverFault;

// It is always false.
bool mover_fail(MoverFault fault, Problem *problem);

#endif
