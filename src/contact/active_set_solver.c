#include "contact/active_set_solver.h"

// Dropping one slow rebound can bring the ball onto another surface, up to a corner of three.
enum { DROPS_MAX = ACTIVE_MAX + 1 };

// Rebounds of --settle off the three faces of a square corner add up to less than this many times it.
#define SETTLE_SUM_MAX 2

// A slip begins gradually if the friction that rolling needs is over its bound by less than this share.
#define GRADUAL_EXCESS 0x1p-7

// No segment turns a normal by more than the angle with this cosine.
#define SAME_CONTACT_COSINE 0.9

// A slip starts at this share of the slop, so that a guard which trips at the slop finds the state changed.
#define DECISION_SLOP_SHARE 0x1p-3

// A creep is at most this share of the ball's speed, and forces a slip of up to so many times itself.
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

// The fastest slip or spin that counts as none. `several` is true if other contacts may bear a force.
static real still_speed(const ContactSolver *solver, const Contact *contact, Twist twist, bool several) {
    const Inertia inertia = solver->model->inertia;
    return contact_speed_noise(contact, inertia, solver->scale.speed, twist) +
           friction_slop(solver->scale, several) * solver->scale.speed +
           (several ? creep_slip(&solver->manifold, twist_size(twist, inertia)) : 0);
}

static FrictionContact friction_of(const ContactSolver *solver, const Contact *contact, Twist twist,
                                   bool several) {
    return friction_contact_make(contact, twist, solver->model->inertia,
                                 still_speed(solver, contact, twist, several));
}

// Stick or slip. Coulomb's problem has been solved by iteration, so only roughly. That gives a first friction
// state, which the exact forces of that state then correct.

typedef struct {
    const ContactSolver *solver;
    Inertia inertia;
    ActiveSet *active;
    FrictionState *state;            // of that set
    const FrictionContact *friction; // as the iteration left it
    Twist twist;
    bool spin_starts[ACTIVE_MAX]; // there is no spin about this normal yet
} StickSlip;

static bool find_forces(const StickSlip *choice, Forces *forces) {
    return forces_at(choice->solver->model, choice->active, choice->twist, forces);
}

static void constrain(StickSlip *choice) {
    choice->twist =
        constrained_twist(choice->active, choice->twist, choice->inertia, choice->solver->scale.speed);
}

// The least growth of a slip or a spin that counts.
static real least_growth(const StickSlip *choice, int i, const Forces *forces) {
    const real slop = friction_slop(choice->solver->scale, choice->active->count > 1);
    return (choice->active->contacts[i].angle_tolerance + DECISION_SLOP_SHARE * slop) * forces->size;
}

// What sticking leaves of a slip within the slop could roll the ball into a third surface, again and again.
static void halt_within_slop(StickSlip *choice) {
    const Contact *contact = choice->active->contacts;
    Twist carried = contact_carried_twist(contact);
    carried.angular = choice->inertia.arm > 0 ? carried.angular : choice->twist.angular;
    if (twist_size(twist_madd(choice->twist, carried, -1), choice->inertia) <=
        still_speed(choice->solver, contact, choice->twist, true))
        choice->twist = carried;
}

