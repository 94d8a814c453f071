// The time of impact (TOI) of a ball on a trajectory with one feature.
//
// An impact is the start of an approach that goes on to penetrate by more than the length tolerance. So a
// ball that rounding left just inside and that moves out has no event, and neither has a graze. Nothing is
// nudged, and there is no least time between events.
#ifndef COLLIDE_TIME_OF_IMPACT_H
#define COLLIDE_TIME_OF_IMPACT_H

#include "collide/feature.h"
#include "math/trajectory.h"

typedef struct {
    const Trajectory *path;
    real radius, tolerance;
    real until;   // a later impact is of no interest
    real horizon; // how far to follow an approach; finite if the feature is round
    bool grazes;  // whether a graze counts too
    real from;    // 0; or for a profile, an s up to which it is out of reach
} ToiQuery;

typedef struct {
    real s;
    real side; // +1 in front of the feature or outside it, -1 behind or inside
    // The ball touched the feature all along, and s is where it has measurably penetrated. Reporting the
    // start instead would let the caller, who saw no reason to act then, loop for ever.
    bool penetrating;
} TimeOfImpact;

// False if there is none up to query->until.
bool time_of_impact(const Feature *feature, const ToiQuery *query, TimeOfImpact *impact);

#endif
