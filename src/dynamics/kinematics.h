// The motion of the ball relative to the other side of a contact, and what the contact allows of it.
// The ball has the velocity v, the spin w and the radius R. The other side has V and W at the point of
// contact, and n is the normal. A prime is a rate of change.
#ifndef DYNAMICS_KINEMATICS_H
#define DYNAMICS_KINEMATICS_H

#include "collide/manifold.h"
#include "dynamics/model.h"
#include "math/half_space.h"

// The slip: the velocity of the ball's point of contact over the surface, s = (v - V) across n + R n x w.
static inline Vec3 contact_slip(const Contact *contact, Twist twist, Inertia inertia) {
    return twist_tangential(twist_relative(twist, contact->motion.velocity), contact->normal, inertia);
}

// The motion of a ball that is glued to the other side, given by its centre.
static inline RigidMotion contact_carried_motion(const Contact *contact) {
    return contact->turns ? rigid_motion_at(&contact->motion, vec3_madd(contact->motion.centre,
                                                                        contact->normal, contact->radius))
                          : contact->motion;
}

static inline Twist contact_carried_twist(const Contact *contact) {
    return (Twist){contact_carried_motion(contact).velocity, contact->motion.spin};
}

// The travel: the velocity of the centre over the surface, u = v - V - R W x n.
static inline Vec3 contact_travel(const Contact *contact, Vec3 velocity) {
    const Vec3 relative = contact_relative_velocity(contact, velocity);
    return contact->turns
               ? vec3_madd(relative, vec3_cross(contact->motion.spin, contact->normal), -contact->radius)
               : relative;
}

// The part of the travel that carries the ball round a curved surface.
static inline Vec3 contact_circling(const Contact *contact, Vec3 velocity) {
    return vec3_across(vec3_across(contact_travel(contact, velocity), contact->axis), contact->normal);
}

// The part of the travel that carries it round the axis of a revolved one.
static inline real contact_orbiting(const Contact *contact, Vec3 velocity) {
    return vec3_dot(contact_travel(contact, velocity), contact->axis);
}

// For a ball that moves along the surface, n' = k1 u1 + k2 u2 + W x n, over the principal curvatures k.
static inline Vec3 contact_normal_rate(const Contact *contact, Vec3 velocity) {
    Vec3 rate = vec3_scale(contact_circling(contact, velocity), contact->curvature);
    if (contact->axial_curvature != 0)
        rate = vec3_madd(rate, contact->axis, contact->axial_curvature * contact_orbiting(contact, velocity));
    return contact->turns ? vec3_add(rate, vec3_cross(contact->motion.spin, contact->normal)) : rate;
}

// The ball moves on to other points of a surface that turns: V' = A + W x (v - V - R n').
static inline Vec3 contact_surface_acceleration(const Contact *contact, Vec3 velocity) {
    if (!contact->turns)
        return contact->motion.acceleration;
    const Vec3 wandering = vec3_madd(contact_relative_velocity(contact, velocity),
                                     contact_normal_rate(contact, velocity), -contact->radius);
    return vec3_add(contact->motion.acceleration, vec3_cross(contact->motion.spin, wandering));
}

// How fast the turning of the normal changes the slip, for a moment arm of 1: n' x w.
static inline Vec3 contact_slip_rate(const Contact *contact, Twist twist) {
    return vec3_cross(contact_normal_rate(contact, twist.linear), twist.angular);
}

// s' = (v' - V' + R n' x w) across n + R n x w'
static inline Vec3 contact_slip_acceleration(const Contact *contact, Twist twist, Twist acceleration,
                                             Inertia inertia) {
    const Vec3 surface = contact_surface_acceleration(contact, twist.linear);
    return vec3_madd(twist_tangential(twist_relative(acceleration, surface), contact->normal, inertia),
                     vec3_across(contact_slip_rate(contact, twist), contact->normal), inertia.arm);
}

// The speed of the rim about the normal, over the surface, R (w - W).n; and its rate.
static inline real contact_rim_speed(const Contact *contact, Twist twist, Inertia inertia) {
    return inertia.arm * vec3_dot(vec3_sub(twist.angular, contact->motion.spin), contact->normal);
}

static inline real contact_rim_acceleration(const Contact *contact, Twist twist, Twist acceleration,
                                            Inertia inertia) {
    twist.angular = vec3_sub(twist.angular, contact->motion.spin);
    acceleration.angular = vec3_sub(acceleration.angular, contact->motion.spin_rate);
    return twist_rim_speed(acceleration, contact->normal, inertia) +
           twist_rim_speed(twist, contact_normal_rate(contact, twist.linear), inertia);
}

// A speed along this contact that is only rounding, in a run of this speed scale.
static inline real contact_speed_noise(const Contact *contact, Inertia inertia, real speed_scale,
                                       Twist twist) {
    return SLIP_ERROR * speed_scale + contact->angle_tolerance * twist_size(twist, inertia);
}

static inline bool contact_slips(const Contact *contact, Inertia inertia, real speed_scale, Twist twist) {
    return vec3_length(contact_slip(contact, twist, inertia)) >
           contact_speed_noise(contact, inertia, speed_scale, twist);
}

// The moves d that leave no overlap, to first order: n.d >= -gap.
static inline HalfSpace contact_position_bound(const Contact *contact) {
    return (HalfSpace){contact->normal, -contact->gap, CORRECTION_ACCURACY * contact->tolerance,
                       contact->angle_tolerance};
}

// The velocities that do not close the gap: n.v >= n.V. `speed` is the ball's, which rounding is relative to.
static inline HalfSpace contact_velocity_bound(const Contact *contact, real speed) {
    return (HalfSpace){contact->normal, vec3_dot(contact->normal, contact->motion.velocity),
                       contact->angle_tolerance * (speed + vec3_largest(contact->motion.velocity)),
                       contact->angle_tolerance};
}

// The accelerations that do not close the gap of a ball that moves along the surface: n.v' >= n.V' -
// n'.(v - V). Unless the surface turns, the last term is k1 u1^2 + k2 u2^2. Rounding is relative to `free`.
static inline HalfSpace contact_acceleration_bound(const Contact *contact, Vec3 velocity, Vec3 free) {
    if (contact->turns) {
        const Vec3 surface = contact_surface_acceleration(contact, velocity),
                   rate = contact_normal_rate(contact, velocity),
                   relative = contact_relative_velocity(contact, velocity);
        return (HalfSpace){contact->normal, vec3_dot(contact->normal, surface) - vec3_dot(rate, relative),
                           contact->angle_tolerance * (vec3_largest(free) + vec3_largest(surface) +
                                                       vec3_largest(rate) * vec3_largest(relative)),
                           contact->angle_tolerance};
    }
    const Vec3 circling = contact_circling(contact, velocity), surface = contact->motion.acceleration;
    real bending = contact->curvature * vec3_dot(circling, circling), terms = fabs(bending);
    if (contact->axial_curvature != 0) {
        const real orbiting = contact_orbiting(contact, velocity),
                   axial = contact->axial_curvature * orbiting * orbiting;
        bending += axial;
        terms += fabs(axial);
    }
    return (HalfSpace){contact->normal, vec3_dot(contact->normal, surface) - bending,
                       contact->angle_tolerance * (vec3_largest(free) + vec3_largest(surface) + terms),
                       contact->angle_tolerance};
}

// The normal force that this contact would need by itself. It is negative if the gap would open.
static inline real contact_pressing(const Contact *contact, Vec3 velocity, Vec3 free) {
    return contact_acceleration_bound(contact, velocity, free).offset - vec3_dot(contact->normal, free);
}

#endif
