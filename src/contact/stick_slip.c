#include "contact/stick_slip.h"

#include "contact/friction_limit.h"
#include "contact/spin_friction.h"
#include "dynamics/constraint.h"
#include "dynamics/force.h"
#include "dynamics/tolerance.h"

static bool slips_on(const Contact *contact, Inertia inertia, Scale scale, Twist twist, real allowed) {
    return vec3_length(contact_slip(contact, twist, inertia)) >
           allowed + contact_speed_noise(contact, inertia, scale.speed, twist);
}

// In steps on several surfaces. Where these move, they can keep a slip swinging for ever, at so many times
// the drift of a step.
#define SWINGING_DRIFTS 4

static real negligible_slip(const ContactSolver *solver, Twist twist) {
    const real speed = twist_size(twist, solver->model->inertia),
               least = SETTLE_DEFAULT * solver->scale.speed;
    return solver->manifold.moves ? SWINGING_DRIFTS * (STEP_DRIFT * speed + least)
                                  : STEP_SLIP * speed + least;
}

FrictionContact stick_slip_contact(const ContactSolver *solver, const Contact *contact, Twist twist,
                                   bool several) {
    const Inertia inertia = solver->model->inertia;
    const Vec3 normal = contact->normal;
    const real allowed =
        several ? negligible_slip(solver, twist_relative(twist, contact->motion.velocity)) : 0;
    if (slips_on(contact, inertia, solver->scale, twist, allowed))
        return (FrictionContact){normal, contact->material.friction,
                                 .bias = vec3_unit(contact_slip(contact, twist, inertia)), .slipping = true};
    const Vec3 turning = vec3_scale(vec3_across(contact_slip_rate(contact, twist), normal), inertia.arm);
    return (FrictionContact){
        normal, contact->material.friction,
        .bias = vec3_sub(turning, vec3_across(contact_surface_acceleration(contact, twist.linear), normal))};
}

// Sticks wherever there is next to no slip. Making that exact may bring another contact to the same.
static void stick(ContactSolution *solution, const ContactSolver *solver, Twist *twist) {
    ActiveSet *active = &solution->active;
    bool *sticks = active->friction.sticks;
    for (bool more = true; more;) {
        more = false;
        for (int i = 0; i < active->count; i++)
            if (solution->friction[i].coefficient > 0 && !sticks[i] &&
                !(solution->friction[i].slipping &&
                  slips_on(&active->contacts[i], solver->model->inertia, solver->scale, *twist, 0)))
                more = sticks[i] = true;
        if (more)
            *twist = constrained_twist(active, *twist, solver->model->inertia, solver->scale.speed);
    }
}

// Against the slip; or where there is none yet, against that which static friction cannot prevent.
static void set_kinetic_friction(ContactSolution *solution, Inertia inertia, Twist twist) {
    FrictionState *state = &solution->active.friction;
    for (int i = 0; i < solution->active.count; i++) {
        const FrictionContact *friction = &solution->friction[i];
        const real most = friction->coefficient * friction->normal_force;
        if (friction->coefficient == 0 ||
            (state->sticks[i] && (friction->slipping || vec3_length(friction->unclamped) <= most)))
            continue;
        const Vec3 slip = state->sticks[i] ? vec3_scale(friction->unclamped, -1)
                                           : contact_slip(&solution->active.contacts[i], twist, inertia);
        state->resistances[i] = (Resistance){true, vec3_unit(slip)};
        state->sticks[i] = false;
    }
}

// For a ball whose centre is still, to rounding. Makes it exactly so, and returns the direction in which the
// forces would move it against this much rolling resistance, or zero.
static Vec3 breakaway(ActiveSet *active, const ContactSolver *solver, Twist *twist, real resistance) {
    Forces forces;
    active->friction.stationary = true;
    *twist = constrained_twist(active, *twist, solver->model->inertia, solver->scale.speed);
    active->friction.stationary = false;
    if (!forces_at(solver->model, active, *twist, &forces))
        return VEC3_ZERO;
    const Vec3 travel =
        resistance_motion_rate(active, ROLLING_RESISTANCE, forces.acceleration, solver->model->inertia);
    return vec3_length(travel) <= resistance + active->contacts[0].angle_tolerance * forces.size ? VEC3_ZERO
                                                                                                 : travel;
}

// Where the surfaces move apart from one another, the travel is over the one that resists it most.
static uint8_t most_resistant(const ActiveSet *active) {
    uint8_t most = 0;
    real greatest = 0;
    for (uint8_t i = 0; i < active->count; i++) {
        const real force =
            active_set_rolling_resistance(active, vec3_times(vec3_axis(i), active->friction.normal_forces));
        if (force > greatest &&
            active->contacts[i].primitive->mover != active->contacts[most].primitive->mover)
            most = i;
        greatest = larger(greatest, force);
    }
    return most;
}

