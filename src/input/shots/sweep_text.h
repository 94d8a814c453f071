// One --sweep or --vary, from its text.
#ifndef INPUT_SHOTS_SWEEP_TEXT_H
#define INPUT_SHOTS_SWEEP_TEXT_H

#include "base/random.h"
#include "input/shots/launch.h"

typedef enum { SWEEP_STEPS, SWEEP_LIST, SWEEP_UNIFORM, SWEEP_NORMAL } SweepKind;

// The values of one parameter.
typedef struct {
    Parameter parameter;
    SweepKind kind;
    real from, to;        // their range: of a list, the finite ones'; of a normal distribution, nearly all
    uint64_t count;       // if they are random, at each point of the grid
    real *list;           // NULL unless it is one
    real mean, deviation; // of a normal distribution
    Random random;        // from which each shot's draws are split
} Sweep;

// Of --vary if it is `random`. Free its list whether or not this succeeds.
bool sweep_read(Slice text, bool random, Sweep *sweep, Problem *problem);

#endif
