#include "engine/state.h"

#include "engine/proxy.h"

BallState ball_start(const Model *model, real time, Scratch *scratch) {
    const real size = collider_size(&model->collider),
               margin = collider_start_margin(&model->collider, size, model->shot->ball.position);
    return (BallState){{time, 0},
                       proxy_start(model, (Sum){time, 0}, margin, &scratch->placement),
                       {HIT_NOTHING, .margin = margin},
                       .scale = {.size = size},
                       .fit_time = INFINITY};
}

void ball_strike(BallState *ball, Twist twist, real fit_time) {
    ball->body.twist = twist;
    ball->fit_time = fit_time;
    ball->settling = (Settling){0};
    ball->chatter = (Chatter){0};
    ball->stalls = 0;
}

void ball_translate(BallState *ball, Vec3 shift) {
    ball->body.position = vec3_add(ball->body.position, shift);
    ball->chatter.anchor = vec3_add(ball->chatter.anchor, shift);
    ball->crush.position = vec3_add(ball->crush.position, shift);
    ball->last_hit = NULL;
}

real ball_settle_speed(const BallState *ball, const Model *model) {
    const real given = model->shot->schedule.settle;
    return isnan(given) ? chatter_settle_speed(&ball->chatter, model, ball->top_speed) : given;
}
