// Everything about one run but the surfaces.
#ifndef SCENE_SHOT_H
#define SCENE_SHOT_H

#include "math/aabb.h"
#include "scene/surface.h"

#include <stdint.h>

// The default inertia.
#define SOLID_BALL REAL(0.4)

typedef struct {
    Vec3 position, velocity, spin;
    real radius;
    real inertia; // the K of I = K m R^2; may be infinite
    real mass;    // all forces are per unit mass, so it does not change the path
} Ball;

typedef struct {
    Coefficient drag, magnus;
    real damping;
    Vec3 wind;
} Air;

typedef struct {
    Vec3 gravity;
    Air air;
    Material material;
    Aabb bounds; // AABB_EVERYWHERE for none
} World;

typedef struct {
    real time;        // may be infinite
    uint64_t bounces; // 0 for no limit
    real dt;
    real settle; // NAN for the default, which follows the speed
    bool stepped;
} Schedule;

typedef struct {
    Ball ball;
    World world;
    Schedule schedule;
} Shot;

// False of a puck and of a point, whose spin the surfaces neither feel nor change.
static inline bool ball_turns(const Ball *ball) {
    return isfinite(ball->inertia) && ball->radius > 1 / RANGE_MAX;
}

#endif
