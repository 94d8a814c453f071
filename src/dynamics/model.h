// All that stays the same while one ball runs. What changes is in a BallState.
#ifndef DYNAMICS_MODEL_H
#define DYNAMICS_MODEL_H

#include "collide/collider.h"
#include "dynamics/twist.h"

typedef struct {
    const Shot *shot;
    Collider collider;
    Inertia inertia;
} Model;

// What rounding is relative to. Both only grow, and belong to the ball's state.
typedef struct {
    real size;  // of the scene: see collider_size
    real speed; // the greatest so far, of any point of the ball
} Scale;

Inertia inertia_of(const Ball *ball);

// The shape is that of the ball, or of its proxy.
void model_open(Model *model, const Geometry *geometry, const Shot *shot, BallShape shape);
void model_close(Model *model);

#endif
