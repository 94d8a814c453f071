// An arc that has no closed form, by Picard's iteration on Chebyshev nodes (Clenshaw and Norton 1963): guess
// the acceleration at the nodes, integrate it, find the forces there, and repeat until nothing changes.
#ifndef DYNAMICS_PICARD_H
#define DYNAMICS_PICARD_H

#include "dynamics/force.h"
#include "math/chebyshev.h"

// The start of any arc, a parabola too. The support is moved so that the ball is at the origin, where a tiny
// curve keeps its digits however far out it lies.
typedef struct {
    const Space *space;
    Support support;
    Twist twist;
    Forces forces;
} Outset;

typedef struct {
    Vec3 linear[FIT_NODES], angular[FIT_NODES]; // the acceleration
    Forces forces[FIT_NODES];                   // not set in flight
    real headroom;                              // the tolerance over the error
} Nodes;

// False if the held normals are not independent.
bool outset_open(Outset *outset, const Space *space, const Support *support, const Body *body);

// The one brake whose direction is followed exactly, or -1.
int outset_steered_brake(const Outset *outset);

// False if this much time is too long to be accurate.
bool picard_solve(Nodes *nodes, Outset *outset, real time);

#endif
