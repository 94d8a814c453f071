// Wedging: surfaces close on the ball, and their friction cones leave no direction in which all of them push
// it. Coulomb's law may then allow no motion, and the forces have no bound. Here friction gives way instead,
// so that a ball is crushed only where it has no room.
#ifndef CONTACT_WEDGING_H
#define CONTACT_WEDGING_H

#include "contact/solver.h"

// True if the two points of contact move towards each other, or are about to.
bool contacts_close_in(const Contact *a, const Contact *b);

// Lowers the friction of the contacts that would wedge the ball.
void wedging_release(ContactSolver *solver);

#endif
