// A ball smaller than the RESOLUTION, called a point, is moved as a proxy: a sphere of that radius, for which
// no joint has a crack to slip through. Events and segments give the true centre. This is the whole
// interface; for a larger ball the body is the ball itself, with no offset.
//
// The proxy meets a wall a little before the point would. That error would add up over a million bounces, so
// at each one the point goes on to the wall itself, and the proxy is placed beside it.
#ifndef ENGINE_PROXY_H
#define ENGINE_PROXY_H

#include "collide/manifold.h"
#include "dynamics/active_set.h"

// Only the proxy's own code looks inside. It is all zero for a ball that needs none.
typedef struct {
    Vec3 offset;       // from the true centre to the body's position
    Vec3 first_offset; // as it was when the proxy was last placed, which is what its energy agrees with
    bool just_placed;  // the offset is exact for what the body touches now
} Proxy;

typedef struct {
    Vec3 position;
    Twist twist;
    Proxy proxy;
} Body;

// A face that the point lies on.
typedef struct {
    Feature feature;
    Vec3 velocity;
    Vec3 old_position; // of the body, carried along with the face
    real error;        // how far off it rounding has left the point
} PlacementFace;

// Working memory. It starts zeroed.
typedef struct {
    ARRAY(PlacementFace) faces;
    ARRAY(HalfSpace) bounds; // on the offset, one for each face
} PlacementScratch;

// What collides in place of this ball.
BallShape proxy_shape(const Geometry *geometry, const Ball *ball);

// A point that starts on a wall is put on the side that side_at_start chooses.
Body proxy_start(const Model *model, Sum time, real margin, PlacementScratch *scratch);

static inline Vec3 proxy_centre(const Body *body) {
    return vec3_sub(body->position, body->proxy.offset);
}

// Where the body would be, if its true centre were here.
static inline Vec3 proxy_position(const Body *body, Vec3 centre) {
    return vec3_add(centre, body->proxy.offset);
}

// The body has come here along a segment, or has been put here.
static inline void proxy_move(Body *body, Vec3 position, Twist twist) {
    body->position = position;
    body->twist = twist;
    body->proxy.just_placed = false;
}

// How far the true centre may jump from one segment to the next, where the offset changes. 0 without a proxy.
real proxy_jump(const Model *model);

// False if the body is further than that from the true centre, as it is in a thin wedge.
bool proxy_is_close(const Body *body, const Model *model);

// How deep in this contact the body may be without a fault of the solver, because it started so.
real proxy_start_depth(const Model *model, const Contact *contact, real size);

// A hit that the body has just made at `s`.
typedef struct {
    const Contact *contact;
    const ActiveSet *active;
    const Trajectory *path; // of the true centre
    Sum clock;              // at its start
    real s;
} ProxyHit;

// Moves the body and hit->s on to where the point makes the hit, if nothing is in the way. False if the point
// may only graze: then the proxy has moved aside, and there is no hit yet.
bool proxy_complete_hit(Body *body, const Model *model, ProxyHit *hit, PlacementScratch *scratch);

// Adjusts the offset so that the point lies on these contacts, as the body does.
void proxy_seat(Body *body, const Model *model, const Contact *contacts, int count);

// Places the body beside a true centre that has just bounced off one face.
void proxy_place_beside(Body *body, const Model *model, Vec3 centre, Vec3 normal);

// For a ball at rest on an active set: its true centre, and the body that goes with it. Nothing follows, so a
// point can be put at the very tip of a thin wedge, unless that lies behind another contact.
Vec3 proxy_final_centre(Body *body, const Model *model, const ActiveSet *active, const Manifold *manifold);

#endif
