// The promise that no run hangs. A run that gets nowhere fails with a message, and so does one that moving or
// kicking surfaces drive at such a pace that it would take hours.
#ifndef RUN_WATCHDOG_H
#define RUN_WATCHDOG_H

#include "engine/predict.h"
#include "observe/row.h"

// The run since its last bounce. It starts zeroed.
typedef struct {
    uint64_t bounces; // until then
    uint64_t segments;
    real since;
} Watchdog;

// Before each segment, with the count of bounces so far.
static inline void watchdog_note(Watchdog *watchdog, uint64_t bounces, real clock) {
    if (bounces > watchdog->bounces)
        *watchdog = (Watchdog){bounces, 0, clock};
}

// Segments still to come, beyond which no end is in sight: hours of work.
#define SEGMENTS_AHEAD_MAX 1e9

// Counts one more segment. True if there have been more than `quiet`, and at their pace the time limit is
// more than SEGMENTS_AHEAD_MAX away.
static inline bool watchdog_sees_no_end(Watchdog *watchdog, uint64_t quiet, real clock, real time_limit) {
    return watchdog->segments++ > quiet &&
           (time_limit - clock) * (real)watchdog->segments > SEGMENTS_AHEAD_MAX * (clock - watchdog->since);
}

// Before each segment too. It fails a ball that would seem to escape from inside a curve or a box.
bool watchdog_check_endless(const Model *model, const Segment *segment, Problem *problem);

// After each segment.
bool watchdog_check(Watchdog *watchdog, const BallState *ball, real time_limit, Problem *problem);

// Fails a run with no time limit, in which nothing more will happen but that surfaces move.
bool watchdog_fail_idle(Problem *problem);

// The work of a whole run, which starts zeroed. It is counted in segments.
typedef struct {
    uint64_t work;
    const Surface *forcing; // the latest that moved near a ball, or kicked it
    bool has_hits;          // between balls, since it was last measured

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
