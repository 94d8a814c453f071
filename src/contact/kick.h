// A surface's kick=: the push of a pinball bumper, which follows the impact.
#ifndef CONTACT_KICK_H
#define CONTACT_KICK_H

#include "contact/impact.h"

// For an impact that has just been solved, of a ball that came with this twist.
void kick_apply(Impact *impact, ContactSolver *solver, Twist before);

#endif
