// Finding the contacts.
#ifndef SIM_GATHER_H
#define SIM_GATHER_H

#include "sim/contact.h"

// The features within rounding of the ball, or within the margin. False when memory runs out.
bool contacts_gather(Contacts *contacts, const Space *space, const Body *body, double margin);

void contacts_free(Contacts *contacts);

#endif
