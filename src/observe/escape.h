// Under the Magnus force without drag or damping, a ball circles for ever, and no segment is endless. But its
// helix keeps a constant distance from a parabola, the guiding centre, which can show that it has escaped.
#ifndef OBSERVE_ESCAPE_H
#define OBSERVE_ESCAPE_H

#include "engine/segment.h"

// True if a segment in flight is on such a helix, which will reach no surface, sensor or bound.
bool escapes_on_a_helix(const Model *model, const Segment *segment);

#endif
