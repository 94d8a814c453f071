// Guards, as in a hybrid system: the conditions under which an active set holds the ball in the same way.
// Each function lowers path->end to where one trips.
#ifndef DYNAMICS_GUARD_H
#define DYNAMICS_GUARD_H

#include "dynamics/fit/collocation.h"

// A slip, a spin or a travel comes to a halt. The acceleration is constant.
void guard_parabola(Trajectory *path, const InitialState *initial, Regime regime, Twist acceleration);

// That, or a normal force falls to zero, or friction no longer keeps the ball rolling, or held, or its spin
// held.
void guard_fit(Trajectory *path, const InitialState *initial, Regime regime, const Collocation *nodes);

// The ball is measurably out of a Voronoi region, so that the feature is no longer among the contacts.
void guard_regions(Trajectory *path, const ActiveSet *active, const Collider *collider);

#endif
