// The ball's acceleration: the one place that knows the forces. bounce-physics(7) states the laws.
#ifndef DYNAMICS_FORCE_H
#define DYNAMICS_FORCE_H

#include "dynamics/active_set.h"

// A brake at an instant.
typedef struct {
    Vec3 along, aside; // its direction, laid flat on the surface, and the one across that
    real speed, drift; // of its motion along each; the law holds while there is no drift
    real force;
} Braking;

// All per unit mass.
typedef struct {
    Twist acceleration;
    real pull;          // the size of the free acceleration and of the actual one
    real size;          // of all the forces, which rounding is relative to
    Vec3 normal_forces; // by held contact, as x, y and z; with friction left aside
    // The rest is set only on a rough support.
    Vec3 friction;
    Braking brakings[BRAKES];
} Forces;

static inline bool air_is_absent(const Air *air) {
    return air->drag == 0 && air->damping == 0 && air->magnus == 0;
}

static inline Vec3 force_in_air(const World *world, Twist twist) {
    const Air *air = &world->air;
    const Vec3 through = vec3_sub(twist.linear, air->wind);
    const Vec3 lifted = vec3_add(world->gravity, vec3_cross(vec3_scale(twist.angular, air->magnus), through));
    return vec3_step(lifted, through, -(air->damping + air->drag * vec3_length(through)));
}

// What the ball would do if it touched nothing.
static inline Vec3 force_free(const World *world, Twist twist) {
    return air_is_absent(&world->air) ? world->gravity : force_in_air(world, twist);
}

// The held contacts have been measured where the ball is. False if their normals are not independent.
bool forces_at(const Space *space, const Support *support, Twist twist, Forces *forces);

// True if no held contact would have to pull.
bool forces_only_push(const Space *space, const Support *support, Twist twist);

#endif
