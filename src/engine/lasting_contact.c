#include "engine/lasting_contact.h"

#include "engine/zeno.h"

// The impulse of a rebound that was then dropped has had its share of friction. The same share comes again
// while the ball slides through the time of the last bounces. So if the ball stays on all that it struck, the
// impact is solved again without the rebound.
static bool friction_would_count_twice(const ActiveSet *active, const Impact *impact,
                                       const Manifold *manifold) {
    for (int i = 0; i < manifold->count; i++)
        if (manifold->contacts[i].struck && !active_set_is_flush_with(active, &manifold->contacts[i]))
            return false;
    return active->friction.present && impact->restitution > 0;
}

// A slip too slow to follow is made to stick at once. On a belt, that can carry the ball straight back into
// the wall that it has struck, each time more slowly. Those bounces are all made here, up to this many.
enum { CARRIED_BACK_MAX = 64 };

static bool is_carried_back(const ActiveSet *active, const ContactSolver *solver, Twist twist) {
    const Manifold *manifold = &solver->manifold;
    for (int i = 0; manifold->moves && active->friction.present && i < manifold->count; i++) {
        const Contact *contact = &manifold->contacts[i];
        if (contact->struck && !active_set_is_flush_with(active, contact) &&
            contact_separating_speed(contact, twist.linear) < 0)
            return true;
    }
    return false;
}

ContactOnset lasting_contact_choose(ContactSolution *choice, BallState *ball, const Impact *impact,
                                    ContactSolver *solver) {
    const ActiveSet *active = &choice->active;
    const real settle = impact->struck ? ball_settle_speed(ball, solver->model) : 0;
    if (solver->model->collider.has_friction && ball->active.count > 0 && !impact->struck)
        solver->before = ball->active;
    solver->is_seated = ball->chatter.is_seated;
    const ContactOnset onset = active_set_solve(choice, solver, impact->twist, settle);
    Twist twist = onset.twist;
    if (friction_would_count_twice(active, impact, &solver->manifold)) {
        const Impact inelastic = impact_solve(solver, ball->body.twist, IMPACT_INELASTIC);
        twist = active_set_solve(choice, solver, inelastic.twist, settle).twist;
    }
    for (int i = 0; i < CARRIED_BACK_MAX && impact->struck && is_carried_back(active, solver, twist); i++)
        twist = active_set_solve(choice, solver, impact_solve(solver, twist, IMPACT_INELASTIC).twist, settle)
                    .twist;
    // A speed within the error that the normals have added over all the bounces counts as zero.
    if (impact->struck && vec3_length(twist.linear) <= active_set_angle_tolerance(active) * ball->top_speed)
        twist.linear = VEC3_ZERO;
    ball->body.twist = twist;
    ball->chatter.is_seated = solver->is_seated;
    active_set_pack(active, &ball->active);
    settling_follow_force(&ball->settling, &onset, active->count > 0);
    return onset;
}

static bool moves_along(const Contact *contact, const Body *body) {
    return fabs(contact->gap) <= TOUCH_TOLERANCES * contact->tolerance &&
           feature_region_contains(&contact->feature, body->position, contact->tolerance) &&
           fabs(contact_separating_speed(contact, body->twist.linear)) <=
               contact_velocity_bound(contact, vec3_length(body->twist.linear)).tolerance;
}

// True if no active contact would have to pull. With friction on several, the stick and slip solver has
// judged that.
static bool only_pushes(const Model *model, const ActiveSet *active, Twist twist) {
    Forces forces;
    if (active_set_is_coupled(active))
        return true;
    if (!forces_at(model, active, twist, &forces))
        return false;
    const Vec3 normal = forces.normal_forces;
    return smaller(smaller(normal.x, normal.y), normal.z) >= -FORCE_ERROR * forces.size;
}

static real time_to_hit(const Prediction *prediction) {
    return prediction->hit.s * prediction->segment.motion.path.unit;
}

