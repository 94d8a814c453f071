// --sweep and --vary: a grid of values, and random shots at each of its points.
#ifndef INPUT_SWEEP_H
#define INPUT_SWEEP_H

#include "base/random.h"
#include "input/setting.h"

typedef enum { SWEEP_GRID, SWEEP_UNIFORM, SWEEP_NORMAL } SweepKind;

// The values of one parameter.
typedef struct {
    Parameter parameter;
    SweepKind kind;
    real from, to;  // the range of the values, leaving out infinity and the tails of a normal distribution
    uint64_t count; // if they are random, at each point of the grid
    real *list;     // NULL for even steps
    real law[2];    // of a distribution: FROM and TO, or MEAN and SD
    Random random;  // from which each shot's draws are split
} Sweep;

typedef struct {
    int count;
    Sweep at[PARAMETERS];
    uint64_t points;         // in the grid
    real repeats, seed;      // --count and --seed
    unsigned varied, random; // a bit for each Parameter that is swept or drawn, and for each that is drawn
    bool draws_place;        // one of those is the ball's position or radius
} Sweeps;

// The value of --sweep, or of --vary if it is `random`.
bool sweeps_add(Sweeps *sweeps, Slice text, bool random, Problem *problem);

// Once all options are read, and before any call below.
bool sweeps_finish(Sweeps *sweeps, Problem *problem);

void sweeps_free(Sweeps *sweeps);

// How many shots they make of one: 1 without any sweep.
static inline uint64_t sweeps_size(const Sweeps *sweeps) {
    return sweeps->points * (uint64_t)sweeps->repeats;
}

// The values of a shot, which is numbered from 1. The repeats vary fastest, then the last sweep, and after
// sweeps_size shots the grid begins again. A random value depends only on the seed, its name, the shot and
// the attempt. False if one is out of range, though all are set.
bool sweeps_values(const Sweeps *sweeps, uint64_t shot, unsigned attempt, Variation *values,
                   Problem *problem);

#endif
