#include "contact/stick_slip.h"

#include "dynamics/constraint.h"
#include "dynamics/force.h"

// A slip begins gradually if the friction that rolling needs is over its bound by less than this share.
#define GRADUAL_EXCESS 0x1p-7

// No segment turns a normal by more than the angle with this cosine.
#define SAME_CONTACT_COSINE 0.9

// So that a guard which trips at the slop finds the state changed.
#define DECISION_SLOP_SHARE 0x1p-3

// Of the ball's speed, and of the surfaces' own creep: see creep_slip.
#define CREEP_SHARE 0x1p-14
#define CREEP_SLIPS 4

// Two surfaces that close or part by a mere creep would rock the ball from one to the other, a million times
// a second. So the slip that this forces on it counts as none.
static real creep_slip(const Manifold *manifold, real speed) {
    const Contact *a = manifold->contacts, *b = a + 1;
    if (manifold->count != 2 || a->primitive->body == b->primitive->body)
        return 0;
    const real creep = fabs(vec3_dot(vec3_sub(a->motion.velocity, b->motion.velocity),
                                     vec3_unit_or_zero(vec3_sub(a->normal, b->normal))));
    return creep <= CREEP_SHARE * speed ? CREEP_SLIPS * creep : 0;
}

// The least growth of a slip or a spin that counts.
static real least_growth(const ContactSolver *solver, const ActiveSet *active, const Contact *contact,
                         const Forces *forces) {
    return (contact->angle_tolerance +
            DECISION_SLOP_SHARE * friction_slop(solver->scale, active->count > 1)) *
           forces->size;
}

// The fastest slip or spin that counts as none.
static real still_speed(const ContactSolver *solver, const Contact *contact, Twist twist, bool several) {
    const Inertia inertia = solver->model->inertia;
    return contact_speed_noise(contact, inertia, solver->scale.speed, twist) +
           friction_slop(solver->scale, several) * solver->scale.speed +
           (several ? creep_slip(&solver->manifold, twist_size(twist, inertia)) : 0);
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
        const real noise = still_speed(solver, contact, twist, active->count > 1);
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
static bool spin_friction_hold(ActiveSet *active, const ContactSolver *solver, Twist twist,
                               unsigned starting) {
    const Model *model = solver->model;
    Forces forces;
    for (int i = 0; starting >> i; i++) {
        const Contact *contact = &active->contacts[i];
        const int sign = spin_sign(active->friction.spin[i]);
        if (!(starting >> i & 1) || sign == 0 || !forces_at(model, active, twist, &forces))
            continue;
        const real growth =
            sign * contact_rim_acceleration(contact, twist, forces.acceleration, model->inertia);
        if (growth <= least_growth(solver, active, contact, &forces)) {
            active->friction.spin[i] = SPIN_HELD;
            return true;
        }
    }
    return false;
}

// Whether it sticks or slips, and what rolling resistance does.

static bool slips_on(const Contact *contact, Inertia inertia, Scale scale, Twist twist) {
    return vec3_length(contact_slip(contact, twist, inertia)) >
           contact_speed_noise(contact, inertia, scale.speed, twist);
}

FrictionContact stick_slip_contact(const ContactSolver *solver, const Contact *contact, Twist twist,
                                   bool several) {
    return friction_contact_make(contact, twist, solver->model->inertia,
                                 still_speed(solver, contact, twist, several));
}

// What sticking leaves of a slip within the slop could roll the ball into a third surface, again and again.
static void halt_within_slop(const Contact *contact, const ContactSolver *solver, Twist *twist) {
    const Inertia inertia = solver->model->inertia;
    const Twist carried = {contact_carried_motion(contact).velocity,
                           inertia.arm > 0 ? contact->motion.spin : twist->angular};
    if (twist_size(twist_madd(*twist, carried, -1), inertia) <= still_speed(solver, contact, *twist, true))
        *twist = carried;
}

// Sticks wherever there is next to no slip. Making that exact may bring another contact to the same.
static void stick(ContactSolution *solution, const ContactSolver *solver, Twist *twist) {
    ActiveSet *active = &solution->active;
    bool *sticks = active->friction.sticks;
    for (bool more = true; more;) {
        more = false;
        for (int i = 0; i < active->count; i++)
            if (solution->friction[i].slip.coefficient > 0 && !sticks[i] &&
                !(solution->friction[i].slip.is_kinetic &&
                  slips_on(&active->contacts[i], solver->model->inertia, solver->scale, *twist)))
                more = sticks[i] = true;
        if (more)
            *twist = constrained_twist(active, *twist, solver->model->inertia, solver->scale.speed);
        if (more && active->count > 1 && contacts_share_a_body(active->contacts, active->count))
            halt_within_slop(active->contacts, solver, twist);
    }
}

// A slip that grows out of a roll keeps the rolling resistance. Without it the ball would grip again at
// once, and could circle for ever at the limit of friction.
static bool has_grown_from_a_roll(const ContactSolver *solver, const Contact *contact,
                                  const FrictionContact *friction) {
    const PackedActiveSet *before = &solver->before;
    const bool is_gradual =
        !friction->slip.is_kinetic &&
        !friction_is_overcome(&friction->slip, (1 + GRADUAL_EXCESS) * friction->normal_force);
    for (int j = 0; j < before->count; j++)
        if (before->friction.rolls[j] && (is_gradual || !before->friction.sticks[j]) &&
            before->ids[j].primitive->body == contact->primitive->body &&
            vec3_dot(before->normals[j], contact->normal) > SAME_CONTACT_COSINE)
            return true;
    return false;
}

// Against the slip; or where there is none yet, against that which static friction cannot prevent.
static void set_kinetic_friction(ContactSolution *solution, const ContactSolver *solver, Twist twist) {
    FrictionState *state = &solution->active.friction;
    for (int i = 0; i < solution->active.count; i++) {
        const Contact *contact = &solution->active.contacts[i];
        const FrictionContact *friction = &solution->friction[i];
        state->rolls[i] = state->sticks[i];
        if (friction->slip.coefficient == 0 ||
            (state->sticks[i] && !friction_is_overcome(&friction->slip, friction->normal_force)))
            continue;
        const Vec3 slip = state->sticks[i] ? vec3_scale(friction->slip.unclamped, -1)
                                           : contact_slip(contact, twist, solver->model->inertia);
        state->resistances[i] = (Resistance){true, vec3_unit(slip)};
        state->sticks[i] = false;
        state->rolls[i] = contact->material.rolling > 0 && has_grown_from_a_roll(solver, contact, friction);
    }
}

// For a ball that does not roll: the direction in which the forces would start it against the rolling
// resistance, or zero.
static Vec3 breakaway(const ActiveSet *active, const ContactSolver *solver, Twist twist) {
    Forces forces;
    if (!forces_at(solver->model, active, twist, &forces))
        return VEC3_ZERO;
    const Vec3 travel = resistance_motion_rate(active, ROLLING_RESISTANCE, twist, forces.acceleration,
                                               solver->model->inertia);
    const real resistance = active_set_rolling_resistance(active, active->friction.normal_forces);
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
        if (force > greatest && active->contacts[i].primitive->body != active->contacts[most].primitive->body)
            most = i;
        greatest = larger(greatest, force);
    }
    return most;
}