static void set_rolling_resistance(ActiveSet *active, const ContactSolver *solver, Twist *twist) {
    FrictionState *state = &active->friction;
    const Inertia inertia = solver->model->inertia;
    state->resistances[ROLLING_RESISTANCE] = (Resistance){0};
    state->stationary = false;
    if (inertia.arm == 0 || active_set_rolling_resistance(active, (Vec3){1, 1, 1}) == 0)
        return;
    state->rolls_on = most_resistant(active);
    Vec3 travel = resistance_motion(active, ROLLING_RESISTANCE, *twist, inertia);
    if (vec3_length(travel) <=
        contact_speed_noise(&active->contacts[0], inertia, solver->scale.speed, *twist))
        travel =
            breakaway(active, solver, twist, active_set_rolling_resistance(active, state->normal_forces));
    state->stationary = vec3_is_zero(travel);
    if (!state->stationary)
        state->resistances[ROLLING_RESISTANCE] = (Resistance){true, vec3_unit(travel)};
}

// The friction solver is right only to rounding, or to its last iteration. So a slip that is about to begin,
// but would not grow, does not. True if there was one.
static bool cancel_a_false_slip(ContactSolution *solution, const Model *model, Twist twist) {
    ActiveSet *active = &solution->active;
    for (int i = 0; i < active->count; i++) {
        const Contact *contact = &active->contacts[i];
        const FrictionContact *friction = &solution->friction[i];
        Forces forces;
        if (!active->friction.resistances[i].on || friction->slipping || friction->normal_force == 0 ||
            !forces_at(model, active, twist, &forces))
            continue;
        const Vec3 growth =
            vec3_add(twist_tangential(forces.acceleration, contact->normal, model->inertia), friction->bias);
        // A step holds the force constant, and would soon undo a slip that grows by less than its own error.
        const real error = contact->angle_tolerance * forces.size +
                           (active_set_is_stepwise(active) ? STEP_TURN * forces.resistances[i].force : 0);
        if (vec3_dot(growth, forces.resistances[i].along) <= error) {
            active->friction.resistances[i].on = false;
            return active->friction.sticks[i] = true;
        }
    }
    return false;
}

// The least distance of a contact's force from its friction cone, as a share of all the normal forces, times
// what they add up to. In a thin crease that is far less than they are.
static real reserve_of(const ContactSolution *solution) {
    const ActiveSet *active = &solution->active;
    real least = INFINITY, total = 0;
    Vec3 sum = VEC3_ZERO;
    for (int i = 0; i < RESISTANCES; i++)
        if (active->friction.resistances[i].on ||
            (i < active->count && spin_sign(active->friction.spin[i]) != 0))
            return 0;
    for (int i = 0; i < active->count; i++) {
        const FrictionContact *contact = &solution->friction[i];
        least = smaller(least, contact->coefficient > 0 ? (contact->coefficient * contact->normal_force -
                                                           vec3_length(contact->force)) /
                                                              (1 + contact->coefficient)
                                                        : contact->normal_force);
        total += contact->normal_force;
        sum = vec3_madd(sum, contact->normal, contact->normal_force);
    }
    return least > 0 ? least / total * vec3_length(sum) : 0;
}

void stick_slip_solve(ContactSolution *solution, const ContactSolver *solver, Twist *twist) {
    ActiveSet *active = &solution->active;
    FrictionState *state = &active->friction;
    *state = (FrictionState){0};
    if (!solver->model->collider.has_friction)
        return;
    state->present = active_set_has_spin_friction(active, solver->model->inertia);
    for (int i = 0; i < active->count; i++) {
        state->present |= solution->friction[i].coefficient > 0;
        state->normal_forces = vec3_with(state->normal_forces, i, solution->friction[i].normal_force);
    }
    if (!state->present)
        return;
    stick(solution, solver, twist);
    if (active->count == 1 && state->sticks[0]) {
        spin_friction_solve(active, solver, twist);
        set_rolling_resistance(active, solver, twist);
        if (state->resistances[ROLLING_RESISTANCE].on &&
            friction_limit_relieve(active, solver->model, *twist))
            return;
    }
    set_kinetic_friction(solution, solver->model->inertia, *twist);
    const unsigned starting = spin_friction_solve(active, solver, twist);
    do
        set_rolling_resistance(active, solver, twist);
    while (cancel_a_false_slip(solution, solver->model, *twist) ||
           spin_friction_hold(active, solver->model, *twist, starting));
    if (active_set_is_stepwise(active) && solver->manifold.moves)
        state->reserve = reserve_of(solution);
}

bool stick_slip_any_slip(const ActiveSet *active, Inertia inertia, Scale scale, Twist twist) {
    for (int i = 0; i < active->count; i++)
        if (slips_on(&active->contacts[i], inertia, scale, twist, 0))
            return true;
    return false;
}
