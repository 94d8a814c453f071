// Whether the ball sticks or slips on each active contact, and what rolling resistance does.
#ifndef CONTACT_STICK_SLIP_H
#define CONTACT_STICK_SLIP_H

#include "contact/solver.h"

// The friction of a contact, before it bears any normal force. `several` is true if other contacts may bear
// one.
FrictionContact stick_slip_contact(const ContactSolver *solver, const Contact *contact, Twist twist,
                                   bool several);

// Sets the friction state of the active set, and takes out of the twist any slip that is only rounding.
void stick_slip_solve(ContactSolution *solution, const ContactSolver *solver, Twist *twist);

// True if the ball slips on any active contact that bears a force, with friction or without.
bool stick_slip_any_slip(const ActiveSet *active, Inertia inertia, Scale scale, Twist twist);

#endif
