// Compensated summation, for the clock and the length of the path.
#ifndef MATH_SUM_H
#define MATH_SUM_H

#include "math/real.h"

// It keeps what rounding drops, so that a million terms cost no digits.
typedef struct {
    real value, dropped;
} Sum;

// Knuth's two-sum.
static inline void sum_add(Sum *sum, real term) {
    term += sum->dropped;
    const real total = sum->value + term, part = total - sum->value;
    sum->dropped = (sum->value - (total - part)) + (term - part);
    sum->value = total;
}

static inline Sum sum_plus(Sum sum, real term) {
    sum_add(&sum, term);
    return sum;
}

#endif
