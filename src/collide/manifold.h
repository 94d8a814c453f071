// Finding the contacts.
#ifndef COLLIDE_MANIFOLD_H
#define COLLIDE_MANIFOLD_H

#include "collide/contact.h"

// The features within rounding of the ball, or within the margin. False when memory runs out.
bool contacts_gather(Contacts *contacts, const Space *space, const Body *body, real margin);

void contacts_free(Contacts *contacts);

#endif
