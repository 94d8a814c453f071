#include "engine/state.h"

#include "engine/proxy.h"

BallState ball_start(const Model *model, Scratch *scratch) {
    const real size = collider_size(&model->collider),
               margin = collider_start_margin(&model->collider, size, model->shot->ball.position);
    return (BallState){proxy_start(model, margin, &scratch->placement),
                       {HIT_NOTHING, .margin = margin},
                       .scale = {.size = size},
                       .fit_time = INFINITY};
}

real ball_settle_speed(const BallState *ball, const Model *model) {
    const real given = model->shot->schedule.settle;
    return isnan(given) ? chatter_settle_speed(&ball->chatter, model, ball->top_speed) : given;
}
