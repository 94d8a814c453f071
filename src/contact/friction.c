// Projected Gauss-Seidel: each contact in turn does the best that it can, and then the bounds push back. With
// the normal forces fixed, every such step lowers the energy, so it is safe to stop at any of them.
#include "contact/friction.h"

enum {
    ITERATIONS_MAX = 256,
    SLOW_ITERATIONS_MAX = 8 * ITERATIONS_MAX, // enough for rounding up to a coefficient of 4
};

// Normal forces that friction has raised this many times over have no solution: the ball is jammed.
#define JAM 0x1p20

typedef struct {
    FrictionContact *contacts;
    int count;
    const HalfSpace *bounds;
    int bound_count;
    Inertia inertia;
    Twist unbounded;    // with friction, but without the normal forces
    Projection bounded; // its linear part, within the bounds
} GaussSeidel;

Vec3 friction_contact_solve(FrictionContact *contact, Twist twist, Inertia inertia) {
    const Vec3 before = contact->force;
    const real most = contact->coefficient * contact->normal_force;
    if (contact->slipping) {
        contact->unclamped = vec3_scale(contact->bias, -1);
        contact->force = vec3_scale(contact->unclamped, most);
    } else {
        const Vec3 slip = vec3_add(twist_tangential(twist, contact->normal, inertia), contact->bias);
        const Vec3 force = contact->unclamped =
            vec3_sub(before, vec3_divide(slip, inverse_tangential_mass(inertia)));
        contact->force = vec3_length(force) > most ? vec3_scale(vec3_unit(force), most) : force;
    }
    return vec3_sub(contact->force, before);
}

// Returns how much the forces changed the slips.
static real iterate(GaussSeidel *solver) {
    Twist now = {solver->bounded.point, solver->unbounded.angular};
    real change = 0;
    for (FrictionContact *contact = solver->contacts; contact < solver->contacts + solver->count; contact++) {
        const Twist step = twist_of_impulse(friction_contact_solve(contact, now, solver->inertia),
                                            contact->normal, solver->inertia);
        now = twist_madd(now, step, 1);
        solver->unbounded = twist_madd(solver->unbounded, step, 1);
        change += vec3_largest(step.linear);
    }
    solver->bounded = half_spaces_project(solver->unbounded.linear, solver->bounds, solver->bound_count);
    return change * inverse_tangential_mass(solver->inertia);
}

Twist friction_impulse(Twist twist, FrictionContact *contacts, int count, const HalfSpace *bounds,
                       int bound_count, Inertia inertia) {
    GaussSeidel solver = {contacts, count, bounds, bound_count, inertia, twist, {.point = twist.linear}};
    const real rounding = ROUNDING * twist_size(twist, inertia);
    for (int i = 0; i < ITERATIONS_MAX && iterate(&solver) > rounding;)
        i++;
    return (Twist){vec3_madd_or_zero(twist.linear, vec3_sub(solver.bounded.point, twist.linear), 1),
                   vec3_madd_or_zero(twist.angular, vec3_sub(solver.unbounded.angular, twist.angular), 1)};
}

// Moves each contact's normal force this share of the way to that of the projection. Returns how far off
// they were.
static real relax_normal_forces(GaussSeidel *solver, real share) {
    real miss = 0;
    for (int i = 0; i < solver->count; i++) {
        real change = -solver->contacts[i].normal_force;
        for (int j = 0; j < solver->bounded.count; j++)
            change += solver->bounded.index[j] == i ? solver->bounded.multiplier[j] : 0;
        solver->contacts[i].normal_force += share * change;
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

Projection friction_balance(Vec3 free, FrictionContact *contacts, const HalfSpace *bounds, int count,
                            Inertia inertia) {
    GaussSeidel solver = {
        contacts, count, bounds, count, inertia, {free, VEC3_ZERO}, half_spaces_project(free, bounds, count)};
    const real size = vec3_largest(free) + relax_normal_forces(&solver, 1);
    real progress = 0; // in iterations with the usual relaxation of a half
    for (int i = 0; progress < ITERATIONS_MAX && i < SLOW_ITERATIONS_MAX; i++) {
        const real change = iterate(&solver), share = relaxation(contacts, count),
                   miss = relax_normal_forces(&solver, share);
        progress += 2 * share;
        if (change + miss <= ROUNDING * size || miss > JAM * size)
            break;
    }
    return solver.bounded;
}
