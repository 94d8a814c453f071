// Gauss's principle of least constraint, by Gram-Schmidt with the ball's mass for the metric.
#include "dynamics/constraint.h"

// A constraint is redundant if its norm after orthogonalisation is below this.
#define REDUNDANT (2 * REAL_SQRT_EPSILON)

// The row has no response yet. It is left out if its norm after orthogonalisation is not above `least`.
static void add(Constraints *constraints, Constraint row, Inertia inertia, real least) {
    for (int pass = 0; pass < 2 && !constraints->are_orthogonal; pass++)
        for (const Constraint *other = constraints->at; other < constraints->at + constraints->count;
             other++) {
            const real part = twist_dot(row.jacobian, other->response);
            row.jacobian = twist_madd(row.jacobian, other->jacobian, -part);
            row.velocity -= part * other->velocity;
            row.acceleration -= part * other->acceleration;
        }
    const Twist response = {row.jacobian.linear, vec3_scale(row.jacobian.angular, inertia.inverse_moment)};
    const real length = sqrt(twist_dot(row.jacobian, response));
    if (length > least && constraints->count < DEGREES_OF_FREEDOM)
        constraints->at[constraints->count++] =
            (Constraint){twist_scale(row.jacobian, 1 / length), twist_scale(response, 1 / length),
                         row.velocity / length, row.acceleration / length};
}

// In this direction, the centre has this velocity and acceleration.
static Constraint moving_with(Vec3 direction, Vec3 velocity, Vec3 acceleration) {
    return (Constraint){{direction, VEC3_ZERO},
                        .velocity = vec3_dot(direction, velocity),
                        .acceleration = vec3_dot(direction, acceleration)};
}

static Constraint carried_by(const Contact *contact, Vec3 direction) {
    const RigidMotion carried = contact_carried_motion(contact);
    return moving_with(direction, carried.velocity, carried.acceleration);
}

static Constraint staying_on(const Contact *contact, Twist twist) {
    Constraint row = moving_with(contact->normal, contact->motion.velocity, VEC3_ZERO);
    row.acceleration = contact_acceleration_bound(contact, twist.linear, VEC3_ZERO).offset;
    return row;
}

static Constraint sticking_to(const Contact *contact, Vec3 direction, Twist twist, Inertia inertia) {
    Constraint row =
        moving_with(direction, contact->motion.velocity, contact_surface_acceleration(contact, twist.linear));
    row.jacobian.angular = vec3_scale(vec3_cross(direction, contact->normal), inertia.arm);
    row.acceleration -= inertia.arm * vec3_dot(direction, contact_slip_rate(contact, twist));
    return row;
}

static Constraint not_spinning_on(const Contact *contact, Twist twist, Inertia inertia) {
    return (Constraint){
        {VEC3_ZERO, vec3_scale(contact->normal, inertia.arm)},
        .velocity = inertia.arm * vec3_dot(contact->motion.spin, contact->normal),
        .acceleration = -contact_rim_acceleration(contact, twist, (Twist){VEC3_ZERO, VEC3_ZERO}, inertia)};
}

// Along the crease with another contact, or any way along a lone one.
static Vec3 tangent_of(const ActiveSet *set, int i, int other) {
    const Vec3 normal = set->contacts[i].normal;
    const Vec3 second =
        other < set->count ? set->contacts[other].normal : vec3_axis(fabs(normal.z) > 0.5 ? 0 : 2);
    return vec3_unit(vec3_cross(normal, second));
}

// Rolling resistance holds the ball on one surface only as far as another does not push it.
static void build(Constraints *constraints, const ActiveSet *set, bool is_stationary, Twist twist,
                  Inertia inertia) {
    const bool is_carried = is_stationary && contacts_share_a_body(set->contacts, set->count);
    constraints->count = 0;
    constraints->are_orthogonal = set->count == 1 && !is_stationary;
    for (int i = 0; !is_carried && i < set->count; i++)
        add(constraints, staying_on(&set->contacts[i], twist), inertia, 0);
    for (int axis = 0; is_stationary && axis < 3; axis++)
        add(constraints, carried_by(resistance_contact(set, ROLLING_RESISTANCE), vec3_axis(axis)), inertia,
            is_carried ? 0 : REDUNDANT);
    // A ball that sticks at one point turns about it, so any other can only slip along their crease.
    for (int i = 0, first = -1; i < set->count; i++) {
        if (!set->friction.sticks[i])
            continue;
        const Contact *contact = &set->contacts[i];
        const Vec3 tangent = tangent_of(set, i, first >= 0 ? first : i == 0);
        add(constraints, sticking_to(contact, tangent, twist, inertia), inertia, REDUNDANT);
        if (first < 0) {
            add(constraints, sticking_to(contact, vec3_cross(contact->normal, tangent), twist, inertia),
                inertia, REDUNDANT);
            first = i;
        }
    }
    for (int i = 0; i < set->count; i++)
        if (set->friction.spin[i] == SPIN_HELD)
            add(constraints, not_spinning_on(&set->contacts[i], twist, inertia), inertia, REDUNDANT);
}

void constraints_build(Constraints *constraints, const ActiveSet *set, Twist twist, Inertia inertia) {
    build(constraints, set, set->friction.stationary, twist, inertia);
}

void constraints_of_contacts(Constraints *constraints, const ActiveSet *set, Twist twist, Inertia inertia) {
    build(constraints, set, false, twist, inertia);
}

static Twist meet(const Constraint *constraint, Twist twist, real target) {
    const real miss = target - twist_dot(constraint->jacobian, twist);
    return (Twist){vec3_madd_or_zero(twist.linear, constraint->response.linear, miss),
                   vec3_madd_or_zero(twist.angular, constraint->response.angular, miss)};
}

Twist constraints_on_acceleration(const Constraints *constraints, Twist acceleration) {
    for (int i = 0; i < constraints->count; i++)
        acceleration = meet(&constraints->at[i], acceleration, constraints->at[i].acceleration);
    return acceleration;
}

Twist constraints_on_change(const Constraints *constraints, Twist change) {
    for (int i = 0; i < constraints->count; i++)
        change = meet(&constraints->at[i], change, 0);
    return change;
}

Twist constraints_on_twist(const Constraints *constraints, Twist twist) {
    for (int i = 0; i < constraints->count; i++)
        twist = meet(&constraints->at[i], twist, constraints->at[i].velocity);
    return twist;
}

Twist constrained_twist(const ActiveSet *set, Twist twist, Inertia inertia, real speed_scale) {
    Constraints constraints;
    constraints_build(&constraints, set, twist, inertia);
    twist = constraints_on_twist(&constraints, twist);
    if (vec3_length(twist.linear) <= RESIDUE * speed_scale)
        twist.linear = VEC3_ZERO;
    return twist;
}
