// One ball, as it starts.
#ifndef SCENE_BALL_H
#define SCENE_BALL_H

#include "math/vec3.h"

// The default inertia.
#define SOLID_BALL REAL(0.4)

typedef struct {
    Vec3 position, velocity, spin;
    real radius;
    real inertia; // the K of I = K m R^2; may be infinite
    real mass;    // all forces are per unit mass, so it counts only where balls meet
} Ball;

// False of a puck and of a point, whose spin the surfaces neither feel nor change.
static inline bool ball_turns(const Ball *ball) {
    return isfinite(ball->inertia) && ball->radius > 1 / RANGE_MAX;
}

// Kinetic and potential, per unit mass, of such a ball in another state.
static inline real ball_energy(const Ball *ball, Vec3 position, Vec3 velocity, Vec3 spin, Vec3 gravity) {
    const Vec3 rim = vec3_scale(spin, ball->radius);
    const real turning = ball_turns(ball) ? ball->inertia * vec3_dot(rim, rim) : 0;
    return (vec3_dot(velocity, velocity) + turning) / 2 - vec3_dot(gravity, position);
}

#endif
