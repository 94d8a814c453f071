// How far a row's position may be from that of exact arithmetic. Twins are given noise of the size of
// rounding all along their way, and their distance from the row, with a margin, is the estimate. It is the
// idea of stochastic arithmetic (Vignes's CESTAC), for whole segments in place of single operations.
#ifndef RUN_TWINS_UNCERTAINTY_H
#define RUN_TWINS_UNCERTAINTY_H

#include "run/twins/twin.h"

// One twin alone lies close to the run by chance too often.
enum { NOISY_TWINS = 2 };

// A ball when it was last given noise.
typedef struct {
    real time;
    Kinematics state;
    ErrorTally tally;
} NoiseMark;

typedef struct {
    Twin twin;
    NoiseMark *marks; // one for each ball
    Random bias;      // for the noise of truncation
    Pause due;        // for more noise
} NoisyTwin;

typedef struct {
    uint64_t steps, friction_iterations;
} TwinBudget;

// It starts zeroed, and must stay where it is.
typedef struct {
    NoisyTwin twins[NOISY_TWINS];
    const Geometry *geometry;
    real size;         // of the scene
    real *lost_at;     // for each ball, the time from which its path is lost; infinite until then
    TwinBudget budget; // for each twin, by the work of the run so far
    bool is_done;      // the twins have nothing more to tell, and have stopped
} Uncertainty;

// Close it whether or not this succeeds.
bool uncertainty_open(Uncertainty *uncertainty, const DriverKind *kind, const DriverSetup *setup,
                      Problem *problem);
void uncertainty_close(Uncertainty *uncertainty);

// The run is NULL before its first step and after its last. Rows come in the order of time, but for those of
// balls that move no more.
real uncertainty_of(Uncertainty *uncertainty, const Row *row, const Driver *run);

#endif
