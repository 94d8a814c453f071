// All that stays the same while one ball runs, with the tolerances of its forces and its fits. What changes
// is in a BallState.
#ifndef DYNAMICS_MODEL_H
#define DYNAMICS_MODEL_H

#include "collide/geometry.h"
#include "dynamics/twist.h"

// The last term of the polynomial fitted to an acceleration, relative to the forces. The terms left
// out are an order smaller again, which puts the error of one segment at rounding.
#define FIT_ERROR (2 * ROUNDING)

// How far below zero a normal force must go, relative to the forces, to stand out from FIT_ERROR.
#define FORCE_ERROR (4 * FIT_ERROR)

// A slip slower than this, relative to the speed scale, is what the errors of the fits have left of none.
// It is also how closely a fit follows the direction of a slip, which is known no better.
#define SLIP_ERROR (16 * FIT_ERROR)

// The slop of friction: a slip below this share of the speed scale is none, and a force may pass its bound by
// this share of the forces. A slip can halt and start infinitely often, or be too stiff to fit. So the slop
// grows while the segments are brief, up to SLOP_MAX, and the ball gets past that. It starts at 0, or on
// several surfaces at COUPLED_SLOP, which covers the iteration that decides between stick and slip.
#define COUPLED_SLOP BY_WIDTH(0x1p-30, 0x1p-60)
#define SLOP_MAX 0x1p-10

// Default of --settle, relative to the greatest speed so far.
#define SETTLE_DEFAULT 1e-6

typedef struct {
    const Shot *shot;
    Collider collider;
    Inertia inertia;
    // Chatter and the turns in a funnel are followed this many times as far as usual: 1, or more in a
    // perturbed run.
    real zeno_factor;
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
    model->zeno_factor = 1;
    model->inertia = inertia_of(&shot->ball);
    collider_open(&model->collider, geometry, shot, shape);
}

static inline void model_close(Model *model) {
    collider_close(&model->collider);
}

#endif
