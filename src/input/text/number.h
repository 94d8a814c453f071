// One number, as people write it.
#ifndef INPUT_TEXT_NUMBER_H
#define INPUT_TEXT_NUMBER_H

#include "base/problem.h"
#include "input/text/scan.h"
#include "math/real.h"

#define NUMBER_MAX 1e30

#define NUMBER_ADVICE "write one like 2, -0.5, 1e-3 or 1/60, without a unit"

// Steps past a decimal numeral, such as -.5, 1e-3 or 0.2f, if there is one.
bool number_scan(Slice *text, real *value);

// The whole slice, for tables and meshes, which take no formulas: 2, -.5, +1e-3, 1/60 or 0.2f.
bool number_parse(Slice text, real *value, Problem *problem);

// Refuses one past NUMBER_MAX, or that is not a number.
bool number_check_size(real value, Problem *problem);

#endif
