// When a ball on an arc first runs into a feature.
//
// A touch is the start of a fall of the gap that goes on to sink the ball in by more than the slack. So
// a ball that rounding left a hair inside and that moves out has no event, and neither has a graze.
// Nothing is nudged, and there is no least time between events.
#ifndef GEOM_TOUCH_H
#define GEOM_TOUCH_H

#include "geom/arc.h"
#include "geom/feature.h"

// The ball on its arc.
typedef struct {
    const Arc *arc;
    double radius, slack;
    double until;   // a later touch is of no interest
    double horizon; // how far to follow a fall; finite if the feature is round
    bool grazes;    // whether a graze counts too
} Probe;

typedef struct {
    double s;
    double side; // +1 in front of the feature or outside it, -1 behind or inside
    // The ball touched the feature all along, and s is where it has measurably sunk in. Reporting
    // the start instead would let the caller, who saw no reason to act then, loop for ever.
    bool sinking;
} Touch;

// False if there is none up to probe->until.
bool touch_first(const Feature *feature, const Probe *probe, Touch *touch);

// True if a ball of this radius has no room to move inside the feature.
static inline bool touch_is_snug(const Feature *feature, double radius, double slack) {
    return feature->shape != FEATURE_FLAT && feature->radius - radius < SNUG_SLACKS * slack;
}

#endif
