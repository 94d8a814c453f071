#include "dynamics/force.h"

#include "dynamics/constraint.h"
#include "dynamics/tolerance.h"

static ResistanceForce resistance_force(const ActiveSet *set, int index, Twist twist, Inertia inertia,
                                        real normal_force) {
    const Resistance *resistance = &set->friction.resistances[index];
    const Contact *contact = resistance_contact(set, index);
    const Vec3 along = vec3_unit(vec3_across(resistance->direction, contact->normal));
    const Vec3 aside = vec3_cross(contact->normal, along),
               motion = resistance_motion(set, index, twist, inertia);
    const real coefficient = index == ROLLING_RESISTANCE
                                 ? contact->material.rolling * (1 - set->friction.relief)
                                 : contact->material.friction;
    return (ResistanceForce){along, aside, vec3_dot(motion, along), vec3_dot(motion, aside),
                             active_set_is_stepwise(set) ? resistance->force : coefficient * normal_force};
}

// Rolling resistance slows the centre by its force, and the spin in step.
static Twist with_rolling_resistance(Twist acceleration, const Constraints *constraints,
                                     const ResistanceForce *resistance) {
    const Twist rolling = constraints_on_change(constraints, (Twist){resistance->along, VEC3_ZERO});
    const real travel = vec3_dot(rolling.linear, resistance->along);
    return travel > 0 ? twist_madd(acceleration, rolling, -resistance->force / travel) : acceleration;
}

static void add_friction(const ActiveSet *set, Twist twist, Inertia inertia, Forces *forces) {
    const Resistance *resistances = set->friction.resistances;
    Twist acceleration = forces->acceleration;
    real resisted = 0;
    for (int i = 0; i < RESISTANCES; i++) {
        if (!resistances[i].on)
            continue;
        const ResistanceForce force = forces->resistances[i] =
            resistance_force(set, i, twist, inertia, forces->normal_forces.x);
        resisted += fabs(force.force) * resistance_inverse_mass(i, inertia);
        if (i != ROLLING_RESISTANCE)
            acceleration = twist_madd(
                acceleration, twist_of_impulse(force.along, set->contacts[i].normal, inertia), -force.force);
    }
    Constraints constraints;
    constraints_build(&constraints, set, twist, inertia);
    acceleration = constraints_on_acceleration(&constraints, acceleration);
    forces->friction = vec3_sub(acceleration.linear, forces->acceleration.linear);
    forces->acceleration =
        resistances[ROLLING_RESISTANCE].on
            ? with_rolling_resistance(acceleration, &constraints, &forces->resistances[ROLLING_RESISTANCE])
            : acceleration;
    const real turning = inertia.arm * vec3_largest(acceleration.angular);
    forces->net_size += resisted + turning;
    forces->size += resisted + turning;
}

bool forces_at(const Model *model, const ActiveSet *set, Twist twist, Forces *forces) {
    const World *world = &model->shot->world;
    const Vec3 free = free_acceleration(world, twist);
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
