// A driver owns the clock of a run: a plain loop for one ball, or a calendar for several. This is what the
// two have in common. A run can be paused on any interval in which no path changes, to no effect.
#ifndef RUN_DRIVER_H
#define RUN_DRIVER_H

#include "base/problem.h"
#include "engine/predict.h"
#include "observe/row.h"

typedef struct {
    const Geometry *geometry;
    const Shot *shot;
    const Sink *sink;
    // A perturbed run goes only as far as another run has, so it need not ask whether there is an end in
    // sight.
    bool is_perturbed;
    // The run uses other approximations, so that their error shows: a point is moved as a ball of twice
    // the usual size, the last bounces and turns go further, and an island takes other steps.
    bool varies_approximations;
} DriverSetup;

// The run pauses on the first interval that meets any of these.
typedef struct {
    real time;                  // the interval reaches this time
    uint64_t steps;             // so many steps came before it
    uint64_t approximate_steps; // in place of `steps`, if the interval is approximate
} Pause;

#define PAUSE_NEVER ((Pause){INFINITY, UINT64_MAX, UINT64_MAX})

// What has put errors into a ball's state, up to the end of its present path.
typedef struct {
    uint64_t paths;
    real truncation; // the sum of truncation_error
    real neglected;  // see BallState
} ErrorTally;

// One ball of a paused run.
typedef struct {
    Kinematics state; // in true coordinates
    real from, to;    // when its present path begins and ends
    bool has_left;    // the run, and stays where it did so
    ErrorTally tally; // of a perturbed run
} BallView;

// The work of a whole run, in segments: see pace_check.
typedef struct {
    uint64_t work;
    const Surface *forcing; // the latest that moved near a ball, or kicked it
    bool has_hits;          // between balls, since it was last measured

    // When it was last measured.
    uint64_t work_before, bounces_before;
    real since;
    real span; // of time, up to then from the measurement before
} Pace;

typedef struct Driver Driver;

typedef struct {
    size_t size; // of its own state

    // For driver_open and driver_close. It is closed whether or not it has opened.
    bool (*open)(Driver *driver, Problem *problem);
    void (*close)(Driver *driver);

    // Until the pause, or until the run is over.
    bool (*run)(Driver *driver, Pause pause, Problem *problem);

    // At a time on the present interval, or near it.
    BallView (*view)(const Driver *driver, uint32_t ball, real time);

    // See crush_end_rattle. False if no ball rattles.
    bool (*end_rattles)(Driver *driver);

    // For a perturbed run: begins each ball's present path again, from its start plus the ball's offset.
    bool (*displace)(Driver *perturbed, const Kinematics *offsets, Problem *problem);

    // For a perturbed run: takes over another run of the shot at a time on that run's interval, plus the
    // offsets. This also revives a perturbed run that has failed, or is over.
    bool (*copy)(Driver *perturbed, const Driver *other, real time, const Kinematics *offsets,
                 Problem *problem);
} DriverKind;

// The first member of each kind's own state, with all that the balls of a run share.
struct Driver {
    const DriverKind *kind;
    DriverSetup setup;
    uint64_t steps;      // so far: a measure of the work that is the same whichever rows are wanted
    real from, to;       // the interval: no path changes between these times
    bool is_approximate; // the interval is an island's step, or has slop: its error is far above rounding
    bool is_on_fast_path;
    bool is_over;
    Pace pace;
    Breakage breakage;
    Scratch scratch;
};

// Of the kind that suits the shot. NULL if it fails.
Driver *driver_open(const DriverSetup *setup, Problem *problem);
void driver_close(Driver *driver); // or NULL

static inline void driver_tell_effort(const Driver *driver) {
    if (driver->setup.sink->effort)
        *driver->setup.sink->effort = driver->scratch.effort;
}

static inline bool driver_must_pause(const Driver *driver, const Pause *pause) {
    return driver->steps >= (driver->is_approximate ? pause->approximate_steps : pause->steps) ||
           (driver->to >= pause->time && isfinite(pause->time));
}

extern const DriverKind single_ball_driver; // the plain loop: single_ball.c
extern const DriverKind many_balls_driver;  // the calendar's loop: balls/many_balls.c

// --stepped, which cannot be paused: fixed_step.c.
bool fixed_step_run(const DriverSetup *setup, Problem *problem);

// With the estimates `lyapunov` and `uncertainty` in its rows: perturbed_runs.c.
bool run_with_estimates(const DriverSetup *setup, Problem *problem);

// The promise that no run hangs: watchdog.c.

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

// Counts the work of a segment. Only a scene whose surfaces move or kick needs that.
void pace_note(Pace *pace, const Geometry *geometry, const Prediction *prediction);

// Fails a run that would take hours, unless that is for a rattle that can be ended.
bool pace_check(Driver *driver, real clock, uint64_t bounces, Problem *problem);

#endif
