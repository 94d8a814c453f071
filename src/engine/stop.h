// Whether a `stop` surface ends the run at this instant.
#ifndef ENGINE_STOP_H
#define ENGINE_STOP_H

#include "engine/state.h"

// True if the ball has hit one, or is not leaving one that is in the solver's manifold. Gives them all, and
// the contact for the row. A ball that is crushed can leave none.
bool stop_find(const BallState *ball, const ContactSolver *solver, bool is_crushed, SurfaceSet *surfaces,
               Contact *contact);

#endif
