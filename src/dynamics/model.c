#include "dynamics/model.h"

Inertia inertia_of(const Ball *ball) {
    return ball_turns(ball) ? (Inertia){ball->radius, 1 / (ball->inertia * ball->radius * ball->radius)}
                            : (Inertia){0, 0};
}

void model_open(Model *model, const Geometry *geometry, const Shot *shot, BallShape shape) {
    model->shot = shot;
    model->leeway = 1;
    model->inertia = inertia_of(&shot->ball);
    collider_open(&model->collider, geometry, shot, shape);
}

void model_close(Model *model) {
    collider_close(&model->collider);
}
