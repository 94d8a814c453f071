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
    Vec3 bias;                      // slip that the twist does not show
    bool slipping;                  // the bias is all that counts, and only its direction
    Vec3 force;
    Vec3 unclamped; // the force before it was cut to that bound
} FrictionContact;

// Sets the force against the slip that the contact has in this twist. Returns the change.
Vec3 friction_contact_solve(FrictionContact *contact, Twist twist, Inertia inertia);

// The twist of least energy that friction can bring about within the bounds. The normal impulses are given.
Twist friction_impulse(Twist twist, FrictionContact *contacts, int count, const HalfSpace *bounds,
                       int bound_count, Inertia inertia);

// Finds normal forces and friction that agree with each other, with a contact for each bound on the
// acceleration. Returns the normal forces.
Projection friction_balance(Vec3 free, FrictionContact *contacts, const HalfSpace *bounds, int count,
                            Inertia inertia);

#endif
