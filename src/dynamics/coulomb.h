// Coulomb's problem for one ball: normal forces and friction that agree with each other, on any number of
// contacts at once. In a bounce the forces are impulses, and in lasting contact the slips are their rates.
//     N >= 0, and N = 0 where the gap opens
//     |F| <= MU N, and F = -MU N s / |s| where there is a slip s
#ifndef DYNAMICS_COULOMB_H
#define DYNAMICS_COULOMB_H

#include "dynamics/kinematics.h"

// Friction against one motion at a contact: the slip, or the rim's speed about the normal.
typedef struct {
    real coefficient; // |friction| <= coefficient * normal force
    Vec3 bias;        // the part of the motion that the twist does not show
    bool is_kinetic;  // the bias is all that counts, and only its direction
    Vec3 force;
    Vec3 unclamped; // the force before it was cut to its bound
} Friction;

typedef struct {
    Vec3 normal;
    Friction slip, spin; // the vectors of the spin lie along the normal
    real normal_force;
    real preload; // a part of the normal force that is given, and is in the twist already
} FrictionContact;

// Against a motion that goes on in this direction.
static inline Friction friction_kinetic(real coefficient, Vec3 direction) {
    return (Friction){coefficient, direction, .is_kinetic = true};
}

// For lasting contact, with no force yet. A slip or a rim's speed up to `still` counts as none.
FrictionContact friction_contact_make(const Contact *contact, Twist twist, Inertia inertia, real still);

// Moves the forces this share of the way to those that end the motions in this twist. Returns what that adds
// to the twist, and adds the size of the step to `change`.
Twist friction_contact_solve(FrictionContact *contact, Twist twist, Inertia inertia, real share,
                             real *change);

// True if the force that would hold the motion is out of bounds.
static inline bool friction_is_overcome(const Friction *friction, real normal_force) {
    return !friction->is_kinetic && vec3_length(friction->unclamped) > friction->coefficient * normal_force;
}

typedef struct {
    Twist twist;        // the solution
    Vec3 unbounded;     // its linear part with friction, but without the normal forces
    Projection bounded; // of that on the bounds: the multipliers are the normal forces
    real error;         // what the last iteration changed: far above rounding if there is no solution
    int iterations;
} FrictionBalance;

// There is one bound for each contact. The contacts come with no force.
FrictionBalance coulomb_solve(FrictionContact *contacts, const HalfSpace *bounds, int count, Twist free,
                              Inertia inertia);

#endif
