// What a run tells the outside: rows, and on request its path. A table, a picture and an aim are each a Sink.
#ifndef OBSERVE_ROW_H
#define OBSERVE_ROW_H

#include "engine/event.h"

// The pointers are NULL where they do not apply, and are valid only while the row is being written.
typedef struct {
    EventKind event;
    real time;
    Vec3 position, velocity, spin;
    real energy, distance;
    uint64_t bounces;
    const SurfaceSet *surfaces;
    const ContactPoint *contact;
    const Shot *shot;
    uint32_t ball; // its place among the shot's
    bool last;     // of its ball. The event alone does not tell: a surface may yet come to a ball at rest.
    real force, lyapunov, uncertainty; // if the sink asks for them
} Row;

typedef enum { ROWS_ALL, ROWS_EVENTS, ROWS_SAMPLES, ROWS_LAST } RowChoice;

// What is costly to find, and so is found only on request. The last two take further runs: see
// run/perturbed_runs.c.
typedef struct {
    bool force, lyapunov, uncertainty;
} Estimates;

typedef enum {
    HINT_SETTLE,       // the ball hops on and on without loss; the value is a --settle that would end that
    HINT_RATTLE_ENDED, // see crush_end_rattle; the value is the time
    HINT_NO_ROWS,      // a run is over before the sink's `from`, which is the value
    HINTS
} Hint;

typedef struct {
    RowChoice rows;
    bool apex;
    bool distance; // the path is measured only on request
    // Returns false to end the run.
    bool (*write)(void *context, const Row *row);
    void *context;
    // NULL, or takes the path of each segment before any row at its end. `time` is when it begins.
    // The last one of a ball that escapes may be endless. Returns false to end the run.
    bool (*trace)(void *context, uint32_t ball, const Trajectory *path, real time);
    Effort *effort;                      // NULL, or is set to that of the run so far, after each step
    void (*hint)(Hint hint, real value); // or NULL
    const struct Report **report; // NULL, or is pointed at the run's, so that `trace` can ask it for rows
    real from;                    // no row before this time is written
    Estimates estimates;          // in the rows that are written, and not in those that `trace` asks for
} Sink;

// A time that only rounding puts before --from, such as 3 * 0.7 before 2.1, is not before it.
static inline real first_time(real from) {
    return from * (1 - SAME_TIME);
}

// The `write` of a silent run.
static inline bool sink_ignore_row(void *context, const Row *row) {
    (void)context, (void)row;
    return true;
}

#endif
