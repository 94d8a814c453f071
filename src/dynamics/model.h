// All that stays the same while one ball runs. What changes is in a BallState.
#ifndef DYNAMICS_MODEL_H
#define DYNAMICS_MODEL_H

#include "collide/geometry.h"
#include "dynamics/tolerance.h"
#include "dynamics/twist.h"

typedef struct {
    const Shot *shot;
    Collider collider;
    Inertia inertia;
    real leeway; // a factor on how far chatter and a funnel's turns are followed: 1, or more in a twin
} Model;

// What the tolerances are relative to. It belongs to the ball's state, and the size and the speed only grow.
typedef struct {
    real size;  // of the scene: see collider_size
    real speed; // the greatest so far, of any point of the ball
    real slop;  // see SLOP_MAX
} Scale;

static inline real friction_slop(Scale scale, bool is_coupled) {
    return larger(scale.slop, is_coupled ? COUPLED_SLOP : 0);
}

static inline Inertia inertia_of(const Ball *ball) {
    return ball_turns(ball) ? (Inertia){ball->radius, 1 / (ball->inertia * ball->radius * ball->radius)}
                            : (Inertia){0, 0};
}

// The shape is that of the ball, or of its proxy.
static inline void model_open(Model *model, const Geometry *geometry, const Shot *shot, BallShape shape) {
    model->shot = shot;
    model->leeway = 1;
    model->inertia = inertia_of(&shot->ball);
    collider_open(&model->collider, geometry, shot, shape);
}

static inline void model_close(Model *model) {
    collider_close(&model->collider);
}

#endif
