// What the contact solvers share at one instant: the manifold and their working memory.
#ifndef CONTACT_SOLVER_H
#define CONTACT_SOLVER_H

#include "collide/manifold.h"
#include "dynamics/force.h"

// Starts zeroed, and keeps its memory from one instant to the next.
typedef struct {
    const Model *model;
    Scale scale;
    Manifold manifold;
    // Each has room for all the contacts, and for those of an active set again.
    ARRAY(HalfSpace) bounds;
    ARRAY(Contact *) sources;        // the contact that each bound came from
    ARRAY(FrictionContact) friction; // one for each bound, if there may be friction
    uint64_t friction_iterations;    // so far, times their contacts
    PackedActiveSet before;          // the last segment's contacts; empty after a bounce
    bool is_seated; // the ball is held in a tip while it slips there; solving clears this once it is over
    bool is_jammed; // some balance at this instant had no solution
} ContactSolver;

// Finds the manifold, and raises the scale to the speeds of its surfaces.
void contact_solver_begin(ContactSolver *solver, const Model *model, Scale scale, const ManifoldQuery *query);
void contact_solver_free(ContactSolver *solver);

// Sets the bounds on the velocity, and their sources, for the contacts that the ball leaves no faster than
// `slow`. `speed` is what rounding is relative to. Returns how many there are.
int contact_solver_gather(ContactSolver *solver, Vec3 velocity, real speed, real slow);

// Solves Coulomb's problem for the first `count` bounds and friction contacts.
FrictionBalance contact_solver_balance(ContactSolver *solver, Twist free, int count);

// Of the contacts that coincide with that of this bound, the one whose material counts.
static inline const Contact *contact_solver_roughest(const ContactSolver *solver, int bound) {
    return manifold_roughest(&solver->manifold,
                             (int)(solver->sources.items[bound] - solver->manifold.contacts));
}

// The fastest rebound whose hop might not be told from touching, under the hardest pressing that could be.
real unresolved_rebound_bound(const ContactSolver *solver, Twist twist);

#endif
