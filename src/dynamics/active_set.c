#include "dynamics/active_set.h"

void active_set_pack(const ActiveSet *set, PackedActiveSet *packed) {
    packed->count = set->count;
    packed->friction = set->friction;
    for (int i = 0; i < set->count; i++) {
        packed->ids[i] = contact_id(&set->contacts[i]);
        packed->normals[i] = set->contacts[i].normal;
    }
}

void active_set_unpack(ActiveSet *set, const PackedActiveSet *packed, const Collider *collider,
                       const Place *place) {
    set->count = packed->count;
    set->friction = packed->friction;
    for (int i = 0; i < packed->count; i++) {
        contact_from_id(&set->contacts[i], collider, packed->ids[i], place);
        set->contacts[i].normal = packed->normals[i];
    }
}

real active_set_angle_tolerance(const ActiveSet *set) {
    real sum = 0;
    for (int i = 0; i < set->count; i++)
        sum += set->contacts[i].angle_tolerance;
    return sum;
}

bool active_set_is_flush_with(const ActiveSet *set, const Contact *contact) {
    for (int i = 0; i < set->count; i++)
        if (contacts_flush(&set->contacts[i], contact))
            return true;
    return false;
}

bool active_set_rolls(const ActiveSet *set) {
    const bool *sticks = set->friction.sticks, *slips = set->friction.resists;
    return (sticks[0] || sticks[1] || sticks[2]) && !(slips[0] || slips[1] || slips[2]);
}

real active_set_rolling_resistance(const ActiveSet *set, Vec3 normal_forces) {
    real force = 0;
    for (int i = 0; i < set->count; i++)
        force += set->friction.rolls[i] ? set->contacts[i].material.rolling * vec3_get(normal_forces, i) : 0;
    return force;
}

Vec3 active_set_velocity_along(const ActiveSet *set, Vec3 velocity) {
    HalfSpace bounds[ACTIVE_MAX];
    for (int i = 0; i < set->count; i++)
        bounds[i] = contact_velocity_bound(&set->contacts[i], 0);
    Projection along;
    return half_spaces_project_on_boundaries(velocity, bounds, set->count, &along) ? along.point : velocity;
}

// Gauss's principle of least constraint: the acceleration is the one nearest to the free one that the
// constraints allow. Gram-Schmidt makes them orthonormal in the metric of the ball's mass, so that each can
// be met by itself.

// A constraint is redundant if its norm after orthogonalisation is below this.
#define REDUNDANT (2 * REAL_SQRT_EPSILON)

// Adds a row and sets its response, unless its norm after orthogonalisation is not above `least`.
static void add(Constraints *constraints, Constraint row, Inertia inertia, real least) {
    for (int pass = 0; pass < 2 && !constraints->are_orthogonal; pass++)
        for (int i = 0; i < constraints->count; i++) {
            const Constraint *other = &constraints->at[i];
            const real part = twist_dot(row.jacobian, other->response);
            row.jacobian = twist_madd(row.jacobian, other->jacobian, -part);
            row.target[ON_TWIST] -= part * other->target[ON_TWIST];
            row.target[ON_ACCELERATION] -= part * other->target[ON_ACCELERATION];
        }
    const Twist response = {row.jacobian.linear, vec3_scale(row.jacobian.angular, inertia.inverse_moment)};
    const real length = sqrt(twist_dot(row.jacobian, response));
    if (length > least && constraints->count < DEGREES_OF_FREEDOM)
        constraints->at[constraints->count++] =
            (Constraint){twist_scale(row.jacobian, 1 / length), twist_scale(response, 1 / length),
                         .target = {[ON_TWIST] = row.target[ON_TWIST] / length,
                                    [ON_ACCELERATION] = row.target[ON_ACCELERATION] / length,
                                    [ON_CHANGE] = 0}};
}

// In this direction, the centre has this velocity and acceleration.
static Constraint moving_with(Vec3 direction, Vec3 velocity, Vec3 acceleration) {
    return (Constraint){{direction, VEC3_ZERO},
                        .target[ON_TWIST] = vec3_dot(direction, velocity),
                        .target[ON_ACCELERATION] = vec3_dot(direction, acceleration)};
}

static Constraint staying_on(const Contact *contact, Twist twist) {
    Constraint row = moving_with(contact->normal, contact->motion.velocity, VEC3_ZERO);
    row.target[ON_ACCELERATION] = contact_acceleration_bound(contact, twist.linear, VEC3_ZERO).offset;
    return row;
}

// There is no slip in this direction d: d.v + R (d x n).w = d.V.
static Constraint sticking_to(const Contact *contact, Vec3 direction, Twist twist, Inertia inertia) {
    Constraint row =
        moving_with(direction, contact->motion.velocity, contact_surface_acceleration(contact, twist.linear));
    row.jacobian.angular = vec3_scale(vec3_cross(direction, contact->normal), inertia.arm);
    row.target[ON_ACCELERATION] -= inertia.arm * vec3_dot(direction, contact_slip_rate(contact, twist));
    return row;
}

static Constraint not_spinning_on(const Contact *contact, Twist twist, Inertia inertia) {
    const real rate = contact_rim_acceleration(contact, twist, (Twist){0}, inertia);
    return (Constraint){{VEC3_ZERO, vec3_scale(contact->normal, inertia.arm)},
                        .target[ON_TWIST] = inertia.arm * vec3_dot(contact->motion.spin, contact->normal),
                        .target[ON_ACCELERATION] = -rate};
}

// Along the crease with another contact, or any way along a lone one.
static Vec3 tangent_of(const ActiveSet *set, int i, int other) {
    const Vec3 normal = set->contacts[i].normal;
    const Vec3 second =
        other < set->count ? set->contacts[other].normal : vec3_axis(fabs(normal.z) > 0.5 ? 0 : 2);
    return vec3_unit(vec3_cross(normal, second));
}

// Rolling resistance holds the ball on one surface only as far as another does not push it.
void constraints_build(Constraints *constraints, const ActiveSet *set, bool is_stationary, Twist twist,
                       Inertia inertia) {
    const bool is_carried = is_stationary && active_set_is_one_body(set);
    constraints->count = 0;
    constraints->are_orthogonal = set->count == 1 && !is_stationary;
    for (int i = 0; !is_carried && i < set->count; i++)
        add(constraints, staying_on(&set->contacts[i], twist), inertia, 0);
    for (int axis = 0; is_stationary && axis < 3; axis++) {
        const RigidMotion carried = contact_carried_motion(resistance_contact(set, ROLLING_RESISTANCE));
        add(constraints, moving_with(vec3_axis(axis), carried.velocity, carried.acceleration), inertia,
            is_carried ? 0 : REDUNDANT);
    }
    // A ball that sticks at one point turns about it, so a second point can only slip along the crease.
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

Twist constraints_project(const Constraints *constraints, ConstraintLevel level, Twist twist) {
    for (const Constraint *row = constraints->at; row < constraints->at + constraints->count; row++) {
        const real miss = row->target[level] - twist_dot(row->jacobian, twist);
        twist = twist_madd_or_zero(twist, row->response, miss);
    }
    return twist;
}

Twist constrained_twist(const ActiveSet *set, Twist twist, Inertia inertia, real speed_scale) {
    Constraints constraints;
    constraints_build(&constraints, set, set->friction.stationary, twist, inertia);
    twist = constraints_project(&constraints, ON_TWIST, twist);
    if (vec3_length(twist.linear) <= RESIDUE * speed_scale)
        twist.linear = VEC3_ZERO;
    return twist;
}
