// Which of the touched surfaces must push to keep the ball out: a complementarity problem on the
// acceleration. Only engine/lasting_contact.c calls the functions that change an active set.
#ifndef CONTACT_ACTIVE_SET_SOLVER_H
#define CONTACT_ACTIVE_SET_SOLVER_H

#include "contact/solver.h"

// What putting the ball on its active set does to it.
typedef struct {
    Twist twist;        // less any rebound too slow to count
    Vec3 rebound;       // that was dropped
    Vec3 force;         // along the active normals, per unit mass
    real least_rebound; // a slower one makes a hop that cannot be told from touching
} ContactOnset;

// A rebound slower than `settle` is dropped if the ball is pressed on.
ContactOnset active_set_solve(ContactSolution *solution, ContactSolver *solver, Twist twist, real settle);

// Changes a solution by one contact, and solves stick and slip again. A new contact bears no force yet.
void active_set_add(ContactSolution *solution, const ContactSolver *solver, const Contact *contact,
                    Twist *twist);
void active_set_drop_last(ContactSolution *solution, const ContactSolver *solver, Twist *twist);

// The fastest rebound whose hop might not be told from touching, under the hardest pressing that could be.
real unresolved_rebound_bound(const ContactSolver *solver, Twist twist);

#endif
