// The error of a segment that is not rounding: that of its fit, or of friction that is held for a step.
#ifndef RUN_TRUNCATION_H
#define RUN_TRUNCATION_H

#include "engine/segment.h"

// About how far it puts the velocity off. It is 0 for an exact parabola.
real truncation_error(const Model *model, const Segment *segment);

#endif
