#include "contact/stick_slip.h"

#include "contact/friction_limit.h"
#include "dynamics/constraint.h"
#include "dynamics/force.h"

// A speed along this contact that is only rounding.
static real speed_noise(const Contact *contact, const Space *space, Twist twist) {
    return SLIP_ERROR * space->pace + contact->angle_tolerance * twist_size(twist, space->rotor);
}

static bool slips_on(const Contact *contact, const Space *space, Twist twist, real allowed) {
    return vec3_length(twist_slip(twist, contact->normal, space->rotor)) >
           allowed + speed_noise(contact, space, twist);
}

Pad grip_pad(const Contact *contact, const Space *space, Twist twist, bool crowded) {
    const real friction = space_material(space, contact->primitive).friction;
    const Rotor rotor = space->rotor;
    const Vec3 normal = contact->normal;
    if (slips_on(contact, space, twist,
                 crowded ? STEP_SLIP * twist_size(twist, rotor) + SETTLE_DEFAULT * space->pace : 0))
        return (Pad){normal, friction, .bias = vec3_unit(twist_slip(twist, normal, rotor)), .slipping = true};
    const Vec3 turn = contact_slip_rate(contact, twist);
    return (Pad){normal, friction, .bias = vec3_scale(vec3_across(turn, normal), rotor.lever)};
}

static Twist constrained(const Support *support, const Space *space, Twist twist) {
    Constraints constraints;
    constraints_build(&constraints, support, twist, space->rotor);
    twist = constraints_on_velocity(&constraints, twist);
    if (vec3_length(twist.linear) <= RESIDUE * space->pace)
        twist.linear = VEC3_ZERO;
    return twist;
}

// Sticks wherever there is next to no slip. Making that exact may bring another contact to the same.
static void stick(Support *support, const Space *space, Twist *twist) {
    bool *sticks = support->grip.sticks;
    for (bool more = true; more;) {
        more = false;
        for (int i = 0; i < support->count; i++)
            if (support->pads[i].friction > 0 && !sticks[i] &&
                !(support->pads[i].slipping && slips_on(&support->held[i], space, *twist, 0)))
                more = sticks[i] = true;
        if (more)
            *twist = constrained(support, space, *twist);
    }
}

// Against the slip; or where there is none yet, against that which the pad cannot prevent.
static void set_brakes(Support *support, const Space *space, Twist twist) {
    Grip *grip = &support->grip;
    for (int i = 0; i < support->count; i++) {
        const Pad *pad = &support->pads[i];
        const real bound = pad->friction * pad->load;
        if (pad->friction == 0 || (grip->sticks[i] && (pad->slipping || vec3_length(pad->wanted) <= bound)))
            continue;
        const Vec3 slip =
            grip->sticks[i] ? vec3_scale(pad->wanted, -1) : brake_motion(support, i, twist, space->rotor);
        grip->brakes[i] = (Brake){true, vec3_unit(slip), bound};
        grip->sticks[i] = false;
    }
}

static void resist_rolling(Support *support, const Space *space, Twist *twist) {
    Grip *grip = &support->grip;
    Brake *brake = &grip->brakes[TRAVEL];
    bool resists = false;
    *brake = (Brake){0};
    grip->parked = false;
    for (int i = 0; i < support->count && space->rotor.lever > 0; i++) {
        const real rolling = grip->sticks[i] ? space_material(space, support->held[i].primitive).rolling : 0;
        brake->force += rolling * support->pads[i].load;
        resists |= rolling > 0;
    }
    if (!resists)
        return;
    Vec3 travel = twist->linear;
    if (vec3_length(travel) <= speed_noise(&support->held[0], space, *twist)) {
        // The ball is stopped as if parked, and stays so unless the forces on it, unparked, beat the brake.
        Forces forces;
        grip->parked = true;
        *twist = constrained(support, space, *twist);
        grip->parked = false;
        grip->parked = !forces_at(space, support, *twist, &forces) ||
                       vec3_length(forces.acceleration.linear) <=
                           brake->force + support->held[0].angle_tolerance * forces.size;
        if (grip->parked)
            return;
        travel = forces.acceleration.linear;
    }
    *brake = (Brake){true, vec3_unit(travel), brake->force};
}

// The pads are right only to rounding, or to their last sweep. A slip that would not grow does not begin.
static bool stick_after_all(Support *support, const Space *space, Twist twist) {
    for (int i = 0; i < support->count; i++) {
        const Contact *contact = &support->held[i];
        Forces forces;
        if (!support->grip.brakes[i].on || support->pads[i].slipping || support->pads[i].load == 0 ||
            !forces_at(space, support, twist, &forces))
            continue;
        const Vec3 growth =
            vec3_add(brake_motion(support, i, forces.acceleration, space->rotor), support->pads[i].bias);
        // A step holds the force still, and would soon undo a slip that grows by less than its own error.
        const real error = contact->angle_tolerance * forces.size +
                           (support_is_stepwise(support) ? STEP_TURN * forces.brakings[i].force : 0);
        if (vec3_dot(growth, forces.brakings[i].along) <= error) {
            support->grip.brakes[i].on = false;
            return support->grip.sticks[i] = true;
        }
    }
    return false;
}

void grip_choose(Support *support, const Space *space, Twist *twist) {
    support->rough = false;
    for (int i = 0; space->rough && i < support->count; i++)
        support->rough |= support->pads[i].friction > 0;
    if (!support->rough)
        return;
    support->grip = (Grip){0};
    stick(support, space, twist);
    if (support->count == 1 && support->grip.sticks[0]) {
        resist_rolling(support, space, twist);
        if (support->grip.brakes[TRAVEL].on && strain_relieve(support, space, *twist))
            return;
    }
    set_brakes(support, space, *twist);
    do
        resist_rolling(support, space, twist);
    while (stick_after_all(support, space, *twist));
}

bool grip_slips(const Support *support, const Space *space, Twist twist) {
    for (int i = 0; i < support->count; i++)
        if (slips_on(&support->held[i], space, twist, 0))
            return true;
    return false;
}

bool grip_rolls(const Support *support) {
    const Brake *brakes = support->grip.brakes;
    return support->rough && !brakes[0].on && !brakes[1].on && !brakes[2].on;
}
