// Whether the ball turns about the normal of each active contact that has spin friction, or is held.
#ifndef CONTACT_SPIN_FRICTION_H
#define CONTACT_SPIN_FRICTION_H

#include "contact/solver.h"

// Sets the friction against each spin. Where there is none to rounding, it makes that exact and sets the
// friction against the spin that the other forces would start. Returns a bit for each contact where it did
// so.
unsigned spin_friction_solve(ActiveSet *active, const ContactSolver *solver, Twist *twist);

// Holds one of these starting spins that would not grow. True if there was one.
bool spin_friction_hold(ActiveSet *active, const Model *model, Twist twist, unsigned starting);

#endif
