// A driver owns the clock of a run: a plain loop for one ball, or a calendar for several. This is what the
// two have in common. A run can be paused on any interval in which no path changes, to no effect.
#ifndef RUN_DRIVER_H
#define RUN_DRIVER_H

#include "base/problem.h"
#include "observe/row.h"

typedef struct {
    const Geometry *geometry;
    const Shot *shot;
    const Sink *sink;
    // A perturbed run goes only as far as another run has, so it need not ask whether there is an end in
    // sight.
    bool is_perturbed;
    // The approximations are made otherwise, which shows what they do: a point is moved as a ball of twice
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

// One ball of a paused run.
typedef struct {
    Kinematics state; // in true coordinates
    real from, to;    // when its present path begins and ends
    bool has_left;    // the run, and stays where it did so
} BallView;

// What has put errors into a ball's state, up to the end of its present path.
typedef struct {
    uint64_t paths;
    real truncation; // the sum of truncation_error
    real neglected;  // see BallState
} ErrorTally;

typedef struct Driver Driver;

typedef struct {
    // NULL if it fails.
    Driver *(*open)(const DriverSetup *setup, Problem *problem);
    void (*close)(Driver *driver);

    // Until the pause, or until the run is over.
    bool (*run)(Driver *driver, Pause pause, Problem *problem);

    // At a time on the present interval, or near it.
    BallView (*view)(const Driver *driver, uint32_t ball, real time);

    // Of a perturbed run.
    ErrorTally (*tally)(const Driver *driver, uint32_t ball);

    // For a perturbed run: begins each ball's present path again, from its start plus the ball's offset.
    bool (*displace)(Driver *perturbed, const Kinematics *offsets, Problem *problem);

    // For a perturbed run: takes over another run of the shot at a time on that run's interval, plus the
    // offsets. This also revives a perturbed run that has failed, or is over.
    bool (*copy)(Driver *perturbed, const Driver *other, real time, const Kinematics *offsets,
                 Problem *problem);
} DriverKind;

// The first member of each kind's own state.
struct Driver {
    const DriverKind *kind;
    DriverSetup setup;
    uint64_t steps;       // so far: a measure of the work that is the same whichever rows are wanted
    real from, to;        // the interval: no path changes between these times
    const Effort *effort; // so far
    bool is_approximate;  // the interval is an island's step, or has slop: its error is far above rounding
    bool is_on_fast_path;
    bool is_over;
};

static inline bool driver_must_pause(const Driver *driver, const Pause *pause) {
    return driver->steps >= (driver->is_approximate ? pause->approximate_steps : pause->steps) ||
           (driver->to >= pause->time && isfinite(pause->time));
}

extern const DriverKind single_ball_driver; // the plain loop: single_ball.c
extern const DriverKind many_balls_driver;  // the calendar's loop: balls/many_balls.c

// --stepped, which cannot be paused: fixed_step.c.
bool fixed_step_run(const DriverSetup *setup, Problem *problem);

static inline void breakage_copy(const Breakage *to, const Breakage *from, size_t surface_count) {
    if (to->wear)
        memcpy(to->wear, from->wear, surface_count * sizeof *to->wear);
}

#endif
