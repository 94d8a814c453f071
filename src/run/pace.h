// The promise that no run hangs, where surfaces move or kick. These can make bounces, or segments, come
// faster without end. So the pace is measured now and then, and a run that would take hours fails.
#ifndef RUN_PACE_H
#define RUN_PACE_H

#include "base/problem.h"
#include "engine/predict.h"
#include "observe/row.h"

// It starts zeroed. Work is counted in segments.
typedef struct {
    uint64_t work;
    const Surface *driver; // the latest that moved near a ball, or kicked it
    bool has_hits;         // between balls, since it was last measured

    // When it was last measured.
    uint64_t work_before, bounces_before;
    real since;
    real span; // of time, up to then from the measurement before
} Pace;

static inline bool pace_matters(const Geometry *geometry) {
    return geometry->moves || geometry->has_kicks;
}

// For each segment.
void pace_note(Pace *pace, const Geometry *geometry, const Prediction *prediction);

bool pace_check(Pace *pace, const Schedule *schedule, real clock, uint64_t bounces, Problem *problem);

// After a rattle that would have taken hours has been ended. Tells the sink.
void pace_restart(Pace *pace, const Sink *sink, real clock);

#endif
