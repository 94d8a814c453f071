// One feature that the ball touches.
#ifndef COLLIDE_CONTACT_H
#define COLLIDE_CONTACT_H

#include "collide/collider.h"

// Enough to make the contact again.
typedef struct {
    const Primitive *primitive;
    int feature, side;
} ContactId;

typedef struct {
    const Primitive *primitive;
    Feature feature;
    real side; // +1 in front of the feature or outside it, -1 behind or inside
    Material material;
    Vec3 velocity, acceleration; // of the other side, where the ball touches it: zero for a fixed surface
    bool struck;                 // by the impact at this instant
    // The rest depends on where the ball is.
    Vec3 normal; // towards the ball
    real gap;
    real curvature;       // of the surface that the centre would slide on; positive where it is convex
    real tolerance;       // the rounding in the gap
    real angle_tolerance; // by which the normal is uncertain
    real hop_height;      // a lower hop cannot be told from touching
} Contact;

// For a ball at this position, in a scene of this size.
void contact_make(Contact *contact, const Collider *collider, const Primitive *primitive,
                  const Feature *feature, real side, real size, Vec3 position);
void contact_from_id(Contact *contact, const Collider *collider, ContactId id, real size, Vec3 position);

// Sets anew what depends on where the ball is.
void contact_measure(Contact *contact, const Collider *collider, real size, Vec3 position);

static inline ContactId contact_id(const Contact *contact) {
    return (ContactId){contact->primitive, contact->feature.index, (int)contact->side};
}

// How fast the gap opens.
static inline real contact_separating_speed(const Contact *contact, Vec3 velocity) {
    return vec3_dot(contact->normal, vec3_sub(velocity, contact->velocity));
}

// True if the two have one normal, to rounding.
bool contacts_flush(const Contact *a, const Contact *b);

// True if the ball would stay on both, and the first has the more friction; or else rolling resistance, or
// spin friction, or the less tangential restitution.
bool contact_overlays(const Contact *top, const Contact *below);

#endif
