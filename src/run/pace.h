// The promise that no run hangs, where surfaces move or kick. These can make bounces, or segments, come
// faster without end. So the pace is measured now and then, and a run that would take hours fails.
#ifndef RUN_PACE_H
#define RUN_PACE_H

#include "engine/segment.h"
#include "engine/state.h"

// It starts zeroed.
typedef struct {
    uint64_t segments;
    const Surface *driver; // the latest that moved near a ball, or kicked it
    // When it was last measured.
    uint64_t segments_before, bounces_before;
    real since;
} Pace;

// After each segment, with the ball at its end.
void pace_note(Pace *pace, const Geometry *geometry, const Segment *segment, const BallState *ball);

bool pace_check(Pace *pace, const Schedule *schedule, real clock, uint64_t bounces, Problem *problem);

#endif
