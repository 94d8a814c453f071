// The motion of the ball relative to the other side of a contact, and what the contact allows of it.
#ifndef DYNAMICS_KINEMATICS_H
#define DYNAMICS_KINEMATICS_H

#include "collide/contact.h"
#include "dynamics/tolerance.h"
#include "dynamics/twist.h"
#include "math/half_space.h"

// The slip: the velocity of the ball's point of contact over the surface.
static inline Vec3 contact_slip(const Contact *contact, Twist twist, Inertia inertia) {
    return twist_tangential(twist_relative(twist, contact->velocity), contact->normal, inertia);
}

// The part of the relative velocity that carries the ball round a curved surface.
static inline Vec3 contact_circling(const Contact *contact, Vec3 velocity) {
    return vec3_across(vec3_across(vec3_sub(velocity, contact->velocity), contact->feature.axis),
                       contact->normal);
}

// How fast the normal turns, for a ball that moves along the surface.
static inline Vec3 contact_normal_rate(const Contact *contact, Vec3 velocity) {
    return vec3_scale(contact_circling(contact, velocity), contact->curvature);
}

// How fast that alone changes the slip, for a moment arm of 1.
static inline Vec3 contact_slip_rate(const Contact *contact, Twist twist) {
    return vec3_cross(contact_normal_rate(contact, twist.linear), twist.angular);
}

// How fast the speed of the rim about the normal changes.
static inline real contact_rim_acceleration(const Contact *contact, Twist twist, Twist acceleration,
                                            Inertia inertia) {
    return twist_rim_speed(acceleration, contact->normal, inertia) +
           twist_rim_speed(twist, contact_normal_rate(contact, twist.linear), inertia);
}

// A speed along this contact that is only rounding, in a run of this speed scale.
static inline real contact_speed_noise(const Contact *contact, Inertia inertia, real speed_scale,
                                       Twist twist) {
    return SLIP_ERROR * speed_scale + contact->angle_tolerance * twist_size(twist, inertia);
}

// The velocities that do not close the gap. `speed` is the ball's, which rounding is relative to.
static inline HalfSpace contact_velocity_bound(const Contact *contact, real speed) {
    return (HalfSpace){contact->normal, vec3_dot(contact->normal, contact->velocity),
                       contact->angle_tolerance * (speed + vec3_largest(contact->velocity)),
                       contact->angle_tolerance};
}

// The accelerations that do not, for a ball that moves along the surface under this free acceleration.
static inline HalfSpace contact_acceleration_bound(const Contact *contact, Vec3 velocity, Vec3 free) {
    const Vec3 circling = contact_circling(contact, velocity);
    const real least =
        vec3_dot(contact->normal, contact->acceleration) - contact->curvature * vec3_dot(circling, circling);
    return (HalfSpace){contact->normal, least, contact->angle_tolerance * (vec3_largest(free) + fabs(least)),
                       contact->angle_tolerance};
}

// The normal force that this contact would need by itself. It is negative if the gap would open.
static inline real contact_pressing(const Contact *contact, Vec3 velocity, Vec3 free) {
    return contact_acceleration_bound(contact, velocity, free).offset - vec3_dot(contact->normal, free);
}

#endif
