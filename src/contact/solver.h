// What the contact solvers share at one instant: the manifold, their working memory, and Coulomb friction on
// any number of contacts at once, for a bounce and for lasting contact.
#ifndef CONTACT_SOLVER_H
#define CONTACT_SOLVER_H

#include "collide/manifold.h"
#include "dynamics/active_set.h"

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

// Starts zeroed, and keeps its memory from one instant to the next.
typedef struct {
    const Model *model;
    Scale scale;
    Manifold manifold;
    // Each has room for all the contacts, and for those of an active set again.
    ARRAY(HalfSpace) bounds;
    ARRAY(int) sources;              // the contact that each bound came from
    ARRAY(FrictionContact) friction; // one for each bound, if there may be friction
    uint64_t friction_iterations;    // so far, times their contacts
} ContactSolver;

// Finds the manifold, and raises the scale to the speeds of its surfaces.
void contact_solver_begin(ContactSolver *solver, const Model *model, Scale scale, const ManifoldQuery *query);
void contact_solver_free(ContactSolver *solver);

// Finds normal forces and friction that agree with each other, for the first `count` bounds and friction
// contacts. The contacts come with no force.
FrictionBalance contact_solver_balance(ContactSolver *solver, Twist free, int count);

// An active set, with the forces that were solved for it.
typedef struct {
    ActiveSet active;
    FrictionContact friction[ACTIVE_MAX]; // set if there may be friction
} ContactSolution;

#endif