// False if the resistance would hold a ball that slips. A centre that is still to rounding is made exactly
// so.
static bool resist_rolling(ActiveSet *active, const ContactSolver *solver, Twist *twist) {
    FrictionState *state = &active->friction;
    const Inertia inertia = solver->model->inertia;
    const bool slips = memcmp(state->rolls, state->sticks, sizeof state->rolls) != 0;
    state->resistances[ROLLING_RESISTANCE] = (Resistance){0};
    state->stationary = false;
    if (inertia.arm == 0 || active_set_rolling_resistance(active, (Vec3){1, 1, 1}) == 0)
        return true;
    state->rolls_on = most_resistant(active);
    Vec3 travel = resistance_motion(active, ROLLING_RESISTANCE, *twist, inertia);
    if (vec3_length(travel) <= still_speed(solver, active->contacts, *twist, active->count > 1)) {
        state->stationary = true;
        if (!slips)
            *twist = constrained_twist(active, *twist, inertia, solver->scale.speed);
        state->stationary = false;
        travel = breakaway(active, solver, *twist);
    }
    state->stationary = vec3_is_zero(travel);
    if (!state->stationary)
        state->resistances[ROLLING_RESISTANCE] = (Resistance){true, vec3_unit(travel)};
    return !(state->stationary && slips);
}

// A slip that has outlasted the roll is a skid.
static void set_rolling_resistance(ActiveSet *active, const ContactSolver *solver, Twist *twist) {
    while (!resist_rolling(active, solver, twist))
        memcpy(active->friction.rolls, active->friction.sticks, sizeof active->friction.rolls);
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
    // The resistance may be all that presses the ball on a surface that pushes it.
    set_rolling_resistance(active, solver, twist);
    active->friction.stationary = false;
    start_spins(active, solver->model, *twist, still);
    return still;
}

// The friction solver is right only to rounding, or to its last iteration. So a slip that is about to begin,
// but would not grow, does not. A skid is first tried with the rolling resistance, since it is at the limit
// of friction; `tried` has a bit for each such contact. True if there was one.
static bool cancel_a_false_slip(ContactSolution *solution, const ContactSolver *solver, Twist twist,
                                unsigned *tried) {
    ActiveSet *active = &solution->active;
    for (int i = 0; i < active->count; i++) {
        const Contact *contact = &active->contacts[i];
        const FrictionContact *friction = &solution->friction[i];
        Forces forces;
        if (!active->friction.resistances[i].on || friction->slip.is_kinetic || friction->normal_force == 0 ||
            !forces_at(solver->model, active, twist, &forces))
            continue;
        const Vec3 growth =
            contact_slip_acceleration(contact, twist, forces.acceleration, solver->model->inertia);
        if (vec3_dot(growth, forces.resistances[i].along) <= least_growth(solver, active, contact, &forces)) {
            if (active->friction.rolls[i] || contact->material.rolling == 0 || *tried >> i & 1)
                active->friction.resistances[i].on = false, active->friction.sticks[i] = true;
            *tried |= 1U << i;
            return active->friction.rolls[i] = true;
        }
    }
    return false;
}

