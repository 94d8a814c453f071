// A ball on a line or a parabola, as it passes a point or a line: when does it come to a given distance?
//
// The square of the distance is a quartic in time. Each step goes to the root of a quadratic that bounds it,
// so none oversteps (conservative advancement), and near a root each triples the digits. On a line the
// quadratic is exact.
#ifndef COLLIDE_PASSAGE_H
#define COLLIDE_PASSAGE_H

#include "base/cpu.h"
#include "math/parabola.h"

// Three are usual. Only a path that skims the distance takes many.
enum { PASSAGE_STEPS_MAX = 24 };

typedef struct {
    Vec3 offset, velocity, acceleration; // from the point, or at right angles to the line
    real time;
    int steps;
} Passage;

// side x (offset^2 - distance^2) / 2, and its first two derivatives: positive until the ball gets there.
typedef struct {
    real gap, speed, acceleration;
} Clearance;

typedef enum { PASSAGE_REACHES, PASSAGE_MISSES, PASSAGE_UNSURE } PassageResult;

// `side` is +1 for a ball that comes from outside, and -1 from inside.
IN_LINE static inline Clearance passage_clearance(const Passage *passage, real side, real distance,
                                                  bool curved) {
    const Vec3 offset = passage->offset, velocity = passage->velocity;
    const real bend = vec3_dot(velocity, velocity);
    return (Clearance){side * (vec3_dot(offset, offset) - distance * distance) / 2,
                       side * vec3_dot(offset, velocity),
                       side * (curved ? bend + vec3_dot(offset, passage->acceleration) : bend)};
}

// Infinite if it never falls to zero, and NAN if it never rises to it.
static inline real clearance_fall_time(Clearance at) {
    const real square = parabola_impact_squared(at.gap, at.speed, at.acceleration);
    if (square < 0)
        return at.acceleration > 0 ? INFINITY : NAN;
    return parabola_fall_time(at.gap, at.speed, at.acceleration, sqrt(square));
}

// A step of up to `step` in which the terms of degree 3 and 4 cannot close the gap either.
static inline real passage_safe_step(const Passage *passage, Clearance at, real side, real step) {
    const real cubic = vec3_dot(passage->velocity, passage->acceleration),
               quartic = vec3_dot(passage->acceleration, passage->acceleration) / 4;
    const real worst = side > 0 ? (cubic >= 0                    ? 0
                                   : -cubic < 2 * quartic * step ? -cubic / (2 * quartic)
                                                                 : step)
                                : step;
    const real least = side * worst * (cubic + quartic * worst);
    if (!(least < 0))
        return step;
    at.acceleration += least;
    return smaller(step, clearance_fall_time(at));
}

// Moves the ball on until it comes within `accuracy` of the distance, if that is before the horizon.
IN_LINE static inline PassageResult passage_advance(Passage *passage, real side, real distance, real accuracy,
                                                    real horizon, bool curved) {
    // No flight inside a sphere is longer than a throw to its top and back.
    const real longest =
        curved && side < 0 ? 4 * sqrt(distance / vec3_largest(passage->acceleration)) : INFINITY;
    for (; passage->steps < PASSAGE_STEPS_MAX; passage->steps++) {
        Clearance at = passage_clearance(passage, side, distance, curved);
        if (at.gap <= accuracy * distance && at.speed < 0)
            return PASSAGE_REACHES;
        at.gap -= ROUNDING * fabs(at.gap); // from far away, rounding could hide a small target
        const real left = horizon - passage->time;
        real step = clearance_fall_time(at);
        if (curved && !isnan(step))
            step = passage_safe_step(passage, at, side, smaller(smaller(step, longest), left));
        if (isnan(step))
            break;
        if (step >= left)
            return PASSAGE_MISSES;
        passage->time += step;
        passage->offset =
            curved ? parabola_position(passage->offset, passage->velocity, passage->acceleration, step)
                   : vec3_madd(passage->offset, passage->velocity, step);
        if (curved)
            passage->velocity = vec3_madd(passage->velocity, passage->acceleration, step);
    }
    return PASSAGE_UNSURE;
}

#endif
