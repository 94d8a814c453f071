// The largest Lyapunov exponent, by the method of Benettin, Galgani and Strelcyn (1976). A twin runs a tiny
// way off the run. Before their separation outgrows the linear range it is scaled back, in the direction that
// it has taken, and the logarithms of its growth are summed.
#ifndef RUN_TWINS_LYAPUNOV_H
#define RUN_TWINS_LYAPUNOV_H

#include "run/twins/twin.h"

// What a separation in phase space is relative to.
typedef struct {
    real length, speed;
} PhaseScale;

typedef struct {
    real time;
    uint64_t steps; // of the run, by then
    real separation;
    real length; // of the scale
} Measurement;

// It starts zeroed, and must stay where it is.
typedef struct {
    Twin twin;
    bool is_beside; // the twin has been set beside the run, and has not failed since
    PhaseScale scale;
    Measurement latest;
    real first_separation; // when it was last scaled back
    uint64_t interval;     // between measurements, in steps
    Pause due;             // of the run, for the next
    int misses;            // measurements in a row that found the twin far off
    real growth, duration; // the sums so far
} Lyapunov;

// Close it whether or not this succeeds.
bool lyapunov_open(Lyapunov *lyapunov, const DriverKind *kind, const DriverSetup *setup, Problem *problem);
void lyapunov_close(Lyapunov *lyapunov);

// For a run that has paused as was due.
void lyapunov_measure(Lyapunov *lyapunov, const Driver *run);

// Up to the latest measurement; 0 before the first.
static inline real lyapunov_exponent(const Lyapunov *lyapunov) {
    return lyapunov->duration > 0 ? lyapunov->growth / lyapunov->duration : 0;
}

#endif
