// What is near a point: a contact, which is one feature that the ball touches; the manifold, which is all of
// them at an instant; and the plain overlaps that a game would find.
#ifndef COLLIDE_MANIFOLD_H
#define COLLIDE_MANIFOLD_H

#include "collide/geometry.h"

// Names a contact, so that contact_from_id can make it again.
typedef struct {
    const Primitive *primitive;
    int feature, side;
} ContactId;

typedef struct {
    const Primitive *primitive;
    Feature feature;
    real side; // +1 in front of the feature or outside it, -1 behind or inside
    Material material;
    RigidMotion motion; // of the other side, at the point that the ball touches; zero if it is fixed
    // These are set if the primitive is not fixed.
    Sum time;
    real rate;   // see Frame
    real radius; // of the ball; 0 for a proxy, which has the motion of the surface at its centre
    bool turns;  // false if it is fixed
    bool struck; // by the impact at this instant
    // The rest depends on where the ball is.
    Vec3 normal; // towards the ball
    real gap;
    // The principal curvatures of the surface that the centre would slide on, positive where it is convex.
    Vec3 axis; // the direction of the second, where the feature is a cylinder or a profile
    real curvature, axial_curvature;
    real curvature_scale; // the size of both about here: 0 only if it is flat
    real tolerance;       // the rounding in the gap
    real angle_tolerance; // by which the normal is uncertain
    real hop_height;      // a lower hop cannot be told from touching
} Contact;

// Where and when a ball is, in a scene of this size.
typedef struct {
    Vec3 position;
    Sum time;
    real size;
} Place;

void contact_from_id(Contact *contact, const Collider *collider, ContactId id, const Place *place);

// The same contact at another place and time. False if its surface cannot be followed there.
bool contact_renew(Contact *contact, const Collider *collider, const Place *place);

// Sets anew what depends on where the ball is.
void contact_measure(Contact *contact, const Collider *collider, real size, Vec3 position);

static inline ContactId contact_id(const Contact *contact) {
    return (ContactId){contact->primitive, contact->feature.index, (int)contact->side};
}

static inline bool contact_is_fixed(const Contact *contact) {
    return !contact->primitive->mover;
}

// True if they are all fixed, or all move as one body.
static inline bool contacts_share_a_body(const Contact *contacts, int count) {
    for (int i = 1; i < count; i++)
        if (contacts[i].primitive->body != contacts[0].primitive->body)
            return false;
    return true;
}

static inline bool contact_is_curved(const Contact *contact) {
    return contact->curvature_scale > 0;
}

// The size of its most concave principal curvature, or 0 if neither is concave.
static inline real contact_concavity(const Contact *contact) {
    return larger(-smaller(contact->curvature, contact->axial_curvature), 0);
}

// True of a fixed surface, and of a moving one that has paused.
static inline bool contact_is_still(const Contact *contact) {
    return vec3_is_zero(contact->motion.velocity) && vec3_is_zero(contact->motion.acceleration) &&
           contact->rate == 0;
}

// The ball's velocity, relative to the other side.
static inline Vec3 contact_relative_velocity(const Contact *contact, Vec3 velocity) {
    return vec3_sub(velocity, contact->motion.velocity);
}

// How fast the gap opens.
static inline real contact_separating_speed(const Contact *contact, Vec3 velocity) {
    return vec3_dot(contact->normal, contact_relative_velocity(contact, velocity));
}

// True if the two have one normal, to rounding.
bool contacts_flush(const Contact *a, const Contact *b);

// True if the first neither rises above the second along its normal, nor sinks below it.
bool contacts_stay_level(const Contact *a, const Contact *b);

// True if the ball would stay on both, and the first has the more friction; or else rolling resistance, or
// spin friction, or the less tangential restitution. Of two that are alike, a moving one is on top.
bool contact_overlays(const Contact *top, const Contact *below);

// The contacts are in the order of their normals, so that nothing depends on the order of the scene. There
// may be any number, as at the tip of a fine cone. It starts zeroed, and keeps its memory from one use to the
// next.
typedef struct {
    Contact *contacts;
    int count;
    bool moves; // some contact is not fixed
    size_t capacity;
} Manifold;

typedef struct {
    Place place;
    real margin; // how far off the position may be, if that is more than the length tolerance
    // NULL, or the velocity of a sphere so small that rounding turns its normal on an edge. If it heads for
    // the edge to within that rounding, the normal is made head-on.
    const Vec3 *heading;
    // On the axis of a revolved surface, four meridians stand for the ring, facing along this and across it.
    Vec3 velocity;
    // Features count up to this gap. Within it of such an axis, three more meridians join the nearest one.
    real reach;
} ManifoldQuery;

void manifold_find(Manifold *manifold, const Collider *collider, const ManifoldQuery *query);
void manifold_free(Manifold *manifold);

// Visits each solid feature that may be within reach of the point, as it stands at that time.
typedef void (*FeatureVisitor)(void *context, const Primitive *primitive, const Feature *feature);
void collider_query_point(const Collider *collider, Sum time, Vec3 point, real reach, FeatureVisitor visit,
                          void *context);

// Leaves out the contacts of surfaces that have just broken.
void manifold_drop_broken(Manifold *manifold, const Collider *collider);

// Of the contacts that coincide with this one, the one whose material counts.
const Contact *manifold_roughest(const Manifold *manifold, int index);

void manifold_surfaces(const Manifold *manifold, bool only_struck, SurfaceSet *surfaces);

// Discrete collision detection: a surface that the ball overlaps, at its nearest point.
typedef struct {
    const Primitive *primitive;
    real distance; // of the centre; negative behind a plane or inside a rod
    Vec3 normal;
} Overlap;

typedef ARRAY(Overlap) Overlaps;

// Finds them in the order of the scene, with the surfaces where they start. The radius is no more than the
// collider's.
void overlaps_find(Overlaps *overlaps, const Collider *collider, Vec3 centre, real radius);

// NULL if that surface is not among them.
Overlap *overlaps_of(const Overlaps *overlaps, uint32_t surface);

#endif
