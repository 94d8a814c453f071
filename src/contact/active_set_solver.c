#include "contact/active_set_solver.h"

#include "contact/stick_slip.h"
#include "dynamics/force.h"

// Dropping one slow rebound can bring the ball onto another surface, up to a corner of three.
enum { ROUNDS_MAX = ACTIVE_MAX + 1 };

// Rebounds of --settle off the three faces of a square corner add up to less than this many times it.
#define SETTLE_SUM_MAX 2

static real rebound_for_hop(real acceleration, real height) {
    return sqrt(2 * acceleration * height);
}

// The nearest velocity along the active contacts that enters none of the others.
static Vec3 velocity_along_and_clear(const ActiveSet *active, ContactSolver *solver, Vec3 velocity) {
    HalfSpace *bounds = solver->bounds.items;
    const real speed = vec3_length(velocity);
    int count = 0;
    for (int i = 0; i < solver->manifold.count; i++)
        bounds[count++] = contact_velocity_bound(&solver->manifold.contacts[i], speed);
    for (int i = 0; i < active->count; i++)
        bounds[count++] = half_space_opposite(contact_velocity_bound(&active->contacts[i], speed));
    return active_set_velocity_along(active, half_spaces_project(velocity, bounds, count).point);
}

// On the acceleration, for the contacts that the ball leaves no faster than `slow`. Returns how many.
static int collect_bounds(ContactSolver *solver, Twist twist, Vec3 free, real slow) {
    const real speed = vec3_length(twist.linear);
    int count = 0;
    for (int i = 0; i < solver->manifold.count; i++) {
        const Contact *contact = &solver->manifold.contacts[i];
        const real rebound = contact_separating_speed(contact, twist.linear);
        if (!(rebound <= slow + contact_velocity_bound(contact, speed).tolerance))
            continue;
        HalfSpace bound = contact_acceleration_bound(contact, twist.linear, free);
        // The air's force against the rebound itself would never close the gap.
        const Twist level = {vec3_madd(twist.linear, contact->normal, -rebound), twist.angular};
        bound.offset +=
            vec3_dot(contact->normal, vec3_sub(free, free_acceleration(solver->model->shot, level)));
        solver->bounds.items[count] = bound;
        solver->sources.items[count++] = i;
    }
    return count;
}

// Rolling resistance presses the ball on a surface that pushes it along. It slows the spin in step.
static Twist with_rolling_resistance(const ContactSolver *solver, int count, Twist twist, Vec3 free) {
    const Inertia inertia = solver->model->inertia;
    Twist resisted = {free, VEC3_ZERO};
    real greatest = 0;
    for (int i = 0; inertia.arm > 0 && i < count; i++) {
        const Contact *contact = manifold_roughest(&solver->manifold, solver->sources.items[i]);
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
static bool stays_seated(ContactSolver *solver, const Projection *seated, Vec3 free) {
    const Vec3 carried = contact_carried_motion(solver->manifold.contacts).acceleration;
    bool slips = false;
    for (int j = 0; j < seated->count; j++) {
        FrictionContact *friction = &solver->friction.items[seated->index[j]];
        friction->normal_force = seated->multiplier[j];
        slips |= friction->slip.is_kinetic && friction->slip.coefficient > 0;
    }
    solver->is_seated = slips && vec3_distance(seated->point, carried) <= COUPLED_SLOP * vec3_length(free);
    for (int j = 0; !solver->is_seated && j < seated->count; j++)
        solver->friction.items[seated->index[j]].normal_force = 0;
    return solver->is_seated;
}

// For the first `count` bounds. One surface's friction may press the ball on another.
static Projection normal_forces(ContactSolver *solver, int count, Twist twist, Vec3 free) {
    if (!solver->model->collider.has_friction || count == 0)
        return half_spaces_project(free, solver->bounds.items, count);
    const Manifold *manifold = &solver->manifold;
    const int *sources = solver->sources.items;
    bool several = false, is_pushed = false;
    for (int i = 1; i < count; i++) {
        const Contact *first = &manifold->contacts[sources[0]], *other = &manifold->contacts[sources[i]];
        several |= !contacts_flush(first, other);
        is_pushed |= !contacts_flush(first, other) && first->primitive->body != other->primitive->body;
    }
    for (int i = 0; i < count; i++)
        solver->friction.items[i] =
            stick_slip_contact(solver, manifold_roughest(manifold, sources[i]), twist, several);
    if (solver->is_seated) {
        const Projection seated = half_spaces_project(free, solver->bounds.items, count);
        if (stays_seated(solver, &seated, free))
            return seated;
    }
    return contact_solver_balance(solver,
                                  is_pushed ? with_rolling_resistance(solver, count, twist, free)
                                            : (Twist){free, VEC3_ZERO},
                                  count)
        .bounded;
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
        const int source = solver->sources.items[pressed.index[j]];
        const Contact *contact =
            has_friction ? manifold_roughest(&solver->manifold, source) : &solver->manifold.contacts[source];
        solution->active.contacts[j] = *contact;
        if (has_friction)
            solution->friction[j] = solver->friction.items[pressed.index[j]];
        onset->force = vec3_madd(onset->force, contact->normal, pressed.multiplier[j]);
        total += pressed.multiplier[j];
        hop_height = larger(hop_height, contact->hop_height);
    }
    onset->least_rebound = rebound_for_hop(total, hop_height);
}

static ContactOnset drop_slow_rebounds(ContactSolution *solution, ContactSolver *solver, Twist twist,
                                       real slow) {
    ContactOnset onset = {.twist = twist};
    Vec3 *velocity = &onset.twist.linear;
    const real rounding = ROUNDING * vec3_length(*velocity);
    for (int round = 0; round < ROUNDS_MAX; round++) {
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

// A ball that shoots out of a thin wedge leaves each side slowly. Dropping both rebounds would stop it.
static bool is_leaving_a_wedge(const ContactOnset *onset, Twist twist, real settle) {
    return vec3_distance(onset->twist.linear, twist.linear) >
           larger(SETTLE_SUM_MAX * settle, onset->least_rebound);
}

real unresolved_rebound_bound(const ContactSolver *solver, Twist twist) {
    const Vec3 free = free_acceleration(solver->model->shot, twist);
    real pressing = 0, hop_height = 0;
    for (int i = 0; i < solver->manifold.count; i++) {
        const Contact *contact = &solver->manifold.contacts[i];
        pressing = larger(pressing, contact_acceleration_bound(contact, twist.linear, free).offset);
        hop_height = larger(hop_height, contact->hop_height);
    }
    return rebound_for_hop(vec3_length(free) + pressing, hop_height);
}

ContactOnset active_set_solve(ContactSolution *solution, ContactSolver *solver, Twist twist, real settle) {
    ContactOnset onset = {.twist = twist};
    solution->active.count = 0;
    if (solver->manifold.count > 0) {
        onset = drop_slow_rebounds(solution, solver, twist,
                                   larger(settle, unresolved_rebound_bound(solver, twist)));
        if (is_leaving_a_wedge(&onset, twist, settle))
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
    *friction = stick_slip_contact(solver, contact, *twist, active->count > 0);
    if (forces_at(solver->model, active, *twist, &forces))
        friction_contact_solve(friction, forces.acceleration, solver->model->inertia, 1, &(real){0});
    active->contacts[active->count++] = *contact;
    stick_slip_solve(solution, solver, twist);
}

void active_set_drop_last(ContactSolution *solution, const ContactSolver *solver, Twist *twist) {
    solution->active.count--;
    stick_slip_solve(solution, solver, twist);
}
