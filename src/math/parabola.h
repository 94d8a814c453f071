// Motion under a constant acceleration, which may be zero, in a few formulas.
#ifndef MATH_PARABOLA_H
#define MATH_PARABOLA_H

#include "math/aabb.h"

static inline Vec3 parabola_position(Vec3 start, Vec3 velocity, Vec3 acceleration, real time) {
    return vec3_madd(start, vec3_madd(velocity, acceleration, time / 2), time);
}

// When gap + speed t + acceleration t^2 / 2 falls to zero, given `impact`, the speed at which it then does.
// Infinite if it only grows. Neither formula cancels.
static inline real parabola_fall_time(real gap, real speed, real acceleration, real impact) {
    return speed < 0          ? 2 * gap / (impact - speed)
           : acceleration < 0 ? (speed + impact) / -acceleration
                              : INFINITY;
}

// The square of that impact speed. It is negative if the gap is never zero.
static inline real parabola_impact_squared(real gap, real speed, real acceleration) {
    return speed * speed - 2 * acceleration * gap;
}

// True if the box holds each point, up to this time, at which the parabola turns back along an axis.
static inline bool parabola_turns_within(Aabb box, Vec3 start, Vec3 velocity, Vec3 acceleration, real time) {
    for (int axis = 0; axis < 3; axis++) {
        const real pull = vec3_get(acceleration, axis),
                   turn = pull != 0 ? -vec3_get(velocity, axis) / pull : 0;
        if (turn > 0 && turn < time &&
            !aabb_contains(box, parabola_position(start, velocity, acceleration, turn)))
            return false;
    }
    return true;
}

#endif
