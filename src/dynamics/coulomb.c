// Projected Jacobi iteration: all contacts act on the same twist, so that their order cannot matter, and then
// the bounds push back.
#include "dynamics/coulomb.h"

#define ITERATIONS_MAX BY_WIDTH(256, 576)

// Enough for rounding up to a coefficient of 4.
#define SLOW_ITERATIONS_MAX (8 * ITERATIONS_MAX)

// Normal forces that friction has raised this many times over have no solution: the ball is jammed.
#define JAM 0x1p20

// Under-relaxation begins when an iteration leaves more than this share of the error, which it would halve.
#define CONTRACTION_MAX 0.6

static Friction friction_against(real coefficient, Vec3 motion, Vec3 rate, real still) {
    return vec3_length(motion) > still ? friction_kinetic(coefficient, vec3_unit(motion))
                                       : (Friction){coefficient, rate, .is_kinetic = false};
}

FrictionContact friction_contact_make(const Contact *contact, Twist twist, Inertia inertia, real still) {
    const Vec3 normal = contact->normal;
    FrictionContact friction = {.normal = normal};
    friction.slip = friction_against(contact->material.friction, contact_slip(contact, twist, inertia),
                                     contact_slip_acceleration(contact, twist, (Twist){0}, inertia), still);
    if (inertia.arm > 0 && contact->material.spin_friction > 0)
        friction.spin = friction_against(
            contact->material.spin_friction, vec3_scale(normal, contact_rim_speed(contact, twist, inertia)),
            vec3_scale(normal, contact_rim_acceleration(contact, twist, (Twist){0}, inertia)), still);
    return friction;
}

// Static friction becomes F - step (motion + bias), cut to the length MU N. Returns the change.
static Vec3 resist(Friction *friction, Vec3 motion, real step, real normal_force) {
    const Vec3 before = friction->force;
    const real most = friction->coefficient * normal_force;
    if (friction->is_kinetic) {
        friction->unclamped = vec3_scale(friction->bias, -1);
        friction->force = vec3_scale(friction->unclamped, most);
    } else {
        const Vec3 force = friction->unclamped = vec3_madd(before, vec3_add(motion, friction->bias), -step);
        const real size = vec3_length(force);
        friction->force = size > most ? vec3_scale(force, most / size) : force;
    }
    return vec3_sub(friction->force, before);
}

Twist friction_contact_solve(FrictionContact *contact, Twist twist, Inertia inertia, real share,
                             real *change) {
    const Vec3 normal = contact->normal,
               step = resist(&contact->slip, twist_tangential(twist, normal, inertia),
                             share / inverse_tangential_mass(inertia), contact->normal_force);
    const Twist effect = twist_of_impulse(step, normal, inertia);
    *change += vec3_largest(step);
    if (contact->spin.coefficient == 0)
        return effect;
    const Vec3 rim_step = resist(&contact->spin, vec3_scale(normal, twist_rim_speed(twist, normal, inertia)),
                                 share / inverse_rim_mass(inertia), contact->normal_force);
    *change += vec3_largest(rim_step);
    return twist_madd(effect, twist_of_rim_impulse(rim_step, inertia), 1);
}

static bool is_static(const Friction *friction) {
    return friction->coefficient > 0 && !friction->is_kinetic;
}

// Returns how much the forces changed the slips. Each contact with static friction would end the same motion
// by itself, so they share the step.
static real iterate(FrictionBalance *balance, FrictionContact *contacts, const HalfSpace *bounds, int count,
                    Inertia inertia) {
    int sharing = 0;
    for (const FrictionContact *contact = contacts; contact < contacts + count; contact++)
        sharing += contact->normal_force > 0 && (is_static(&contact->slip) || is_static(&contact->spin));
    const real share = sharing > 1 ? (real)1 / sharing : 1;
    Twist sum = {0};
    real change = 0;
    for (FrictionContact *contact = contacts; contact < contacts + count; contact++)
        sum = twist_madd(sum, friction_contact_solve(contact, balance->twist, inertia, share, &change), 1);
    balance->unbounded = vec3_add(balance->unbounded, sum.linear);
    if (change > 0)
        half_spaces_reproject(balance->unbounded, bounds, count, &balance->bounded);
    balance->twist = (Twist){balance->bounded.point, vec3_add(balance->twist.angular, sum.angular)};
    return change * inverse_tangential_mass(inertia);
}

// Moves each contact's normal force this share of the way to that of the projection. Returns how far off
// they were.
static real relax_normal_forces(FrictionContact *contacts, int count, const Projection *bounded, real share) {
    real miss = 0;
    for (int i = 0; i < count; i++) {
        real change = contacts[i].preload - contacts[i].normal_force;
        for (int j = 0; j < bounded->count; j++)
            change += bounded->index[j] == i ? bounded->multiplier[j] : 0;
        contacts[i].normal_force += share * change;
        miss += fabs(change);
    }
    return miss;
}

// In a corner each surface's friction loads the other, and the normal forces spiral round their solution.
// They converge fastest with an under-relaxation of 1 / (1 + MU^2), for the greatest MU that is in full use.
static real relaxation(const FrictionContact *contacts, int count) {
    real greatest = 1;
    for (const FrictionContact *contact = contacts; contact < contacts + count; contact++)
        if (contact->slip.coefficient > greatest && contact->normal_force > 0 &&
            !vec3_equal(contact->slip.force, contact->slip.unclamped))
            greatest = contact->slip.coefficient;
    return 1 / (1 + greatest * greatest);
}

FrictionBalance coulomb_solve(FrictionContact *contacts, const HalfSpace *bounds, int count, Twist free,
                              Inertia inertia) {
    FrictionBalance balance = {free, free.linear, .bounded = half_spaces_project(free.linear, bounds, count)};
    const real size = vec3_largest(free.linear) + relax_normal_forces(contacts, count, &balance.bounded, 1);
    balance.twist.linear = balance.bounded.point;
    real progress = 0; // in iterations with the usual relaxation of a half
    real last_error = INFINITY;
    bool relaxed = false;
    for (; progress < ITERATIONS_MAX && balance.iterations < SLOW_ITERATIONS_MAX; balance.iterations++) {
        const real change = iterate(&balance, contacts, bounds, count, inertia),
                   share = relaxed ? relaxation(contacts, count) : 1,
                   miss = relax_normal_forces(contacts, count, &balance.bounded, share);
        progress += 2 * share;
        balance.error = change + miss;
        if (balance.error <= ROUNDING * size || miss > JAM * size)
            break;
        relaxed |= balance.error > CONTRACTION_MAX * last_error;
        last_error = balance.error;
    }
    return balance;
}
