#include "dynamics/force.h"

#include "dynamics/constraint.h"
#include "dynamics/tolerance.h"

static ResistanceForce resistance_force(const ActiveSet *set, int index, Twist twist, Inertia inertia,
                                        Vec3 normal_forces) {
    const Resistance *resistance = &set->friction.resistances[index];
    const Contact *contact = resistance_contact(set, index);
    const Vec3 along = vec3_unit(vec3_across(resistance->direction, contact->normal));
    const Vec3 aside = vec3_cross(contact->normal, along),
               motion = resistance_motion(set, index, twist, inertia);
    const real force = index == ROLLING_RESISTANCE
                           ? active_set_rolling_resistance(set, normal_forces) * (1 - set->friction.relief)
                           : contact->material.friction * vec3_get(normal_forces, index);
    return (ResistanceForce){along, aside, vec3_dot(motion, along), vec3_dot(motion, aside), force};
}

// Rolling resistance slows the centre by its force, and the spin in step. A surface that pushes the ball
// along bears the part of the force that is against it.
static Twist with_rolling_resistance(Twist acceleration, const Constraints *constraints,
                                     const ResistanceForce *resistance) {
    const Twist rolling = constraints_on_change(constraints, (Twist){resistance->along, VEC3_ZERO});
    const real travel = vec3_dot(rolling.linear, resistance->along);
    return travel > ROUNDING
               ? twist_madd(acceleration, rolling,
                            -resistance->force * travel / vec3_dot(rolling.linear, rolling.linear))
               : acceleration;
}

// Returns the acceleration of the spin that it makes, before the constraints have their say.
static Vec3 spin_friction(const ActiveSet *set, Twist twist, Inertia inertia, Vec3 normal_forces,
                          Forces *forces) {
    Vec3 acceleration = forces->spin_friction = forces->rim_speeds = VEC3_ZERO;
    for (int i = 0; i < set->count; i++) {
        if (set->friction.spin[i] == SPIN_FREE)
            continue;
        const Contact *contact = &set->contacts[i];
        const real sign = spin_sign(set->friction.spin[i]),
                   force = contact->material.spin_friction * vec3_get(normal_forces, i);
        forces->spin_friction = vec3_with(forces->spin_friction, i, force);
        forces->rim_speeds =
            vec3_with(forces->rim_speeds, i, sign * contact_rim_speed(contact, twist, inertia));
        acceleration =
            vec3_madd(acceleration, twist_of_rim_impulse(contact->normal, inertia).angular, -sign * force);
    }
    return acceleration;
}

// As in stick_slip_solve, a ball that rolling resistance holds needs only the friction of one that rolls.
// `acceleration` is that before the constraints have their say.
static void note_rolling(ActiveSet set, Twist twist, Twist acceleration, Inertia inertia, Forces *forces) {
    Constraints constraints;
    set.friction.stationary = false;
    constraints_build(&constraints, &set, twist, inertia);
    acceleration = constraints_on_acceleration(&constraints, acceleration);
    forces->friction = vec3_sub(acceleration.linear, forces->acceleration.linear);
    forces->held_travel = resistance_motion_rate(&set, ROLLING_RESISTANCE, acceleration, inertia);
}

static void add_friction(const ActiveSet *set, Twist twist, Inertia inertia, Forces *forces) {
    const Resistance *resistances = set->friction.resistances;
    const Vec3 normal_forces =
        active_set_is_stepwise(set) ? set->friction.normal_forces : forces->normal_forces;
    Twist acceleration = {forces->acceleration.linear,
                          spin_friction(set, twist, inertia, normal_forces, forces)};
    real resisted = inertia.arm * vec3_largest(acceleration.angular);
    for (int i = 0; i < RESISTANCES; i++) {
        if (!resistances[i].on)
            continue;
        const ResistanceForce force = forces->resistances[i] =
            resistance_force(set, i, twist, inertia, normal_forces);
        resisted += fabs(force.force) * resistance_inverse_mass(i, inertia);
        if (i != ROLLING_RESISTANCE)
            acceleration = twist_madd(
                acceleration, twist_of_impulse(force.along, set->contacts[i].normal, inertia), -force.force);
    }
    Constraints constraints;
    constraints_build(&constraints, set, twist, inertia);
    const Twist unconstrained = acceleration;
    acceleration = constraints_on_acceleration(&constraints, acceleration);
    forces->friction = vec3_sub(acceleration.linear, forces->acceleration.linear);
    if (active_set_may_break_away(set))
        note_rolling(*set, twist, unconstrained, inertia, forces);
    forces->acceleration =
        resistances[ROLLING_RESISTANCE].on
            ? with_rolling_resistance(acceleration, &constraints, &forces->resistances[ROLLING_RESISTANCE])
            : acceleration;
    if (set->friction.spin[0] == SPIN_HELD)
        forces->spin_holding =
            twist_rim_speed(acceleration, set->contacts[0].normal, inertia) / inverse_rim_mass(inertia);
    const real turning = inertia.arm * vec3_largest(acceleration.angular);
    forces->net_size += resisted + turning;
    forces->size += resisted + turning;
}

bool forces_at(const Model *model, const ActiveSet *set, Twist twist, Forces *forces) {
    const World *world = &model->shot->world;
    const Vec3 free = free_acceleration(model->shot, twist);
    const real weight = larger(vec3_largest(free), vec3_largest(world->gravity));
    HalfSpace bounds[ACTIVE_MAX];
    for (int i = 0; i < set->count; i++)
        bounds[i] = contact_acceleration_bound(&set->contacts[i], twist.linear, free);
    Projection held = {.point = free};
    if (set->count > 0 && !half_spaces_project_on_boundaries(free, bounds, set->count, &held))
        return false;
    forces->acceleration = (Twist){held.point, VEC3_ZERO};
    forces->normal_forces = (Vec3){held.multiplier[0], held.multiplier[1], held.multiplier[2]};
    forces->net_size = weight + vec3_largest(held.point);
    forces->size = weight + vec3_largest(forces->normal_forces);
    if (set->friction.present)
        add_friction(set, twist, model->inertia, forces);
    return true;
}

bool forces_only_push(const Model *model, const ActiveSet *set, Twist twist) {
    Forces forces;
    if (!forces_at(model, set, twist, &forces))
        return false;
    const Vec3 normal = forces.normal_forces;
    return smaller(smaller(normal.x, normal.y), normal.z) >= -FORCE_ERROR * forces.size;
}