// Surfaces that move differently may leave the ball no way to stick on all of them.
static bool forces_keep_sticking(const ContactSolver *solver, const ActiveSet *active, Twist twist,
                                 const Forces *forces) {
    for (const Contact *contact = active->contacts; contact < active->contacts + active->count; contact++)
        if (active->friction.sticks[contact - active->contacts] &&
            vec3_length(
                contact_slip_acceleration(contact, twist, forces->acceleration, solver->model->inertia)) >
                least_growth(solver, active, contact, forces))
            return false;
    return true;
}

// Coulomb's law may allow a ball on several surfaces both to stick and to begin to slip. It sticks if the
// least friction will do, which is also what keeps a segment going.
static void prefer_sticking(ContactSolution *solution, const ContactSolver *solver, Twist twist) {
    ActiveSet stuck = solution->active;
    bool starts = false;
    for (int i = 0; i < stuck.count; i++)
        if (stuck.friction.resistances[i].on && !solution->friction[i].slip.is_kinetic) {
            stuck.friction.resistances[i].on = false;
            starts = stuck.friction.sticks[i] = stuck.friction.rolls[i] = true;
        }
    Forces forces;
    if (starts && forces_at(solver->model, &stuck, twist, &forces) && forces.reserve >= 0 &&
        forces_keep_sticking(solver, &stuck, twist, &forces))
        solution->active = stuck;
}

// Keeps only the slips, the spins and the travel that the forces do start.
static void settle_starts(ContactSolution *solution, const ContactSolver *solver, Twist *twist,
                          unsigned starting_spins) {
    unsigned tried = 0;
    do
        set_rolling_resistance(&solution->active, solver, twist);
    while (cancel_a_false_slip(solution, solver, *twist, &tried) ||
           spin_friction_hold(&solution->active, solver, *twist, starting_spins));
}

static bool is_admissible(const ActiveSet *active, const ContactSolver *solver, Twist twist) {
    Forces forces;
    return active->count == 1 ||
           (forces_at(solver->model, active, twist, &forces) &&
            forces_are_admissible(solver->model, active, twist, &forces, friction_slop(solver->scale, true)));
}

// The first solution knew the rolling resistance only roughly, so it may have found a grip that does not
// hold.
static void start_missed_slips(ActiveSet *active, const Model *model, Twist twist) {
    FrictionContact contacts[ACTIVE_MAX];
    Forces forces;
    if (!forces_at(model, active, twist, &forces))
        return;
    forces_solve_anew(contacts, model, active, twist, &forces);
    for (int i = 0; i < active->count; i++)
        if (active->friction.sticks[i] && friction_is_overcome(&contacts[i].slip, contacts[i].normal_force)) {
            active->friction.sticks[i] = false;
            active->friction.resistances[i] =
                (Resistance){true, vec3_unit(vec3_scale(contacts[i].slip.unclamped, -1))};
        }
}

// Where Coulomb's problem has no solution, or the iteration has not found it, the state is not admissible.
void stick_slip_solve(ContactSolution *solution, const ContactSolver *solver, Twist *twist) {
    ActiveSet *active = &solution->active;
    FrictionState *state = &active->friction;
    *state = (FrictionState){0};
    if (!solver->model->collider.has_friction)
        return;
    state->present = active_set_has_spin_friction(active, solver->model->inertia);
    for (int i = 0; i < active->count; i++) {
        state->present |= solution->friction[i].slip.coefficient > 0;
        state->normal_forces = vec3_with(state->normal_forces, i, solution->friction[i].normal_force);
    }
    if (!state->present)
        return;
    stick(solution, solver, twist);
    set_kinetic_friction(solution, solver, *twist);
    const unsigned starting = spin_friction_solve(active, solver, twist);
    if (solver->is_seated) {
        state->is_seated = state->stationary = true;
        *twist = constrained_twist(active, *twist, solver->model->inertia, solver->scale.speed);
        return;
    }
    if (active->count > 1)
        prefer_sticking(solution, solver, *twist);
    settle_starts(solution, solver, twist, starting);
    if (is_admissible(active, solver, *twist))
        return;
    start_missed_slips(active, solver->model, *twist);
    settle_starts(solution, solver, twist, starting);
    state->is_frozen = !is_admissible(active, solver, *twist);
    if (state->is_frozen)
        settle_starts(solution, solver, twist, starting);
}

bool stick_slip_any_slip(const ActiveSet *active, Inertia inertia, Scale scale, Twist twist) {
    const Vec3 forces = active->friction.normal_forces;
    for (int i = 0; i < active->count; i++)
        if (vec3_get(forces, i) >= COUPLED_SLOP * vec3_largest(forces) &&
            slips_on(&active->contacts[i], inertia, scale, twist))
            return true;
    return false;
}
