// The promise that no run hangs: a run that gets nowhere fails with a message.
#ifndef RUN_WATCHDOG_H
#define RUN_WATCHDOG_H

#include "base/problem.h"
#include "engine/segment.h"
#include "engine/state.h"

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

// Counts one more segment. It judges only once there have been so many `quiet` ones.
static inline bool watchdog_sees_no_end(Watchdog *watchdog, uint64_t quiet, real clock, real time_limit) {
    return watchdog->segments++ > quiet &&
           (time_limit - clock) * (real)watchdog->segments > SEGMENTS_AHEAD_MAX * (clock - watchdog->since);
}

// Before each segment too. It fails a ball that would seem to escape from inside a curve or a box.
bool watchdog_check_endless(const Model *model, const Segment *segment, Problem *problem);

// After each segment.
bool watchdog_check(Watchdog *watchdog, const BallState *ball, real clock, real time_limit, Problem *problem);

// For a run with no time limit, in which nothing more will happen but that surfaces move. It is always false.
bool watchdog_fail_idle(Problem *problem);

#endif
