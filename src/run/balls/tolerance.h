// The rounding in what two balls do.
#ifndef RUN_BALLS_TOLERANCE_H
#define RUN_BALLS_TOLERANCE_H

#include "run/balls/system.h"

// A pair closes only if it does so faster than this, which is what rounding can leave of their speeds.
static inline real closing_tolerance(const System *system, Vec3 velocity, Vec3 other) {
    return ROUNDING * (vec3_largest(velocity) + vec3_largest(other)) + RESIDUE * system->top_speed;
}

// The rounding in the gap of two balls. A time is rounded too, and they move meanwhile.
static inline real gap_tolerance(const System *system, const Particle *a, const Particle *b,
                                 Vec3 relative_velocity) {
    return ROUNDING * (vec3_largest(a->position) + vec3_largest(b->position) + a->radius + b->radius) +
           (SAME_TIME * system->now) * (vec3_largest(relative_velocity) +
                                        RESIDUE * (vec3_largest(a->velocity) + vec3_largest(b->velocity)));
}

// A hit that closes so many times slower than another may still tie with it.
#define TIE_ROUNDINGS 1024

// Hits that are further apart than this are surely not at one instant.
static inline real tie_window(const System *system, const Particle *particle, real time, real closing) {
    return TIE_ROUNDINGS * ROUNDING *
           (system->now + time + (vec3_largest(particle->position) + particle->radius) / closing);
}

#endif
