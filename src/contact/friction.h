// Coulomb friction on any number of contacts at once, for a bounce and for lasting contact.
#ifndef CONTACT_FRICTION_H
#define CONTACT_FRICTION_H

#include "dynamics/twist.h"
#include "math/half_space.h"

// Friction at one contact. In a bounce the forces are impulses, and in lasting contact the slips are their
// rates.
typedef struct {
    Vec3 normal;
    real coefficient, normal_force; // the force is at most their product
    real preload;                   // a part of the normal force that is given, and is in the twist already
    Vec3 bias;                      // slip that the twist does not show
    bool slipping;                  // the bias is all that counts, and only its direction
    Vec3 force;
    Vec3 unclamped; // the force before it was cut to that bound
} FrictionContact;

// Moves the force this share of the way to one that ends the slip in this twist. Returns the change.
Vec3 friction_contact_solve(FrictionContact *contact, Twist twist, Inertia inertia, real share);

typedef struct {
    Twist unbounded;    // with friction, but without the normal forces
    Projection bounded; // its linear part, within the bounds: the result, and the normal forces
    int iterations;
} FrictionBalance;

// Finds normal forces and friction that agree with each other, with a contact for each bound. The contacts
// come with no force.
FrictionBalance friction_balance(Twist free, FrictionContact *contacts, const HalfSpace *bounds, int count,
                                 Inertia inertia);

#endif
