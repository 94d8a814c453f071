// A ball on a line or a parabola, as it passes a point or a line: when does it come to a given distance?
#ifndef COLLIDE_CAST_PASSAGE_H
#define COLLIDE_CAST_PASSAGE_H

#include "math/parabola.h"

typedef struct {
    Vec3 offset, velocity, acceleration; // from the point, or at right angles to the line
    real time;
    int steps;
} Passage;

// On a line, that is half a chord before or after the closest approach. Without a speed, none is within any
// distance.
typedef struct {
    real inverse_speed_squared;
    real time;
    real miss; // the square of the distance then
} ClosestApproach;

static inline ClosestApproach closest_approach(const Passage *passage) {
    const real inverse = 1 / vec3_dot(passage->velocity, passage->velocity),
               time = -vec3_dot(passage->offset, passage->velocity) * inverse;
    const Vec3 nearest = vec3_madd(passage->offset, passage->velocity, time);
    return (ClosestApproach){inverse, time, vec3_dot(nearest, nearest)};
}

static inline bool comes_within(const ClosestApproach *closest, real distance) {
    return distance > 0 && closest->miss < distance * distance;
}

// The time from this distance to the closest.
static inline real half_chord(const ClosestApproach *closest, real distance) {
    return sqrt(larger(distance * distance - closest->miss, 0) * closest->inverse_speed_squared);
}

// On a parabola the square of the distance is a quartic in time. This is side x (offset^2 - distance^2) / 2,
// which is positive until the ball gets there, and its first two derivatives.
typedef struct {
    real gap, speed, acceleration;
} Clearance;

// `side` is +1 for a ball that comes from outside, and -1 from inside.
static inline Clearance passage_clearance(const Passage *passage, real side, real distance) {
    const Vec3 offset = passage->offset, velocity = passage->velocity;
    return (Clearance){side * (vec3_dot(offset, offset) - distance * distance) / 2,
                       side * vec3_dot(offset, velocity),
                       side * (vec3_dot(velocity, velocity) + vec3_dot(offset, passage->acceleration))};
}

// By those three terms. Infinite if it never falls to zero, and NAN if it never rises to it.
static inline real clearance_fall_time(Clearance at) {
    const real square = parabola_impact_squared(at.gap, at.speed, at.acceleration);
    if (square < 0)
        return at.acceleration > 0 ? INFINITY : NAN;
    return parabola_fall_time(at.gap, at.speed, at.acceleration, sqrt(square));
}

typedef enum { PASSAGE_REACHES, PASSAGE_MISSES, PASSAGE_UNSURE } PassageResult;

// Moves the ball on until it comes within `accuracy` of the distance, if that is before the horizon.
PassageResult passage_advance(Passage *passage, real side, real distance, real accuracy, real horizon);

#endif
