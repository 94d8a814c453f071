// Runs a shot with perturbed runs beside it, and puts the estimates `lyapunov` and `uncertainty` in its rows.
// They only look on, so the run is the same to the bit.
#ifndef RUN_PERTURBED_RUNS_H
#define RUN_PERTURBED_RUNS_H

#include "run/driver.h"

bool run_with_estimates(const DriverKind *kind, const DriverSetup *setup, Problem *problem);

#endif
