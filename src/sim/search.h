// The first solid surface that an arc runs into.
#ifndef SIM_SEARCH_H
#define SIM_SEARCH_H

#include "geom/arc.h"
#include "sim/hold.h"

typedef enum {
    HIT_NOTHING,
    HIT_SURFACE,
    HIT_SINKING, // a surface that was touched all along: see Touch
    HIT_SOON,    // start a new arc here: for a rougher patch, or to aim from nearer with less rounding
} HitKind;

typedef struct {
    HitKind kind;
    double s;        // the arc's end if nothing is hit
    Contact contact; // only its piece, feature and side are set
} Hit;

// The held surfaces are passed over, since the arc follows them.
void search_first_hit(Hit *hit, const Space *space, const Support *support, const Arc *arc);

#endif
