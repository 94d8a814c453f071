// One number, as people write it.
#ifndef INPUT_TEXT_NUMBER_H
#define INPUT_TEXT_NUMBER_H

#include "base/problem.h"
#include "input/text/scan.h"
#include "math/real.h"

#define NUMBER_MAX 1e30

// The whole slice: 2, -.5, +1e-3, 1/60 or 0.2f.
bool number_parse(Slice text, real *value, Problem *problem);

// Refuses one past NUMBER_MAX, or that is not a number.
bool number_check_size(real value, Problem *problem);

#endif
