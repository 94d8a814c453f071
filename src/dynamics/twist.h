// A velocity with its spin, or an acceleration with that of the spin, and how a surface acts on them.
#ifndef DYNAMICS_TWIST_H
#define DYNAMICS_TWIST_H

#include "math/vec3.h"

typedef struct {
    Vec3 linear, angular;
} Twist;

// Where a ball is and how it moves.
typedef struct {
    Vec3 position;
    Twist twist;
} Kinematics;

// For a moment of inertia K m R^2. Both are 0 for a ball that friction does not turn.
typedef struct {
    real arm;            // R, the moment arm of a force on the ball's surface
    real inverse_moment; // 1 / (K R^2)
} Inertia;

// from + k direction
static inline Twist twist_madd(Twist from, Twist direction, real k) {
    return (Twist){vec3_madd(from.linear, direction.linear, k),
                   vec3_madd(from.angular, direction.angular, k)};
}

// The same, but a component that cancels to rounding is made zero.
static inline Twist twist_madd_or_zero(Twist from, Twist direction, real k) {
    return (Twist){vec3_madd_or_zero(from.linear, direction.linear, k),
                   vec3_madd_or_zero(from.angular, direction.angular, k)};
}

static inline Twist twist_scale(Twist twist, real k) {
    return (Twist){vec3_scale(twist.linear, k), vec3_scale(twist.angular, k)};
}

static inline real twist_dot(Twist a, Twist b) {
    return vec3_dot(a.linear, b.linear) + vec3_dot(a.angular, b.angular);
}

// As seen from a frame that has this linear velocity or acceleration.
static inline Twist twist_relative(Twist twist, Vec3 frame) {
    return (Twist){vec3_sub(twist.linear, frame), twist.angular};
}

// No point of the ball is faster than this.
static inline real twist_size(Twist twist, Inertia inertia) {
    return vec3_length(twist.linear) + inertia.arm * vec3_length(twist.angular);
}

// The kinetic energy per unit mass, (v^2 + K R^2 w^2) / 2. A spin that friction cannot change is left out.
static inline real twist_energy(Twist twist, Inertia inertia) {
    const real turning =
        inertia.arm > 0 ? vec3_dot(twist.angular, twist.angular) / inertia.inverse_moment : 0;
    return (vec3_dot(twist.linear, twist.linear) + turning) / 2;
}

// The velocity of the ball's point of contact along the surface: v - (v.n) n + R n x w.
static inline Vec3 twist_tangential(Twist twist, Vec3 normal, Inertia inertia) {
    return vec3_madd(vec3_across(twist.linear, normal), vec3_cross(normal, twist.angular), inertia.arm);
}

// What a force or an impulse J on the point of contact does, per unit mass: dv = J, dw = J x n / (K R).
static inline Twist twist_of_impulse(Vec3 impulse, Vec3 normal, Inertia inertia) {
    return (Twist){impulse, vec3_scale(vec3_cross(impulse, normal), inertia.arm * inertia.inverse_moment)};
}

// The speed of the ball's rim about a unit axis a: R w.a.
static inline real twist_rim_speed(Twist twist, Vec3 axis, Inertia inertia) {
    return inertia.arm * vec3_dot(twist.angular, axis);
}

// What a unit force or impulse round that rim does: dw = a / (K R).
static inline Twist twist_of_rim_impulse(Vec3 axis, Inertia inertia) {
    return (Twist){VEC3_ZERO, vec3_scale(axis, inertia.arm * inertia.inverse_moment)};
}

// The change of the rim's speed that a unit impulse round it makes: 1 / K.
static inline real inverse_rim_mass(Inertia inertia) {
    return inertia.arm * inertia.arm * inertia.inverse_moment;
}

// The inverse of the effective mass at the point of contact, along the surface: 1 + 1 / K.
static inline real inverse_tangential_mass(Inertia inertia) {
    return 1 + inverse_rim_mass(inertia);
}

#endif
