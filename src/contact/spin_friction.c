#include "contact/spin_friction.h"

#include "dynamics/constraint.h"
#include "dynamics/force.h"
#include "dynamics/tolerance.h"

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

unsigned spin_friction_solve(ActiveSet *active, const ContactSolver *solver, Twist *twist) {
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

bool spin_friction_hold(ActiveSet *active, const Model *model, Twist twist, unsigned starting) {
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
