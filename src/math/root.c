#include "math/root.h"

// Enough to halve any interval down to nothing.
enum { STEPS_MAX = BY_WIDTH(2200, 33000) };

// A step of Newton's method must be no more than this share of the one before.
#define CONTRACTION_MAX 0.75

// Newton's method, which bisects whenever it would leave the bracket or stops gaining on it.
real root_find(ScalarFunction function, const void *context, real level, Interval interval) {
    real s = interval.begin, last_step = 2 * (interval.end - interval.begin);
    Evaluation at = function(context, s);
    const bool falling = at.value > level;
    for (int i = 0; i < STEPS_MAX; i++) {
        real miss = at.value - level;
        if ((miss > 0) == falling)
            interval.begin = s;
        else
            interval.end = s;
        real next = s - miss / at.slope;
        bool inside = next >= interval.begin && next <= interval.end;
        if (fabs(miss) <= at.noise)
            return inside ? next : s;
        if (!inside || fabs(next - s) > CONTRACTION_MAX * last_step)
            next = interval.begin + (interval.end - interval.begin) / 2;
        if (next == s)
            break;
        last_step = fabs(next - s);
        s = next;
        at = function(context, s);
    }
    return s;
}