// Sticks wherever there is next to no slip. Making that exact may end the slip at another contact too.
static void stick(StickSlip *choice) {
    const ActiveSet *active = choice->active;
    for (bool more = true; more;) {
        more = false;
        for (int i = 0; i < active->count; i++) {
            const Friction *slip = &choice->friction[i].slip;
            if (slip->coefficient > 0 && !choice->state->sticks[i] &&
                !(slip->is_kinetic && contact_slips(&active->contacts[i], choice->inertia,
                                                    choice->solver->scale.speed, choice->twist)))
                more = choice->state->sticks[i] = true;
        }
        if (more)
            constrain(choice);
        if (more && active->count > 1 && active_set_is_one_body(active))
            halt_within_slop(choice);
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

// Kinetic friction acts against the slip; or where there is none yet, against the slip that static friction
// cannot prevent.
static void set_kinetic_friction(StickSlip *choice) {
    FrictionState *state = choice->state;
    for (int i = 0; i < choice->active->count; i++) {
        const Contact *contact = &choice->active->contacts[i];
        const FrictionContact *friction = &choice->friction[i];
        state->rolls[i] = state->sticks[i];
        if (friction->slip.coefficient == 0 ||
            (state->sticks[i] && !friction_is_overcome(&friction->slip, friction->normal_force)))
            continue;
        friction_set_slipping(state, i,
                              state->sticks[i] ? vec3_scale(friction->slip.unclamped, -1)
                                               : contact_slip(contact, choice->twist, choice->inertia));
        state->rolls[i] =
            contact->material.rolling > 0 && has_grown_from_a_roll(choice->solver, contact, friction);
    }
}

// For a ball whose centre is still: the acceleration a of the travel without rolling resistance, if
// |a| > C N, and else zero.
static Vec3 breakaway(const StickSlip *choice) {
    const ActiveSet *active = choice->active;
    Forces forces;
    if (!find_forces(choice, &forces))
        return VEC3_ZERO;
    const Vec3 travel = resistance_motion_rate(active, ROLLING_RESISTANCE, choice->twist, forces.acceleration,
                                               choice->inertia);
    const real most = active_set_rolling_resistance(active, active->friction.normal_forces) +
                      active->contacts[0].angle_tolerance * forces.size;
    return vec3_length(travel) <= most ? VEC3_ZERO : travel;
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
static bool resist_rolling(StickSlip *choice) {
    const ActiveSet *active = choice->active;
    FrictionState *state = choice->state;
    const bool slips = active_set_slips_in_a_roll(active);
    state->resists[ROLLING_RESISTANCE] = state->stationary = false;
    if (choice->inertia.arm == 0 || active_set_rolling_resistance(active, (Vec3){1, 1, 1}) == 0)
        return true;
    state->rolls_on = most_resistant(active);
    Vec3 travel = resistance_motion(active, ROLLING_RESISTANCE, choice->twist, choice->inertia);
    if (vec3_length(travel) <=
        still_speed(choice->solver, active->contacts, choice->twist, active->count > 1)) {
        state->stationary = true;
        if (!slips)
            constrain(choice);
        state->stationary = false;
        travel = breakaway(choice);
    }
    state->stationary = vec3_is_zero(travel);
    state->resists[ROLLING_RESISTANCE] = !state->stationary;
    state->directions[ROLLING_RESISTANCE] = state->stationary ? VEC3_ZERO : vec3_unit(travel);
    return !(state->stationary && slips);
}

// A slip that has outlasted the roll is a skid, and loses the rolling resistance.
static void set_rolling_resistance(StickSlip *choice) {
    while (!resist_rolling(choice))
        memcpy(choice->state->rolls, choice->state->sticks, sizeof choice->state->rolls);
}

static uint8_t spin_state(real rim_speed) {
    return rim_speed > 0 ? SPIN_POSITIVE : SPIN_NEGATIVE;
}

// Holds each spin that is zero to rounding, and sets friction against the others. True if one is held. The
// mobility is the most rim speed that the constraints allow for a unit of the ball's speed. It is small in a
// shallow groove.
static bool classify_spins(StickSlip *choice) {
    const ActiveSet *active = choice->active;
    const Inertia inertia = choice->inertia;
    Constraints constraints;
    bool holds = false;
    constraints_build(&constraints, active, false, choice->twist, inertia);
    for (int i = 0; i < active->count; i++) {
        const Contact *contact = &active->contacts[i];
        if (contact->material.spin_friction == 0)
            continue;
        const Twist response =
            constraints_project(&constraints, ON_CHANGE, twist_of_rim_impulse(contact->normal, inertia));
        const real mobility = sqrt(larger(twist_rim_speed(response, contact->normal, inertia), 0)),
                   speed = contact_rim_speed(contact, choice->twist, inertia),
                   noise = still_speed(choice->solver, contact, choice->twist, active->count > 1);
        choice->spin_starts[i] =
            fabs(speed) <= noise * smaller(mobility, 1) + RESIDUE * choice->solver->scale.speed;
        choice->state->spin[i] = choice->spin_starts[i] ? (uint8_t)SPIN_HELD : spin_state(speed);
        holds |= choice->spin_starts[i];
    }
    return holds;
}

static real spin_rate(const StickSlip *choice, int i, const Forces *forces) {
    return contact_rim_acceleration(&choice->active->contacts[i], choice->twist, forces->acceleration,
                                    choice->inertia);
}

// Makes the held spins exactly zero, and sets friction against the spins that the other forces would start.
static void start_spins(StickSlip *choice) {
    FrictionState *state = choice->state;
    constrain(choice);
    if (choice->inertia.arm * vec3_length(choice->twist.angular) <= RESIDUE * choice->solver->scale.speed)
        choice->twist.angular = VEC3_ZERO;
    // The resistance may be all that presses the ball on a surface that pushes it.
    set_rolling_resistance(choice);
    state->stationary = false;
    for (int i = 0; i < ACTIVE_MAX; i++)
        if (choice->spin_starts[i])
            state->spin[i] = SPIN_FREE;
    Forces forces;
    const bool solved = find_forces(choice, &forces);
    for (int i = 0; i < ACTIVE_MAX; i++)
        if (choice->spin_starts[i])
            state->spin[i] = solved ? spin_state(spin_rate(choice, i, &forces)) : (uint8_t)SPIN_HELD;
}

// A slip or a spin that is about to begin, but would not grow, does not begin. A skid is first tried with the
// rolling resistance, since it is at the limit of friction; `tried` marks those. True if one was cancelled.
static bool cancel_a_false_start(StickSlip *choice, bool tried[ACTIVE_MAX]) {
    const ActiveSet *active = choice->active;
    FrictionState *state = choice->state;
    Forces forces;
    for (int i = 0; i < active->count; i++)
        if (state->resists[i] && !choice->friction[i].slip.is_kinetic &&
            choice->friction[i].normal_force != 0 && find_forces(choice, &forces) &&
            slip_growth(active, i, choice->twist, &forces, choice->inertia) <=
                least_growth(choice, i, &forces)) {
            if (state->rolls[i] || active->contacts[i].material.rolling == 0 || tried[i])
                friction_set_sticking(state, i);
            state->rolls[i] = tried[i] = true;
            return true;
        }
    for (int i = 0; i < active->count; i++) {
        const int sign = spin_sign(state->spin[i]);
        if (choice->spin_starts[i] && sign != 0 && find_forces(choice, &forces) &&
            sign * spin_rate(choice, i, &forces) <= least_growth(choice, i, &forces)) {
            state->spin[i] = SPIN_HELD;
            return true;
        }
    }
    return false;
}

// Keeps only the slips, the spins and the travel that the forces do start. True if that state is admissible.
static bool cancel_false_starts(StickSlip *choice) {
    bool tried[ACTIVE_MAX] = {false};
    do
        set_rolling_resistance(choice);
    while (cancel_a_false_start(choice, tried));
    Forces forces;
    return choice->active->count == 1 || choice->state->is_frozen ||
           (find_forces(choice, &forces) &&
            forces_are_admissible(choice->solver->model, choice->active, choice->twist, &forces,
                                  friction_slop(choice->solver->scale, true)));
}

// Where Coulomb's problem has no solution, or the iteration has not found it, no state is admissible, and
// friction is frozen.
static void choose_starts(StickSlip *choice) {
    if (cancel_false_starts(choice))
        return;
    // The first solution knew the rolling resistance only roughly, so it may have found a grip that does not
    // hold.
    Forces forces;
    if (find_forces(choice, &forces))
        forces_start_slips(choice->solver->model, choice->active, choice->twist, &forces);
    choice->state->is_frozen = !cancel_false_starts(choice);
    if (choice->state->is_frozen)
        cancel_false_starts(choice);
}

void stick_slip_solve(ContactSolution *solution, const ContactSolver *solver, Twist *twist) {
    ActiveSet *active = &solution->active;
    FrictionState *state = &active->friction;
    *state = (FrictionState){0};
    if (!solver->model->collider.has_friction)
        return;
    StickSlip choice = {solver, solver->model->inertia, active, state, solution->friction, .twist = *twist};
    bool resists_spin = false;
    for (int i = 0; i < active->count; i++) {
        resists_spin |= active->contacts[i].material.spin_friction > 0 && choice.inertia.arm > 0;
        state->present |= resists_spin || solution->friction[i].slip.coefficient > 0;
        state->normal_forces = vec3_with(state->normal_forces, i, solution->friction[i].normal_force);
    }
    if (!state->present)
        return;
    stick(&choice);
    set_kinetic_friction(&choice);
    if (resists_spin && classify_spins(&choice))
        start_spins(&choice);
    if (solver->is_seated) {
        state->is_seated = state->stationary = true;
        constrain(&choice);
    } else {
        choose_starts(&choice);
    }
    *twist = choice.twist;
}

// The contacts that push. Without friction the acceleration is the nearest to the free one that closes no
// gap, and the multipliers of that projection are the normal forces.

// The nearest velocity along the active contacts that enters none of the others.
static Vec3 velocity_along_and_clear(const ActiveSet *active, ContactSolver *solver, Vec3 velocity) {
    HalfSpace *bounds = solver->bounds.items;
    const real speed = vec3_length(velocity);
    int count = contact_solver_gather(solver, velocity, speed, INFINITY);
    for (int i = 0; i < active->count; i++)
        bounds[count++] = half_space_opposite(contact_velocity_bound(&active->contacts[i], speed));
    return active_set_velocity_along(active, half_spaces_project(velocity, bounds, count).point);
}

// Sets the bounds on the acceleration, for the contacts that the ball leaves no faster than `slow`. Returns
// how many.
static int collect_bounds(ContactSolver *solver, Twist twist, Vec3 free, real slow) {
    const int count = contact_solver_gather(solver, twist.linear, vec3_length(twist.linear), slow);
    for (int i = 0; i < count; i++) {
        const Contact *contact = solver->sources.items[i];
        // The air's force against the rebound itself would never close the gap.
        const real rebound = contact_separating_speed(contact, twist.linear);
        const Twist level = {vec3_madd(twist.linear, contact->normal, -rebound), twist.angular};
        solver->bounds.items[i] = contact_acceleration_bound(contact, twist.linear, free);
        solver->bounds.items[i].offset +=
            vec3_dot(contact->normal, vec3_sub(free, free_acceleration(solver->model->shot, level)));
    }
    return count;
}

// The free acceleration plus the greatest rolling resistance, C N against the travel, which slows the spin in
// step. That may be all that presses the ball on a surface that pushes it along.
static Twist with_rolling_resistance(const ContactSolver *solver, int count, Twist twist, Vec3 free) {
    const Inertia inertia = solver->model->inertia;
    Twist resisted = {free, VEC3_ZERO};
    real greatest = 0;
    for (int i = 0; inertia.arm > 0 && i < count; i++) {
        const Contact *contact = contact_solver_roughest(solver, i);
        const Vec3 travel = vec3_across(contact_travel(contact, twist.linear), contact->normal);
        const real force = contact->material.rolling * contact_pressing(contact, twist.linear, free);
        if (force <= greatest || solver->friction.items[i].slip.is_kinetic ||
            contact->material.friction == 0 ||
            vec3_length(travel) <= contact_speed_noise(contact, inertia, solver->scale.speed, twist))
            continue;
        const Vec3 slowing = vec3_scale(vec3_unit(travel), -force);
        resisted =
            (Twist){vec3_add(free, slowing), vec3_divide(vec3_cross(contact->normal, slowing), inertia.arm)};
        greatest = force;
    }
    return resisted;
}

// A seated ball has the normal forces that it would have without friction, as long as those hold it in its
// seat and it slips against one of them.
static bool stays_seated(const ContactSolver *solver, const Projection *seated, Vec3 free) {
    const Vec3 carried = contact_carried_motion(solver->manifold.contacts).acceleration;
    bool slips = false;
    for (int j = 0; j < seated->count; j++) {
        const Friction *slip = &solver->friction.items[seated->index[j]].slip;
        slips |= slip->is_kinetic && slip->coefficient > 0;
    }
    return slips && vec3_distance(seated->point, carried) <= COUPLED_SLOP * vec3_length(free);
}

// The multipliers are the normal forces on the solver's bounds. Friction on one may press the ball on
// another.
static Projection normal_forces(ContactSolver *solver, int count, Twist twist, Vec3 free) {
    if (!solver->model->collider.has_friction || count == 0)
        return half_spaces_project(free, solver->bounds.items, count);
    const Contact *first = solver->sources.items[0];
    bool several = false, is_pushed = false;
    for (int i = 1; i < count; i++) {
        const Contact *other = solver->sources.items[i];
        several |= !contacts_flush(first, other);
        is_pushed |= !contacts_flush(first, other) && first->primitive->body != other->primitive->body;
    }
    for (int i = 0; i < count; i++)
        solver->friction.items[i] = friction_of(solver, contact_solver_roughest(solver, i), twist, several);
    if (solver->is_seated) {
        const Projection seated = half_spaces_project(free, solver->bounds.items, count);
        solver->is_seated = stays_seated(solver, &seated, free);
        if (solver->is_seated)
            return seated;
    }
    const Twist load =
        is_pushed ? with_rolling_resistance(solver, count, twist, free) : (Twist){free, VEC3_ZERO};
    return contact_solver_balance(solver, load, count).bounded;
}

static void activate_pressed(ContactSolution *solution, ContactOnset *onset, ContactSolver *solver,
                             real slow) {
    const Vec3 free = free_acceleration(solver->model->shot, onset->twist);
    const int count = collect_bounds(solver, onset->twist, free, slow);
    const Projection pressed = normal_forces(solver, count, onset->twist, free);
    const bool has_friction = solver->model->collider.has_friction;
    real total = 0, hop_height = 0;
    solution->active.count = pressed.count;
    onset->force = VEC3_ZERO;
    for (int j = 0; j < pressed.count; j++) {
        const int i = pressed.index[j];
        const Contact *contact = has_friction ? contact_solver_roughest(solver, i) : solver->sources.items[i];
        solution->active.contacts[j] = *contact;
        if (has_friction)
            solution->friction[j] = solver->friction.items[i];
        if (solver->is_seated)
            solution->friction[j].normal_force = pressed.multiplier[j];
        onset->force = vec3_madd(onset->force, contact->normal, pressed.multiplier[j]);
        total += pressed.multiplier[j];
        hop_height = larger(hop_height, contact->hop_height);
    }
    onset->least_rebound = sqrt(2 * total * hop_height);
}

static ContactOnset drop_slow_rebounds(ContactSolution *solution, ContactSolver *solver, Twist twist,
                                       real slow) {
    ContactOnset onset = {.twist = twist};
    Vec3 *velocity = &onset.twist.linear;
    const real rounding = ROUNDING * vec3_length(*velocity);
    for (int drop = 0; drop < DROPS_MAX; drop++) {
        activate_pressed(solution, &onset, solver, slow);
        if (solution->active.count == 0)
            break;
        const Vec3 before = *velocity;
        *velocity = velocity_along_and_clear(&solution->active, solver, before);
        if (vec3_length(*velocity) <= rounding)
            *velocity = VEC3_ZERO;
        if (vec3_distance(*velocity, before) <= rounding)
            break;
    }
    return onset;
}

ContactOnset active_set_solve(ContactSolution *solution, ContactSolver *solver, Twist twist, real settle) {
    ContactOnset onset = {.twist = twist};
    solution->active.count = 0;
    if (solver->manifold.count > 0) {
        onset = drop_slow_rebounds(solution, solver, twist,
                                   larger(settle, unresolved_rebound_bound(solver, twist)));
        // A ball that shoots out of a thin wedge leaves each side slowly. Dropping both rebounds would stop
        // it.
        if (vec3_distance(onset.twist.linear, twist.linear) >
            larger(SETTLE_SUM_MAX * settle, onset.least_rebound))
            onset = drop_slow_rebounds(solution, solver, twist, 0);
        onset.rebound = vec3_sub(twist.linear, onset.twist.linear);
    }
    stick_slip_solve(solution, solver, &onset.twist);
    return onset;
}

void active_set_add(ContactSolution *solution, const ContactSolver *solver, const Contact *contact,
                    Twist *twist) {
    ActiveSet *active = &solution->active;
    FrictionContact *friction = &solution->friction[active->count];
    Forces forces;
    *friction = friction_of(solver, contact, *twist, active->count > 0);
    if (forces_at(solver->model, active, *twist, &forces))
        friction_contact_solve(friction, forces.acceleration, solver->model->inertia, 1, &(real){0});
    active->contacts[active->count++] = *contact;
    stick_slip_solve(solution, solver, twist);
}
