// When a ball on an arc first runs into a feature.
//
// A touch is the start of a fall of the gap that goes on to sink the ball in by more than the slack. So
// a ball that rounding left a hair inside and that moves out has no event, and neither has a graze.
// Nothing is nudged, and there is no least time between events.
#ifndef COLLIDE_TIME_OF_IMPACT_H
#define COLLIDE_TIME_OF_IMPACT_H

#include "collide/feature.h"
#include "math/trajectory.h"

// The ball on its arc.
typedef struct {
    const Trajectory *trajectory;
    real radius, tolerance;
    real until;   // a later touch is of no interest
    real horizon; // how far to follow a fall; finite if the feature is round
    bool grazes;  // whether a graze counts too
} ImpactQuery;

typedef struct {
    real s;
    real side; // +1 in front of the feature or outside it, -1 behind or inside
    // The ball touched the feature all along, and s is where it has measurably sunk in. Reporting
    // the start instead would let the caller, who saw no reason to act then, loop for ever.
    bool penetrating;
} TimeOfImpact;

// False if there is none up to probe->until.
bool time_of_impact(const Feature *feature, const ImpactQuery *query, TimeOfImpact *touch);

// True if a ball of this radius has no room to move inside the feature.
static inline bool feature_is_filled(const Feature *feature, real radius, real tolerance) {
    return feature->shape != FEATURE_PLANE && feature->radius - radius < FILLED_TOLERANCES * tolerance;
}

#endif
