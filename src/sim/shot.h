// Everything about one run but the surfaces.
#ifndef SIM_SHOT_H
#define SIM_SHOT_H

#include "geom/box.h"
#include "scene/surface.h"

#include <stdint.h>

// The default inertia.
#define SOLID_BALL 0.4

typedef struct {
    Vec3 position, velocity, spin;
    double radius;
    double inertia; // the K of I = K m R^2; may be infinite
} Ball;

typedef struct {
    double drag, damping, magnus;
    Vec3 wind;
} Air;

typedef struct {
    Vec3 gravity;
    Air air;
    Material material;
    Box bounds; // BOX_EVERYWHERE for none
} World;

typedef struct {
    double time;      // may be infinite
    uint64_t bounces; // 0 for no limit
    double dt;
    double settle; // NAN for the default, which follows the speed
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
