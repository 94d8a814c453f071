#include "contact/solver.h"

#include <stdlib.h>

#define ITERATIONS_MAX BY_WIDTH(256, 576)

// Enough for rounding up to a coefficient of 4.
#define SLOW_ITERATIONS_MAX (8 * ITERATIONS_MAX)

// Normal forces that friction has raised this many times over have no solution: the ball is jammed.
#define JAM 0x1p20

// Under-relaxation begins when an iteration leaves more than this share of the error, which it would halve.
#define CONTRACTION_MAX 0.6

// Projected Jacobi iteration: all contacts act on the same twist, so that their order cannot matter, and then
// the bounds push back.

typedef struct {
    FrictionContact *contacts;
    const HalfSpace *bounds;
    int count;
    Inertia inertia;
    FrictionBalance balance;
} Jacobi;

Vec3 friction_contact_solve(FrictionContact *contact, Twist twist, Inertia inertia, real share) {
    const Vec3 before = contact->force;
    const real most = contact->coefficient * contact->normal_force;
    if (contact->slipping) {
        contact->unclamped = vec3_scale(contact->bias, -1);
        contact->force = vec3_scale(contact->unclamped, most);
    } else {
        const Vec3 slip = vec3_add(twist_tangential(twist, contact->normal, inertia), contact->bias);
        const Vec3 force = contact->unclamped =
            vec3_madd(before, slip, -share / inverse_tangential_mass(inertia));
        const real size = vec3_length(force);
        contact->force = size > most ? vec3_scale(force, most / size) : force;
    }
    return vec3_sub(contact->force, before);
}

static bool is_loaded(const FrictionContact *contact) {
    return contact->coefficient * contact->normal_force > 0;
}

// Each of several contacts would end the same slip by itself, so they share the step.
static real step_share(const Jacobi *jacobi) {
    int sharing = 0;
    for (int i = 0; i < jacobi->count; i++)
        sharing += is_loaded(&jacobi->contacts[i]) && !jacobi->contacts[i].slipping;
    return sharing > 1 ? (real)1 / sharing : 1;
}

// Returns how much the forces changed the slips.
static real iterate(Jacobi *jacobi) {
    FrictionBalance *balance = &jacobi->balance;
    const Twist now = {balance->bounded.point, balance->unbounded.angular};
    const real share = step_share(jacobi);
    Twist sum = {VEC3_ZERO, VEC3_ZERO};
    real change = 0;
    for (FrictionContact *contact = jacobi->contacts; contact < jacobi->contacts + jacobi->count; contact++) {
        const Vec3 step = friction_contact_solve(contact, now, jacobi->inertia, share);
        sum = twist_madd(sum, twist_of_impulse(step, contact->normal, jacobi->inertia), 1);
        change += vec3_largest(step);
    }
    balance->unbounded = twist_madd(balance->unbounded, sum, 1);
    if (change > 0)
        half_spaces_reproject(balance->unbounded.linear, jacobi->bounds, jacobi->count, &balance->bounded);
    return change * inverse_tangential_mass(jacobi->inertia);
}

// Moves each contact's normal force this share of the way to that of the projection. Returns how far off
// they were.
static real relax_normal_forces(Jacobi *jacobi, real share) {
    const Projection *bounded = &jacobi->balance.bounded;
    real miss = 0;
    for (int i = 0; i < jacobi->count; i++) {
        real change = jacobi->contacts[i].preload - jacobi->contacts[i].normal_force;
        for (int j = 0; j < bounded->count; j++)
            change += bounded->index[j] == i ? bounded->multiplier[j] : 0;
        jacobi->contacts[i].normal_force += share * change;
        miss += fabs(change);
    }
    return miss;
}

// In a corner each surface's friction loads the other, and the normal forces spiral round their solution.
// They converge fastest with an under-relaxation of 1 / (1 + MU^2), for the greatest MU that is in full use.
static real relaxation(const FrictionContact *contacts, int count) {
    real greatest = 1;
    for (const FrictionContact *contact = contacts; contact < contacts + count; contact++)
        if (contact->coefficient > greatest && contact->normal_force > 0 &&
            !vec3_equal(contact->force, contact->unclamped))
            greatest = contact->coefficient;
    return 1 / (1 + greatest * greatest);
}

FrictionBalance contact_solver_balance(ContactSolver *solver, Twist free, int count) {
    FrictionContact *contacts = solver->friction.items;
    const HalfSpace *bounds = solver->bounds.items;
    Jacobi jacobi = {contacts,
                     bounds,
                     count,
                     solver->model->inertia,
                     {free, half_spaces_project(free.linear, bounds, count), 0}};
    const real size = vec3_largest(free.linear) + relax_normal_forces(&jacobi, 1);
    real progress = 0; // in iterations with the usual relaxation of a half
    real last_error = INFINITY;
    bool relaxed = false;
    for (int *i = &jacobi.balance.iterations; progress < ITERATIONS_MAX && *i < SLOW_ITERATIONS_MAX; ++*i) {
        const real change = iterate(&jacobi), share = relaxed ? relaxation(contacts, count) : 1,
                   miss = relax_normal_forces(&jacobi, share);
        progress += 2 * share;
        if (change + miss <= ROUNDING * size || miss > JAM * size)
            break;
        relaxed |= change + miss > CONTRACTION_MAX * last_error;
        last_error = change + miss;
    }
    solver->friction_iterations += (uint64_t)jacobi.balance.iterations * (uint64_t)count;
    return jacobi.balance;
}

void contact_solver_begin(ContactSolver *solver, const Model *model, Scale scale,
                          const ManifoldQuery *query) {
    solver->model = model;
    solver->scale = scale;
    manifold_find(&solver->manifold, &model->collider, query);
    for (int i = 0; solver->manifold.moves && i < solver->manifold.count; i++) {
        const RigidMotion *motion = &solver->manifold.contacts[i].motion;
        solver->scale.speed =
            larger(solver->scale.speed, twist_size((Twist){motion->velocity, motion->spin}, model->inertia));
    }
    if (solver->manifold.count == 0)
        return;
    const size_t room = (size_t)solver->manifold.count + ACTIVE_MAX;
    ARRAY_RESERVE(solver->bounds, room);
    ARRAY_RESERVE(solver->sources, room);
    if (model->collider.has_friction)
        ARRAY_RESERVE(solver->friction, room);
}

void contact_solver_free(ContactSolver *solver) {
    manifold_free(&solver->manifold);
    free(solver->bounds.items);
    free(solver->sources.items);
    free(solver->friction.items);
}
