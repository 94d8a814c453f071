// A twin: a silent second run of a shot, a little way off the first. Whatever befalls it, the run goes on.
#ifndef RUN_TWINS_TWIN_H
#define RUN_TWINS_TWIN_H

#include "base/random.h"
#include "run/driver.h"

// It points into itself, and so must stay where it is. It starts zeroed.
typedef struct {
    Shot shot;
    Driver *driver;
    Kinematics *offsets; // one for each ball, for its user to fill in
    Random random;
} Twin;

// It fails only if the run itself could not start. Close it whether or not this succeeds.
bool twin_open(Twin *twin, const DriverKind *kind, const DriverSetup *setup, uint64_t seed, Problem *problem);
void twin_close(Twin *twin);

// The most steps that a twin may take over a part of the run that takes so many. One that needs more has gone
// another way.
uint64_t twin_allowance(const Twin *twin, uint64_t steps);

// These are false if the solver cannot go on with the twin.
bool twin_run(Twin *twin, Pause pause);
bool twin_displace(Twin *twin);
bool twin_copy(Twin *twin, const Driver *run, real time);

// True if its state at this time is known.
static inline bool twin_has_reached(const Twin *twin, real time) {
    return twin->driver->is_over || twin->driver->to >= time;
}

static inline BallView twin_view(const Twin *twin, uint32_t ball, real time) {
    return twin->driver->kind->view(twin->driver, ball, time);
}

// The largest coordinate of its surfaces, of its period, and of a ball about its own centre.
real twin_scene_size(const DriverSetup *setup);

#endif
