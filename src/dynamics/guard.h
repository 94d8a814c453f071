// Where an arc must end because its support no longer holds the ball in the same way.
// Each function lowers arc->end.
#ifndef DYNAMICS_GUARD_H
#define DYNAMICS_GUARD_H

#include "dynamics/picard.h"

// A slip or a travel comes to a halt. The acceleration is constant.
void expire_parabola(Trajectory *trajectory, const Outset *outset, Twist acceleration);

// That, or a normal force gives out, or friction no longer keeps the ball rolling.
void expire_fitted(Trajectory *trajectory, const Outset *outset, const Nodes *nodes);

// The ball is measurably past a fence, so that the feature is no longer among the contacts there.
void expire_at_fences(Trajectory *trajectory, const Support *support);

#endif
