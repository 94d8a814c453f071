#include "contact/stick_slip.h"

#include "dynamics/constraint.h"
#include "dynamics/force.h"

// The step of a difference quotient, relative to the time in which things change: about half the digits each.
#define DIFFERENCE_STEP (16 * REAL_SQRT_EPSILON)

// Rolling at the very limit of friction.
//
// Rolling resistance can slow a ball until it needs more friction than there is, as on the wall of a bowl.
// But a ball that slips has no such resistance, and would stick again at once. In the limit of that chatter
// it rolls on, with just the share of the resistance that keeps it at the limit (Filippov 1960).

static real most_friction(const ActiveSet *active, const Forces *forces) {
    return active->contacts[0].material.friction * forces->normal_forces.x;
}

static real spare_friction(const ActiveSet *active, const Forces *forces) {
    return most_friction(active, forces) - vec3_length(forces->friction);
}

// How fast the spare friction grows with this much of the resistance left out, over a very short time.
static real spare_rate(const Model *model, ActiveSet active, Twist twist, real relief, real time) {
    Contact *contact = &active.contacts[0];
    Forces now, soon;
    active.friction.relief = relief;
    contact_bend_ahead(contact, VEC3_ZERO); // so that both have the same rounding
    if (!forces_at(model, &active, twist, &now))
        return 0;
    const Vec3 surface = contact_surface_acceleration(contact, twist.linear);
    const Vec3 turning = contact_normal_rate(contact, twist.linear);
    contact_bend_ahead(contact, vec3_scale(contact_travel(contact, twist.linear), time));
    contact->normal = vec3_unit(vec3_madd(contact->normal, turning, time));
    contact->motion.velocity = vec3_madd(contact->motion.velocity, surface, time);
    if (!forces_at(model, &active, twist_madd(twist, now.acceleration, time), &soon))
        return 0;
    return (spare_friction(&active, &soon) - spare_friction(&active, &now)) / time;
}

// For a ball that sticks to one surface, against rolling resistance. If it is at that limit, sets the
// relief for a step, and is true.
static bool friction_limit_relieve(ActiveSet *active, const Model *model, Twist twist) {
    const real speed = vec3_length(contact_travel(active->contacts, twist.linear));
    Forces forces;
    if (speed == 0 || !forces_at(model, active, twist, &forces))
        return false;
    const real band = STEP_TURN * most_friction(active, &forces), spare = spare_friction(active, &forces);
    if (!(fabs(spare) < band))
        return false;
    const real instant =
        DIFFERENCE_STEP / (forces.net_size / speed + speed * active->contacts[0].curvature_scale);
    const real resisted = spare_rate(model, *active, twist, 0, instant),
               relieved = spare_rate(model, *active, twist, 1, instant);
    // A slip that would grow far more slowly than the resistance acts cannot be told from none, so it waits
    // too.
    if ((relieved - resisted) * instant <= FORCE_ERROR * forces.size || relieved <= STEP_TURN * resisted ||
        (resisted >= 0 && spare >= 0))
        return false;
    // What keeps the spare friction as it is, and what takes it back to zero in one step.
    active->friction.relief = smaller(larger(resisted / (resisted - relieved) - spare / band, 0), 1);
    active->friction.relief_time = band / (relieved - resisted);
    return true;
}

// Whether the ball turns about the normal of each active contact that has spin friction, or is held.

// The speed of the rim about a normal, if the ball has a unit of speed in the best way that its constraints
// allow. It is small where a ball rolls in a shallow groove, and 0 where they forbid that spin.
static real spin_mobility(const Constraints *constraints, const Contact *contact, Inertia inertia) {
    const Twist response = constraints_on_change(constraints, twist_of_rim_impulse(contact->normal, inertia));
    return sqrt(larger(twist_rim_speed(response, contact->normal, inertia), 0));
}

static uint8_t against(real speed) {
    return speed > 0 ? SPIN_POSITIVE : SPIN_NEGATIVE;
}

// Holds the spins that are zero to rounding. Returns a bit for each.
static unsigned classify(ActiveSet *active, const ContactSolver *solver, Twist twist) {
    const Inertia inertia = solver->model->inertia;
    Constraints constraints;
    unsigned still = 0;
    constraints_build(&constraints, active, twist, inertia);
    for (int i = 0; i < active->count; i++) {
        const Contact *contact = &active->contacts[i];
        if (contact->material.spin_friction == 0)
            continue;
        const real speed = contact_rim_speed(contact, twist, inertia);
        const real noise = contact_speed_noise(contact, inertia, solver->scale.speed, twist);
        const bool is_still =
            fabs(speed) <=
            noise * smaller(spin_mobility(&constraints, contact, inertia), 1) + RESIDUE * solver->scale.speed;
        active->friction.spin[i] = is_still ? (uint8_t)SPIN_HELD : against(speed);
        still |= (unsigned)is_still << i;
    }
    return still;
}

// As the spin would change without friction on these contacts.
static void start_spins(ActiveSet *active, const Model *model, Twist twist, unsigned still) {
    Forces forces;
    for (int i = 0; i < active->count; i++)
        if (still >> i & 1)
            active->friction.spin[i] = SPIN_FREE;
    const bool solved = forces_at(model, active, twist, &forces);
    for (int i = 0; i < active->count; i++)
        if (still >> i & 1)
            active->friction.spin[i] =
                solved ? against(contact_rim_acceleration(&active->contacts[i], twist, forces.acceleration,
                                                          model->inertia))
                       : (uint8_t)SPIN_HELD;
}

// Holds one of these starting spins that would not grow. True if there was one.
static bool spin_friction_hold(ActiveSet *active, const Model *model, Twist twist, unsigned starting) {
    Forces forces;
    for (int i = 0; starting >> i; i++) {
        const Contact *contact = &active->contacts[i];
        const int sign = spin_sign(active->friction.spin[i]);
        if (!(starting >> i & 1) || sign == 0 || !forces_at(model, active, twist, &forces))
            continue;
        const real growth =
            sign * contact_rim_acceleration(contact, twist, forces.acceleration, model->inertia);
        // A step holds the force constant, and would soon undo a spin that grows by less than its own error.
        const real error =
            contact->angle_tolerance * forces.size +
            (active_set_is_stepwise(active) ? STEP_TURN * vec3_get(forces.spin_friction, i) : 0);
        if (growth <= error) {
            active->friction.spin[i] = SPIN_HELD;
            return true;
        }
    }
    return false;
}

// Sets the friction against each spin. Where there is none to rounding, it makes that exact and sets the
// friction against the spin that the other forces would start. Returns a bit for each contact where it did
// so.
static unsigned spin_friction_solve(ActiveSet *active, const ContactSolver *solver, Twist *twist) {
    if (!active_set_has_spin_friction(active, solver->model->inertia))
        return 0;
    memset(active->friction.spin, SPIN_FREE, sizeof active->friction.spin);
    const unsigned still = classify(active, solver, *twist);
    if (!still)
        return 0;
    *twist = constrained_twist(active, *twist, solver->model->inertia, solver->scale.speed);
    if (solver->model->inertia.arm * vec3_length(twist->angular) <= RESIDUE * solver->scale.speed)
        twist->angular = VEC3_ZERO;
    start_spins(active, solver->model, *twist, still);
    while (spin_friction_hold(active, solver->model, *twist, still))
        continue;
    return still;
}

// Whether it sticks or slips, and what rolling resistance does.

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
