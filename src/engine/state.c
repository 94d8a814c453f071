#include "engine/state.h"

BallState ball_start(const Model *model, real time, Scratch *scratch) {
    const real size = collider_size(&model->collider),
               margin = collider_start_margin(&model->collider, size, model->shot->ball.position);
    return (BallState){{time, 0},
                       proxy_start(model, (Sum){time, 0}, margin, &scratch->placement),
                       {HIT_NOTHING, .margin = margin},
                       .scale = {.size = size},
                       .fit_time = INFINITY};
}

void ball_find_contacts(BallState *ball, const Model *model, ContactSolver *solver) {
    const Vec3 *velocity = &ball->body.twist.linear, *heading = proxy_jump(model) > 0 ? velocity : NULL;
    contact_solver_begin(
        solver, model, ball->scale,
        &(ManifoldQuery){ball_place(ball), ball->arrival.margin, heading, .velocity = *velocity});
    ball->scale = solver->scale;
}

void ball_strike(BallState *ball, Twist twist) {
    ball->body.twist = twist;
    ball->fit_time = INFINITY;
    ball->settling = (Settling){0};
    ball->chatter = (Chatter){0};
    ball->whirl = (Whirl){0};
    ball->stalls = 0;
    memset(ball->active.friction.rolls, 0, sizeof ball->active.friction.rolls);
}

// The part of a displacement that changes no gap: its projection on n . d = 0 for each normal n.
static Vec3 part_along(const Manifold *manifold, Vec3 displacement) {
    HalfSpace bounds[2 * ACTIVE_MAX];
    if (manifold->count > ACTIVE_MAX)
        return VEC3_ZERO;
    const real tolerance = RESIDUE * vec3_largest(displacement);
    int count = 0;
    for (const Contact *contact = manifold->contacts; count < 2 * manifold->count; contact++, count += 2) {
        bounds[count] = (HalfSpace){contact->normal, 0, tolerance, contact->angle_tolerance};
        bounds[count + 1] = half_space_opposite(bounds[count]);
    }
    return count > 0 ? half_spaces_project(displacement, bounds, count).point : displacement;
}

void ball_displace(BallState *ball, const Model *model, Scratch *scratch, const Kinematics *offset) {
    Body *body = &ball->body;
    const ManifoldQuery query = {ball_place(ball), .margin = ball->arrival.margin};
    contact_solver_begin(&scratch->solver, model, ball->scale, &query);
    ActiveSet active;
    active_set_unpack(&active, &ball->active, &model->collider, &query.place);
    body->position = vec3_add(body->position, part_along(&scratch->solver.manifold, offset->position));
    body->twist = twist_madd(body->twist, offset->twist, 1);
    stabilize_on_active_set(&active, &model->collider, ball->scale, ball->clock, &body->position,
                            &body->twist.linear);
    if (!active.friction.present)
        return;
    for (int i = 0; i < active.count; i++)
        contact_measure(&active.contacts[i], &model->collider, ball->scale.size, body->position);
    body->twist = constrained_twist(&active, body->twist, model->inertia, ball->scale.speed);
}

void ball_translate(BallState *ball, Vec3 shift) {
    ball->body.position = vec3_add(ball->body.position, shift);
    ball->chatter.anchor = vec3_add(ball->chatter.anchor, shift);
    ball->crush.position = vec3_add(ball->crush.position, shift);
    ball->last_hit = NULL;
}