// A ball let go at the rim of a bowl has no normal force yet, but has one from the first instant on. The
// prediction shows that as penetration. The contact is made active if that gets the ball further.
static void activate_contact_without_force(ContactSolution *solution, BallState *ball, Scratch *scratch,
                                           Prediction *prediction) {
    const Model *model = scratch->solver.model;
    Contact contact;
    const Place place = ball_place(ball);
    contact_from_id(&contact, &model->collider, prediction->hit.contact, &place);
    if (!moves_along(&contact, &ball->body))
        return;
    ContactSolution more = *solution;
    BallState trial = *ball;
    Prediction other;
    active_set_add(&more, &scratch->solver, &contact, &trial.body.twist);
    active_set_pack(&more.active, &trial.active);
    if (only_pushes(model, &more.active, trial.body.twist) && predict(model, &trial, scratch, &other) &&
        time_to_hit(&other) > time_to_hit(prediction)) {
        *solution = more;
        *ball = trial;
        *prediction = other;
    }
}

bool lasting_contact_confirm(ContactSolution *choice, BallState *ball, Scratch *scratch,
                             Prediction *prediction) {
    // Where a crease pinches out, its two normals become one and no motion can be solved. Either side then
    // serves.
    while (!predict(scratch->solver.model, ball, scratch, prediction)) {
        if (choice->active.count < 2)
            return false;
        choice->active.count--;
        stick_slip_solve(choice, &scratch->solver, &ball->body.twist);
        active_set_pack(&choice->active, &ball->active);
    }
    if (prediction->hit.kind == HIT_PENETRATING && choice->active.count < 2)
        activate_contact_without_force(choice, ball, scratch, prediction);
    return true;
}

bool lasting_contact_is_jammed(ContactSolver *solver, Twist twist) {
    ContactSolution solution;
    solver->is_jammed = false;
    active_set_solve(&solution, solver, impact_solve(solver, twist, IMPACT_DEAD).twist, 0);
    return solver->is_jammed;
}

// A path along a surface runs into it by no more than this angle, which is far above the error of any fit.
#define TANGENT_ANGLE 0x1p-20

// A `stop` bears nothing. Nor does a surface that the ball runs into: a point that has just bounced may be
// taken for one on the other side.
static bool may_bear(const ContactSolver *solver, const Contact *contact, Vec3 velocity) {
    return !geometry_is_stop(solver->model->collider.geometry, contact->primitive) &&
           vec3_dot(contact_relative_velocity(contact, velocity), contact->normal) >=
               -(TANGENT_ANGLE + contact->angle_tolerance) * solver->scale.speed;
}

// The ball is started anew in this state. A point starts on the side of a wall that gravity presses it on, so
// its gravity for that is the opposite of the walls' force on it.
real lasting_contact_force(const Model *model, Kinematics state, Vec3 acceleration, real time) {
    Shot shot = *model->shot;
    Model placed = {&shot, model->collider, model->inertia, model->zeno_factor};
    Scratch scratch = {0};
    Manifold *manifold = &scratch.solver.manifold;
    shot.ball.position = state.position;
    shot.ball.velocity = state.twist.linear;
    shot.ball.spin = state.twist.angular;
    shot.world.gravity = vec3_sub(free_acceleration(model->shot, state.twist), acceleration);
    const BallState ball = ball_start(&placed, time, &scratch);
    contact_solver_begin(
        &scratch.solver, model, (Scale){ball.scale.size, twist_size(state.twist, model->inertia), 0},
        &(ManifoldQuery){ball_place(&ball), ball.arrival.margin, .velocity = state.twist.linear});
    for (int i = manifold->count; i-- > 0;)
        if (!may_bear(&scratch.solver, &manifold->contacts[i], state.twist.linear))
            manifold->contacts[i] = manifold->contacts[--manifold->count];
    ContactSolution solution;
    const Vec3 force = active_set_solve(&solution, &scratch.solver, state.twist, 0).force;
    scratch_free(&scratch);
    return shot.ball.mass * vec3_length(force);
}
