// The first solid surface that an arc runs into.
#ifndef COLLIDE_FIRST_HIT_H
#define COLLIDE_FIRST_HIT_H

#include "dynamics/active_set.h"
#include "math/trajectory.h"

typedef enum {
    HIT_NOTHING,
    HIT_SURFACE,
    HIT_PENETRATING, // a surface that was touched all along: see TimeOfImpact
    HIT_SOON,        // start a new arc here: for a rougher patch, or to aim from nearer with less rounding
} HitKind;

typedef struct {
    HitKind kind;
    real s;          // the arc's end if nothing is hit
    Contact contact; // only its piece, feature and side are set
} Hit;

// The held surfaces are passed over, since the arc follows them.
void search_first_hit(Hit *hit, const Space *space, const Support *support, const Trajectory *trajectory);

#endif
