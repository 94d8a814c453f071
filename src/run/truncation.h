// The error of a segment that is not rounding: that of its fit, or the slop of friction on several surfaces.
#ifndef RUN_TRUNCATION_H
#define RUN_TRUNCATION_H

#include "engine/segment.h"
#include "engine/state.h"

// About how far it puts the velocity off. It is 0 for an exact parabola.
real truncation_error(const Model *model, const BallState *ball, const Segment *segment);

#endif
