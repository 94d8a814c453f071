// The moving surfaces of a layer. Each keeps its primitives where they were given, in a BVH of its own, and
// is searched in its own frame. Another BVH holds the box that each sweeps in the whole run.
#ifndef COLLIDE_MOVER_H
#define COLLIDE_MOVER_H

#include "collide/bvh.h"

typedef enum {
    FRAME_HOLDS,
    FRAME_NOT_FINITE, // the pose or its speed
    FRAME_TOO_FAST,   // it changes in less time than the clock can tell
} FrameStatus;

// The frame of reference of a moving surface, as polynomials in the time since an instant. That of a steady
// or evenly accelerated shift is exact; any other holds for about a third of a radian, or up to a corner.
typedef struct {
    FrameStatus status;
    Pose pose;        // at its start
    Trajectory shift; // since then
    Trajectory turn;  // likewise: x is the sine, y the versine and z the angle, in radians
    real end;
    real rate; // at which its acceleration changes, in radians per unit of time; 0 if it is uniform
    real shift_terms, turn_terms; // what their rounding is relative to
} Frame;

void frame_make(Frame *frame, const Movement *movement, Sum time);

static inline bool frame_turns(const Frame *frame) {
    return frame->turn.degree > 0;
}

static inline bool frame_is_still(const Frame *frame) {
    return !frame_turns(frame) && frame->shift.degree == 0;
}

// At this much time after the frame's start. The change is the pose relative to that at the start.
Pose frame_change(const Frame *frame, real elapsed);
Pose frame_pose(const Frame *frame, real elapsed);
RigidMotion frame_motion(const Frame *frame, real elapsed);

// Makes it the frame of the surface as it stands at the start, in coordinates that have this origin.
void frame_rebase(Frame *frame, Vec3 origin);

// What the rounding of the surface's place near this point is relative to, beside its own coordinates.
real frame_terms(const Frame *frame, Vec3 point);

// A path that begins when the frame does, as the surface sees it. It ends no later than either, and may have
// another unit.
void frame_carry(const Frame *frame, const Trajectory *path, Trajectory *relative);

typedef struct {
    const Surface *surface;
    Vec3 offset;     // of this copy of it, in a periodic scene
    Bvh bvh;         // with no cells for a plane
    Primitive plane; // if it is a plane; else any of its primitives, which names the surface
    uint32_t slot;   // of a plane: its place in `unbounded`
    real arm;        // no point is further from the axis
    Aabb swept;      // in all time; or if it drifts without bound, in the longest run
    bool drifts;
} Mover;

static inline bool mover_is_plane(const Mover *mover) {
    return !mover->bvh.cells;
}

typedef struct {
    ARRAY(Mover) list;
    size_t borrowed;           // so many at its start have the BVHs of another geometry
    Bvh swept[BVH_KINDS];      // its primitives stand for the swept boxes, and have their `mover`
    ARRAY(uint32_t) unbounded; // places in the list of those that have no such box
    Aabb box;                  // round all of them
    real size;                 // the largest coordinate, as they were given and as they start
    real travel;               // the largest shift in the whole run; may be infinite
    bool is_deep;              // some are not the same all along z, or move along it
} Movers;

// Builds the moving sensors, or the moving solids, of a part of the surfaces, after those that are shared.
// Free them whether or not this succeeds.
bool movers_build(Movers *movers, const Movers *shared, const Surfaces *surfaces, const SurfaceIndices *part,
                  bool sensors, Problem *problem);
void movers_free(Movers *movers);

// The mover of a primitive that is not fixed.
static inline const Mover *movers_owner(const Movers *movers, const Primitive *primitive) {
    return &movers->list.items[primitive->mover - 1];
}

// Visits each mover that may be within reach of the point at some time.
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

// The frame that starts at this time. It is valid until the next call.
const Frame *mover_frame(const Mover *mover, Sum time, FrameCache *cache);

// A frame that does not hold. Zeroed, there is none.
typedef struct {
    const Mover *mover;
    FrameStatus status;
} MoverFault;

// Describes the fault, and returns false.
bool mover_fail(MoverFault fault, Problem *problem);

#endif
