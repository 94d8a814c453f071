// Conservative advancement: each step goes to the root of a quadratic that bounds the clearance from below,
// so none oversteps. Near a root, each triples the digits.
#include "collide/cast/passage.h"

// Three are usual. Only a path that skims the distance takes many.
enum { STEPS_MAX = 24 };

// The terms of degree 3 and 4 add t^2 / 2 x side x (cubic t + quartic t^2). This is the least of that factor
// within the step.
static inline real least_higher_terms(const Passage *passage, real side, real step) {
    const real cubic = vec3_dot(passage->velocity, passage->acceleration),
               quartic = vec3_dot(passage->acceleration, passage->acceleration) / 4;
    if (side > 0 && cubic >= 0)
        return 0;
    const real worst = side > 0 && -cubic < 2 * quartic * step ? -cubic / (2 * quartic) : step;
    return side * worst * (cubic + quartic * worst);
}

// No more than `longest`. NAN, which `smaller` passes on from its second argument, if the ball may not get
// clear of the distance that it begins at.
static inline real safe_step(const Passage *passage, Clearance at, real side, real longest) {
    at.gap -= ROUNDING * fabs(at.gap); // from far away, rounding could hide a small target
    const real step = smaller(longest, clearance_fall_time(at)),
               least = least_higher_terms(passage, side, step);
    if (!(least < 0))
        return step;
    at.acceleration += least;
    return smaller(step, clearance_fall_time(at));
}

PassageResult passage_advance(Passage *passage, real side, real distance, real accuracy, real horizon) {
    // No flight inside a sphere is longer than a throw to its top and back.
    const real longest = side < 0 ? 4 * sqrt(distance / vec3_largest(passage->acceleration)) : INFINITY;
    for (; passage->steps < STEPS_MAX; passage->steps++) {
        const Clearance at = passage_clearance(passage, side, distance);
        if (at.gap <= accuracy * distance && at.speed < 0)
            return PASSAGE_REACHES;
        const real left = horizon - passage->time,
                   step = safe_step(passage, at, side, smaller(longest, left));
        if (isnan(step))
            break;
        if (step >= left)
            return PASSAGE_MISSES;
        passage->time += step;
        passage->offset = parabola_position(passage->offset, passage->velocity, passage->acceleration, step);
        passage->velocity = vec3_madd(passage->velocity, passage->acceleration, step);
    }
    return PASSAGE_UNSURE;
}
