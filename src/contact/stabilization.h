// Constraint stabilization: taking out the rounding by which a ball has strayed from its contacts.
#ifndef CONTACT_STABILIZATION_H
#define CONTACT_STABILIZATION_H

#include "contact/solver.h"

// The position that is exactly on these contacts, of which there are 3 at most, and inside none of the
// manifold's. `margin` is how far off it is known to be, beyond the length tolerance.
Vec3 stabilize_position(ContactSolver *solver, const Contact *exact, int count, Vec3 position, real margin);

// The contacts that the position is to be exact on: the active ones, and those that were struck and are at a
// wide angle to them. Returns how many.
int stabilization_contacts(const Manifold *manifold, const ActiveSet *active, Contact exact[ACTIVE_MAX]);

// At the end of a segment: puts the ball back on its active contacts, and its velocity along them.
void stabilize_on_active_set(const ActiveSet *active, const Collider *collider, Scale scale, Sum time,
                             Vec3 *position, Vec3 *velocity);

#endif
