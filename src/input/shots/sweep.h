// --sweep: a grid of even steps.
#ifndef INPUT_SHOTS_SWEEP_H
#define INPUT_SHOTS_SWEEP_H

#include "input/shots/launch.h"

typedef struct {
    Parameter parameter;
    real from, to;
    uint64_t count;
} Sweep;

typedef struct {
    int count;
    Sweep at[PARAMETERS];
    real repeats, seed; // --count and --seed; NAN if not given
} Sweeps;

// The value of --sweep, or of --vary if it is `random`.
bool sweeps_add(Sweeps *sweeps, Slice text, bool random, Problem *problem);

// Once all options are read.
bool sweeps_finish(Sweeps *sweeps, Problem *problem);

// A bit for each Parameter that is swept.
unsigned sweeps_parameters(const Sweeps *sweeps);

// How many points the grid has: 1 without any sweep.
uint64_t sweeps_size(const Sweeps *sweeps);

// The last sweep varies fastest.
void sweeps_point(const Sweeps *sweeps, uint64_t index, Variation *point);

#endif
