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
    ball_stabilize(ball, &model->collider, &active);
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

// Constraint stabilization takes out the rounding by which a ball has strayed from its contacts.

// An error of one margin off each face of a square corner adds up to less than this many.
#define MARGIN_SUM_MAX 2

// Relative to the scale of speeds. A greater change is no rounding, but a corner in the motion of a surface.
#define VELOCITY_CORRECTION_MAX (16 * ANGLE_TOLERANCE_MAX)

// In a thin wedge the exact correction of a tiny error is a long way off, and is better left out.
static bool is_small(Vec3 correction, const Contact *contact, real margin) {
    return vec3_length(correction) <= CORRECTION_TOLERANCES * contact->tolerance + MARGIN_SUM_MAX * margin;
}

static Vec3 correction_onto(const Contact *contacts, int count, real margin) {
    HalfSpace bounds[ACTIVE_MAX];
    Projection correction;
    for (int i = 0; i < count; i++)
        bounds[i] = contact_position_bound(&contacts[i]);
    return half_spaces_project_on_boundaries(VEC3_ZERO, bounds, count, &correction) &&
                   (count <= 1 || is_small(correction.point, contacts, margin))
               ? correction.point
               : VEC3_ZERO;
}

void ball_seat(BallState *ball, ContactSolver *solver, const Contact *exact, int count) {
    const Manifold *manifold = &solver->manifold;
    const real margin = ball->arrival.margin;
    Vec3 correction = correction_onto(exact, count, margin);
    if (manifold->count > 0) {
        for (int i = 0; i < manifold->count; i++)
            solver->bounds.items[i] = contact_position_bound(&manifold->contacts[i]);
        const Vec3 clear = half_spaces_project(correction, solver->bounds.items, manifold->count).point;
        if (is_small(clear, manifold->contacts, margin))
            correction = clear;
    }
    ball->body.position = vec3_madd_or_zero(ball->body.position, correction, 1);
    proxy_seat(&ball->body, solver->model, exact, count);
}

// A segment ends a little outside a Voronoi region, but the ball left the curve in the direction that it had
// on the boundary.
static Vec3 within_region(const Feature *feature, Vec3 point) {
    const VoronoiRegion region = feature_region_at(feature, point);
    for (const Plane *plane = region.planes; plane < region.planes + region.count; plane++)
        point = vec3_madd(point, plane->normal, -smaller(plane_height(plane, point), 0));
    return point;
}

void ball_stabilize(BallState *ball, const Collider *collider, const ActiveSet *active) {
    if (active->count == 0)
        return;
    Body *body = &ball->body;
    const Place place = ball_place(ball);
    ActiveSet there; // only the contacts in use are copied, since they are large
    there.count = active->count;
    memcpy(there.contacts, active->contacts, (size_t)active->count * sizeof(Contact));
    bool is_fixed = true;
    Contact *const end = there.contacts + there.count;
    for (Contact *contact = there.contacts; contact < end; contact++)
        if (!contact_renew(contact, collider, &place))
            return;
    body->position = vec3_madd_or_zero(body->position, correction_onto(there.contacts, there.count, 0), 1);
    for (Contact *contact = there.contacts; contact < end; contact++) {
        contact_measure(contact, collider, place.size, within_region(&contact->feature, body->position));
        is_fixed &= contact_is_fixed(contact);
    }
    const Vec3 along = active_set_velocity_along(&there, body->twist.linear);
    if (is_fixed || vec3_distance(along, body->twist.linear) <=
                        VELOCITY_CORRECTION_MAX * larger(ball->scale.speed, vec3_length(along)))
        body->twist.linear = along;
}
