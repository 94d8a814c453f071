// Everything about one run but the surfaces.
#ifndef SIM_SHOT_H
#define SIM_SHOT_H

#include "geom/box.h"

#include <stdint.h>

typedef struct {
    Vec3 position, velocity;
    double radius;
} Ball;

typedef struct {
    Vec3 gravity;
    double restitution;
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

#endif
