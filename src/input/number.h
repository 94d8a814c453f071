// One number, as people write it.
#ifndef INPUT_NUMBER_H
#define INPUT_NUMBER_H

#include "base/problem.h"
#include "input/scan.h"

#define NUMBER_MAX 1e30

// The whole slice: 2, -.5, +1e-3, 1/60 or 0.2f.
bool number_parse(Slice text, double *value, Problem *problem);

// Refuses one past NUMBER_MAX, or that is not a number.
bool number_check_size(double value, Problem *problem);

#endif
