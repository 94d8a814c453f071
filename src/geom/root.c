#include "geom/root.h"

#include <math.h>
#include <stdbool.h>

// Enough to halve any span of doubles down to nothing.
enum { STEPS_MAX = 2200 };

// Newton's method, which bisects whenever it would leave the bracket or stops gaining on it.
double root_find(Function function, const void *context, double level, Span span) {
    double s = span.begin, last_step = 2 * (span.end - span.begin);
    Reading at = function(context, s);
    const bool falling = at.value > level;
    for (int i = 0; i < STEPS_MAX; i++) {
        double miss = at.value - level;
        if ((miss > 0) == falling)
            span.begin = s;
        else
            span.end = s;
        double next = s - miss / at.slope;
        bool inside = next >= span.begin && next <= span.end;
        if (fabs(miss) <= at.noise)
            return inside ? next : s;
        if (!inside || fabs(next - s) > 0.75 * last_step)
            next = span.begin + (span.end - span.begin) / 2;
        if (next == s)
            break;
        last_step = fabs(next - s);
        s = next;
        at = function(context, s);
    }
    return s;
}
