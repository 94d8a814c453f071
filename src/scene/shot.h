// Everything about one run but the surfaces.
#ifndef SCENE_SHOT_H
#define SCENE_SHOT_H

#include "scene/balls.h"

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
    // Between balls. Each is unset where it is the material's.
    Coefficient ball_restitution;
    real ball_friction;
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
    const Balls *balls; // NULL, or all of them, which the shots share; `ball` stands in for the first
} Shot;

static inline uint32_t shot_ball_count(const Shot *shot) {
    return shot->balls ? (uint32_t)shot->balls->list.count : 1;
}

static inline const Ball *shot_ball(const Shot *shot, uint32_t ball) {
    return ball == 0 ? &shot->ball : &shot->balls->list.items[ball];
}

// The shot of that ball with no others.
static inline Shot shot_alone(const Shot *shot, uint32_t ball) {
    return (Shot){*shot_ball(shot, ball), shot->world, shot->schedule, NULL};
}

// The material of a hit between two balls.
static inline Material material_between_balls(const World *world) {
    Material material = world->material;
    if (coefficient_is_given(world->ball_restitution))
        material.restitution = world->ball_restitution;
    material.friction = isnan(world->ball_friction) ? material.friction : world->ball_friction;
    return material;
}

#endif
