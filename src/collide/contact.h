// What the ball touches at an instant.
#ifndef COLLIDE_CONTACT_H
#define COLLIDE_CONTACT_H

#include "collide/collider.h"
#include "contact/friction.h"
#include "math/half_space.h"
#include "observe/row.h"

typedef struct {
    const Primitive *primitive;
    Feature feature;
    real side; // +1 in front of the feature or outside it, -1 behind or inside
    // The rest depends on where the ball is.
    Vec3 normal; // towards the ball
    real gap;
    real curvature;       // of the surface that the centre would slide on; positive where it bulges
    real tolerance;       // the rounding in the gap
    real angle_tolerance; // the angle by which the normal is uncertain
    real hop;             // a lower hop off it is rounding, or comes of the ghost's size
    bool struck;          // by the impact at this instant
} Contact;

// In the order of their normals, so that nothing depends on the order of the scene. There may be any
// number, as at the tip of a fine cone. Starts zeroed.
typedef struct {
    Contact *at;
    int count;
    // Working space for turning contacts into limits, with room for the three of a support besides.
    HalfSpace *limit;
    int *source;        // the contact that a limit came from
    Pad *pad;           // one for each limit, if there may be friction
    size_t capacity[4]; // of the four arrays, in their order here
} Contacts;

// Given the piece, the feature and the side, sets what depends on where the ball is, except `struck`.
void contact_measure(Contact *contact, const Space *space, Vec3 position);

// For a row whose true centre is here.
ContactPoint contact_meeting(const Contact *contact, const Space *space, Vec3 centre);

// True if the two have one normal, to rounding.
bool contacts_flush(const Contact *a, const Contact *b);

// True if the ball would stay on both, and the first has the more friction, or else rolling resistance.
bool contact_overlays(const Contact *top, const Contact *below, const Space *space);

// Of those that coincide with this one, the one whose material counts.
const Contact *contacts_roughest(const Contacts *contacts, int index, const Space *space);

// How fast the normal turns, for a ball that moves along the surface.
Vec3 contact_normal_rate(const Contact *contact, Vec3 velocity);

// How fast that alone changes the slip, for a lever of 1.
static inline Vec3 contact_slip_rate(const Contact *contact, Twist twist) {
    return vec3_cross(contact_normal_rate(contact, twist.linear), twist.angular);
}

// What the contact allows of a velocity; `speed` is what its rounding is relative to.
HalfSpace contact_speed_limit(const Contact *contact, real speed);

// What it allows of the acceleration, for a ball that moves along it under this free acceleration.
HalfSpace contact_acceleration_limit(const Contact *contact, Vec3 velocity, Vec3 free);

// The surfaces that they belong to, for a row.
void contacts_name(const Contacts *contacts, bool only_struck, SurfaceSet *surfaces);

// The position with rounding undone: exactly on the `exact` contacts, and inside none of the others, which
// may be NULL. `margin` is how far off it is known to be, beyond the slack.
Vec3 contacts_seat(const Contact *exact, int exact_count, const Contacts *others, Vec3 position, real margin);

#endif
