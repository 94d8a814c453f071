// Gauss's principle of least constraint, by Gram-Schmidt with the ball's mass for the metric.
#include "dynamics/constraint.h"

static real dot(Twist a, Twist b) {
    return vec3_dot(a.linear, b.linear) + vec3_dot(a.angular, b.angular);
}

static Twist scaled(Twist twist, real k) {
    return (Twist){vec3_scale(twist.linear, k), vec3_scale(twist.angular, k)};
}

// Leaves it out if less than `least` of it is new.
static void add(Constraints *constraints, Twist measure, real wanted, Rotor rotor, real least) {
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < constraints->count; i++) {
            const real part = dot(measure, constraints->at[i].response);
            measure = twist_step(measure, constraints->at[i].measure, -part);
            wanted -= part * constraints->at[i].wanted;
        }
    const Twist response = {measure.linear, vec3_scale(measure.angular, rotor.turning)};
    const real length = sqrt(dot(measure, response));
    if (length > least && constraints->count < 6)
        constraints->at[constraints->count++] =
            (Constraint){scaled(measure, 1 / length), scaled(response, 1 / length), wanted / length};
}

static void add_sticking(Constraints *constraints, const Contact *contact, Vec3 direction, Twist twist,
                         Rotor rotor) {
    const Vec3 turn = contact_slip_rate(contact, twist);
    add(constraints, (Twist){direction, vec3_scale(vec3_cross(direction, contact->normal), rotor.lever)},
        -rotor.lever * vec3_dot(direction, turn), rotor, REDUNDANT);
}

// Along the crease with another contact, or any way along a lone one.
static Vec3 way_along(const Support *support, int i, int other) {
    const Vec3 normal = support->held[i].normal;
    const Vec3 second =
        other < support->count ? support->held[other].normal : vec3_axis(fabs(normal.z) > 0.5 ? 0 : 2);
    return vec3_unit(vec3_cross(normal, second));
}

void constraints_build(Constraints *constraints, const Support *support, Twist twist, Rotor rotor) {
    constraints->count = 0;
    for (int axis = 0; support->grip.parked && axis < 3; axis++)
        add(constraints, (Twist){vec3_axis(axis), VEC3_ZERO}, 0, rotor, 0);
    for (int i = 0; !support->grip.parked && i < support->count; i++)
        add(constraints, (Twist){support->held[i].normal, VEC3_ZERO},
            contact_acceleration_limit(&support->held[i], twist.linear, VEC3_ZERO).least, rotor, 0);
    // A ball that sticks at one point turns about it, so any other can only slip along their crease.
    for (int i = 0, first = -1; i < support->count; i++) {
        if (!support->grip.sticks[i])
            continue;
        const Contact *contact = &support->held[i];
        const Vec3 along = way_along(support, i, first >= 0 ? first : i == 0);
        add_sticking(constraints, contact, along, twist, rotor);
        if (first < 0) {
            add_sticking(constraints, contact, vec3_cross(contact->normal, along), twist, rotor);
            first = i;
        }
    }
}

static Twist meet(const Constraints *constraints, Twist twist, real share_of_wanted) {
    for (int i = 0; i < constraints->count; i++) {
        const Constraint *at = &constraints->at[i];
        const real miss = share_of_wanted * at->wanted - dot(at->measure, twist);
        twist.linear = vec3_step_or_zero(twist.linear, at->response.linear, miss);
        twist.angular = vec3_step_or_zero(twist.angular, at->response.angular, miss);
    }
    return twist;
}

Twist constraints_on_velocity(const Constraints *constraints, Twist twist) {
    return meet(constraints, twist, 0);
}

Twist constraints_on_acceleration(const Constraints *constraints, Twist acceleration) {
    return meet(constraints, acceleration, 1);
}
