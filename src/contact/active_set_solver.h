// Which of the touched surfaces must push to keep the ball out, and whether it sticks or slips on each: a
// complementarity problem on the acceleration. Only engine/lasting_contact.c calls these functions.
#ifndef CONTACT_ACTIVE_SET_SOLVER_H
#define CONTACT_ACTIVE_SET_SOLVER_H

#include "contact/solver.h"

// An active set, with the forces that were solved for it.
typedef struct {
    ActiveSet active;
    FrictionContact friction[ACTIVE_MAX]; // set if there may be friction
} ContactSolution;

// What putting the ball on its active set does to it.
typedef struct {
    Twist twist;        // less any rebound too slow to count
    Vec3 rebound;       // that was dropped
    Vec3 force;         // along the active normals, per unit mass
    real least_rebound; // a slower one makes a hop that cannot be told from touching
} ContactOnset;

// A rebound slower than `settle` is dropped if the ball is pressed on.
ContactOnset active_set_solve(ContactSolution *solution, ContactSolver *solver, Twist twist, real settle);

// Sets the friction state of the active set, and takes out of the twist any slip that is only rounding.
void stick_slip_solve(ContactSolution *solution, const ContactSolver *solver, Twist *twist);

// Adds a contact that bears no force yet, and solves stick and slip again.
void active_set_add(ContactSolution *solution, const ContactSolver *solver, const Contact *contact,
                    Twist *twist);

#endif
