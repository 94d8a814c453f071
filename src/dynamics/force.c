#include "dynamics/force.h"

#include "dynamics/constraint.h"

static Braking braking_of(const Space *space, const Support *support, int index, Twist twist, real load) {
    const Brake *brake = &support->grip.brakes[index];
    const Contact *contact = &support->held[index == TRAVEL ? 0 : index];
    const Material material = space_material(space, contact->primitive);
    const Vec3 along = vec3_unit(vec3_across(brake->direction, contact->normal));
    const Vec3 aside = vec3_cross(contact->normal, along),
               motion = brake_motion(support, index, twist, space->rotor);
    const real exact =
        (index == TRAVEL ? material.rolling * (1 - support->grip.relief) : material.friction) * load;
    return (Braking){along, aside, vec3_dot(motion, along), vec3_dot(motion, aside),
                     support_is_stepwise(support) ? brake->force : exact};
}

// Rolling resistance slows the centre by its force, and the spin in step.
static Twist resisted(Twist acceleration, const Constraints *constraints, const Braking *braking) {
    const Twist rolling = constraints_on_velocity(constraints, (Twist){braking->along, VEC3_ZERO});
    const real travel = vec3_dot(rolling.linear, braking->along);
    return travel > 0 ? twist_step(acceleration, rolling, -braking->force / travel) : acceleration;
}

static void add_friction(const Space *space, const Support *support, Twist twist, Forces *forces) {
    const Brake *brakes = support->grip.brakes;
    Twist acceleration = forces->acceleration;
    real braked = 0;
    for (int i = 0; i < BRAKES; i++) {
        if (!brakes[i].on)
            continue;
        const Braking braking = forces->brakings[i] =
            braking_of(space, support, i, twist, forces->normal_forces.x);
        braked += fabs(braking.force) * brake_give(i, space->rotor);
        if (i != TRAVEL)
            acceleration =
                twist_step(acceleration, twist_of_push(braking.along, support->held[i].normal, space->rotor),
                           -braking.force);
    }
    Constraints constraints;
    constraints_build(&constraints, support, twist, space->rotor);
    acceleration = constraints_on_acceleration(&constraints, acceleration);
    forces->friction = vec3_sub(acceleration.linear, forces->acceleration.linear);
    forces->acceleration =
        brakes[TRAVEL].on ? resisted(acceleration, &constraints, &forces->brakings[TRAVEL]) : acceleration;
    const real turning = space->rotor.lever * vec3_largest(acceleration.angular);
    forces->pull += braked + turning;
    forces->size += braked + turning;
}

bool forces_at(const Space *space, const Support *support, Twist twist, Forces *forces) {
    const Vec3 free = force_free(space->world, twist);
    const real weight = larger(vec3_largest(free), vec3_largest(space->world->gravity));
    HalfSpace limits[3];
    for (int i = 0; i < support->count; i++)
        limits[i] = contact_acceleration_limit(&support->held[i], twist.linear, free);
    Projection held = {.point = free};
    if (support->count > 0 && !half_spaces_project_on_boundaries(free, limits, support->count, &held))
        return false;
    forces->acceleration = (Twist){held.point, VEC3_ZERO};
    forces->normal_forces = (Vec3){held.push[0], held.push[1], held.push[2]};
    forces->pull = weight + vec3_largest(held.point);
    forces->size = weight + vec3_largest(forces->normal_forces);
    if (support->rough)
        add_friction(space, support, twist, forces);
    return true;
}

bool forces_only_push(const Space *space, const Support *support, Twist twist) {
    Forces forces;
    if (!forces_at(space, support, twist, &forces))
        return false;
    const Vec3 pushes = forces.normal_forces;
    return smaller(smaller(pushes.x, pushes.y), pushes.z) >= -FORCE_ERROR * forces.size;
}
