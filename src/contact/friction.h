// Coulomb's friction on any number of contacts at once, for a bounce and for lasting contact.
#ifndef CONTACT_FRICTION_H
#define CONTACT_FRICTION_H

#include "dynamics/twist.h"
#include "math/half_space.h"

// Where friction acts. In a bounce, the forces are impulses.
typedef struct {
    Vec3 normal;
    real friction, load; // the force is at most their product
    Vec3 bias;           // slip that the twist does not show
    bool slipping;       // the bias is all that counts, and only its direction
    Vec3 force;
    Vec3 wanted; // the force before it was cut to its bound
} Pad;

// Sets the pad's force against the slip that it has in this twist. Returns the change.
Vec3 pad_press(Pad *pad, Twist twist, Rotor rotor);

// The twist of least energy that the pads can bring about within the limits. The loads are given.
Twist friction_impulse(Twist twist, Pad *pads, int pad_count, const HalfSpace *limits, int limit_count,
                       Rotor rotor);

// Finds loads and forces that agree with each other, with a pad for each limit on the acceleration.
// Returns the normal forces.
Projection friction_balance(Vec3 free, Pad *pads, const HalfSpace *limits, int count, Rotor rotor);

#endif
