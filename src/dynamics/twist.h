// A velocity with its spin, or an acceleration with that of the spin, and how a surface acts on them.
#ifndef DYNAMICS_TWIST_H
#define DYNAMICS_TWIST_H

#include "math/vec3.h"

typedef struct {
    Vec3 linear, angular;
} Twist;

// Both are 0 for a ball that friction does not turn.
typedef struct {
    real lever;   // the radius
    real turning; // the mass over the moment of inertia
} Rotor;

// from + k direction
static inline Twist twist_step(Twist from, Twist direction, real k) {
    return (Twist){vec3_step(from.linear, direction.linear, k),
                   vec3_step(from.angular, direction.angular, k)};
}

// No point of the ball is faster than this.
static inline real twist_size(Twist twist, Rotor rotor) {
    return vec3_length(twist.linear) + rotor.lever * vec3_length(twist.angular);
}

// The *slip*: the velocity, along a surface with this normal, of the point of the ball that touches it.
static inline Vec3 twist_slip(Twist twist, Vec3 normal, Rotor rotor) {
    return vec3_step(vec3_across(twist.linear, normal), vec3_cross(normal, twist.angular), rotor.lever);
}

// What a force or an impulse on that point does, per unit mass.
static inline Twist twist_of_push(Vec3 push, Vec3 normal, Rotor rotor) {
    return (Twist){push, vec3_scale(vec3_cross(push, normal), rotor.lever * rotor.turning)};
}

// The slip that a unit of such an impulse along the surface makes: 1 + 1 / K.
static inline real rotor_give(Rotor rotor) {
    return 1 + rotor.lever * rotor.lever * rotor.turning;
}

#endif
