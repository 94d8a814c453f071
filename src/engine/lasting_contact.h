// The one place that decides lasting contact: nothing else sets a ball's active set.
//
// The forces at an instant nearly always settle it. Where they leave a close call, a trial prediction does.
#ifndef ENGINE_LASTING_CONTACT_H
#define ENGINE_LASTING_CONTACT_H

#include "contact/active_set_solver.h"
#include "contact/impact.h"
#include "engine/predict.h"

// Chooses by the forces, after this impact on the solver's manifold. Sets the ball's twist, its active set
// and the force that it settles under. Returns what the contact did to the twist that the impact left.
ContactOnset lasting_contact_choose(ContactSolution *choice, BallState *ball, const Impact *impact,
                                    ContactSolver *solver);

// Tries the choice out, and amends it if need be. Leaves the prediction for the ball as it then is. False if
// there is none.
bool lasting_contact_confirm(ContactSolution *choice, BallState *ball, Scratch *scratch,
                             Prediction *prediction);

// True if Coulomb's law allows a ball with this twist no motion on the solver's manifold. In a wedge that
// would lock it at rest, it may still have one while it spins or slides along.
bool lasting_contact_is_jammed(ContactSolver *solver, Twist twist);

// The size of the sum of the normal forces on the model's ball, with its mass, if it were in this state.
real lasting_contact_force(const Model *model, Kinematics state, Vec3 acceleration, real time);

#endif
