// Wedging: two surfaces close on the ball, and the line between their points of contact lies within both
// friction cones. Coulomb's law then allows no motion, and the forces have no bound. Here friction gives way
// instead, so that a ball is crushed only where it has no room.
#ifndef CONTACT_WEDGING_H
#define CONTACT_WEDGING_H

#include "collide/manifold.h"

// True if the two points of contact move towards each other, or are about to.
bool contacts_close_in(const Contact *a, const Contact *b);

// Lowers the friction of the contacts that would wedge the ball.
void wedging_release(Manifold *manifold);

#endif
