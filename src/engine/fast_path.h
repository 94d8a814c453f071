// The fast path: from one clear hit (see collide/sphere_cast.h) to the next, where there is no air.
// There resolve, predict and advance come to a few formulas, on the true centre. At the least doubt it takes
// no step, and they go on from the last bounce.
#ifndef ENGINE_FAST_PATH_H
#define ENGINE_FAST_PATH_H

#include "engine/resolve.h"

// A plane of the scene as the fast path meets it, or a side of the box that the ball is in.
typedef struct {
    Vec3 normal;
    real level;        // of the centre along the normal, when the ball touches
    real gravity;      // along the normal
    Material material; // see fast_material
    bool mirrors;      // the normal lies along an axis, and the restitution is constant
    Vec3 keep, mirror; // what a bounce then multiplies the position and the velocity by
    const Primitive *primitive;
} FastPlane;

// The planes, as seen from a point of the path.
typedef struct {
    const FastPlane *first; // that the ball will meet, or NULL
    real time;              // until then
    int touched;            // how many are within the margin
} PlanesAhead;

// In a periodic scene a centre goes so many periods from the origin before it is moved back. A radius is a
// quarter of a period at most, so the ball stays among the STORED_PERIODS. It is no round number, so that
// scenes have nothing there.
#define ROAMING_PERIODS 0.7371

typedef struct {
    const Model *model;
    const Layer *solids;
    FastPlane *planes, *planes_end; // NULL if the world has air
    uint32_t enclosure;             // the surface whose sides are among the planes, or UINT32_MAX
    bool only_planes;               // there is nothing else to meet
    Vec3 gravity;
    real weight;      // its largest component
    bool curved;      // there is gravity
    bool plain;       // no gravity or friction, so the speed never grows; and no plane has a formula
    bool has_movers;  // from which every flight must keep clear
    bool bounded;     // there are --bounds
    real margin;      // relative to the coordinates
    real least_speed; // see chatter_least_speed
    real deadline;    // on the clock
    bool repeats;     // the scene is periodic, and has more than planes
    Aabb lattice;     // a flight is then followed from copy to copy while it is in this box
    // These hold from entering to leaving.
    real speed;              // on entering
    real settle;             // a faster rebound is sure not to settle
    real settle_share;       // the same, relative to the top speed
    int chatter_max;         // from this count of tiny bounces on, `resolve` must make them
    Branch near[LAYER_BVHS]; // see bvh_cast
} FastPath;

// What a BallState remembers of the run so far.
typedef struct {
    real size; // of the scene
    real top_speed;
    int chatter; // its count
} FastMemory;

// The ball just after a bounce.
typedef struct {
    Vec3 position;
    Twist twist;
    const Primitive *primitive;
    Vec3 normal;
    bool convex;  // the primitive is convex from this side, so a straight flight cannot meet it next
    real rebound; // its speed off the primitive
    real time;    // since the bounce before
    PlanesAhead planes;
    FastMemory memory;
    Vec3 shift; // the whole periods that have been taken off the position since entering
} Bounce;

// For a ball at its start.
void fast_path_open(FastPath *path, const Model *model, const BallState *ball);
void fast_path_close(FastPath *path);

// For a ball that `resolve` has just found clear, with its manifold. False if the fast path does not apply.
bool fast_path_enter(FastPath *path, const BallState *ball, const Manifold *manifold, Bounce *start);

// False unless there is a next bounce, and it is clear and in time.
bool fast_path_next(FastPath *path, const Bounce *from, real clock, Bounce *next);

// The same for up to `most` bounces before this time, which no one observes. Returns how many there were.
uint64_t fast_path_skip(FastPath *path, Bounce *last, Sum *clock, uint64_t most, real until);

// After one bounce or more: the ball as `resolve` would have left it at the last, without the shift.
void fast_path_leave(const FastPath *path, const Bounce *last, BallState *ball);

#endif
