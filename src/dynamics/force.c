// Kinetic friction, spin friction and rolling resistance are each a normal force N times a known twist, its
// load. The acceleration is the nearest that the constraints allow to
//     free acceleration + the sum of N_i load_i
// On several contacts the loads change the normal forces in turn: N = N0 + G N, which is linear.
#include "dynamics/force.h"

// An iteration that has not converged may be off by so many times its last change.
#define ITERATION_ERRORS 16

// The resistances.

// The constraints of a ball that rolls without slip over the surfaces that move with the contact `rolls_on`.
// Returns how many contacts those are. No constraint is needed if the set's own are those already: the
// surfaces move as one, and the ball sticks wherever rolling resistance acts.
static int constraints_of_rolling(Constraints *constraints, const ActiveSet *set, Twist twist,
                                  Inertia inertia) {
    constraints->count = 0;
    if (active_set_is_one_body(set) && !active_set_slips_in_a_roll(set))
        return set->count;
    ActiveSet rolling; // its contacts are too large to be zeroed
    rolling.count = 0;
    rolling.friction = (FrictionState){0};
    for (int i = 0; i < set->count; i++)
        if (set->contacts[i].primitive->body == set->contacts[set->friction.rolls_on].primitive->body) {
            rolling.friction.sticks[rolling.count] = set->friction.rolls[i];
            rolling.friction.spin[rolling.count] = set->friction.spin[i];
            rolling.contacts[rolling.count++] = set->contacts[i];
        }
    constraints_build(constraints, &rolling, false, twist, inertia);
    return rolling.count;
}

Vec3 resistance_motion(const ActiveSet *set, int resistance, Twist twist, Inertia inertia) {
    const Contact *contact = resistance_contact(set, resistance);
    if (resistance != ROLLING_RESISTANCE)
        return contact_slip(contact, twist, inertia);
    Constraints rolling;
    constraints_of_rolling(&rolling, set, twist, inertia);
    return contact_travel(contact, constraints_project(&rolling, ON_TWIST, twist).linear);
}

Vec3 resistance_motion_rate(const ActiveSet *set, int resistance, Twist twist, Twist acceleration,
                            Inertia inertia) {
    const Contact *contact = resistance_contact(set, resistance);
    if (resistance != ROLLING_RESISTANCE)
        return twist_tangential(twist_relative(acceleration, contact->motion.acceleration), contact->normal,
                                inertia);
    Constraints rolling;
    constraints_of_rolling(&rolling, set, twist, inertia);
    return vec3_sub(constraints_project(&rolling, ON_ACCELERATION, acceleration).linear,
                    contact_carried_motion(contact).acceleration);
}

static void orient(ResistanceForce *resistance, Vec3 along, Vec3 normal, Vec3 motion, bool turns) {
    resistance->along = along;
    resistance->aside = vec3_cross(normal, along);
    resistance->speed = vec3_dot(motion, along);
    resistance->drift = vec3_dot(motion, resistance->aside);
    resistance->turns = turns;
}

// Orients the rolling resistance, and returns the acceleration that a unit of it makes. It slows the centre
// by its force, and the spin in step. A rolling ball's constraints allow that change, so it draws on no
// friction.
static Twist rolling_load(ResistanceForce *resistance, const ActiveSet *set, const Constraints *constraints,
                          Twist twist, Inertia inertia) {
    const Contact *contact = resistance_contact(set, ROLLING_RESISTANCE);
    const Vec3 normal = contact->normal,
               along = vec3_unit(vec3_across(set->friction.directions[ROLLING_RESISTANCE], normal));
    Constraints rolling;
    const int count = constraints_of_rolling(&rolling, set, twist, inertia);
    const Vec3 travel = contact_travel(contact, constraints_project(&rolling, ON_TWIST, twist).linear);
    const Twist roll =
        constraints_project(rolling.count > 0 ? &rolling : constraints, ON_CHANGE, (Twist){along, VEC3_ZERO});
    const real mobility = vec3_length(roll.linear);
    const bool moves = mobility > ROUNDING;
    orient(resistance, moves && count > 1 ? vec3_divide(roll.linear, mobility) : along, normal, travel,
           moves && count == 1 && !set->friction.is_frozen);
    if (resistance->turns) {
        const Twist aside = {resistance->aside, vec3_scale(resistance->along, -1 / inertia.arm)};
        resistance->gauge = (Twist){vec3_scale(aside.linear, mobility),
                                    vec3_scale(aside.angular, mobility / inertia.inverse_moment)};
        resistance->turning = twist_scale(aside, -1);
    }
    return twist_scale(roll, moves ? -1 / mobility : 0);
}

// The same for kinetic friction, F = -MU N s / |s|. The slip s lies along the crease with another contact of
// the same body if the ball sticks there, or if the ball cannot turn and the body does not turn under it.
static Twist friction_load(ResistanceForce *resistance, const ActiveSet *set, int i, Twist twist,
                           Inertia inertia) {
    const Contact *contact = &set->contacts[i];
    const Vec3 normal = contact->normal;
    Vec3 direction = vec3_across(set->friction.directions[i], normal);
    bool turns = !set->friction.is_frozen;
    for (int j = 0; j < set->count; j++)
        if (j != i && (inertia.arm > 0 ? set->friction.sticks[j] : !contact->turns || contact->radius == 0) &&
            set->contacts[j].primitive->body == contact->primitive->body) {
            const Vec3 crease = vec3_cross(normal, set->contacts[j].normal);
            direction = vec3_scale(crease, copysign(1, vec3_dot(crease, direction)));
            turns = false;
        }
    orient(resistance, vec3_unit(direction), normal, contact_slip(contact, twist, inertia), turns);
    resistance->gauge = (Twist){resistance->aside, vec3_scale(resistance->along, inertia.arm)};
    resistance->turning = twist_of_impulse(vec3_scale(resistance->aside, -1), normal, inertia);
    return twist_of_impulse(vec3_scale(resistance->along, -1), normal, inertia);
}

// What a unit of the ith normal force adds to the acceleration, by way of the resistances. `rolling` is the
// load of a unit of rolling resistance.
static Twist contact_load(const ActiveSet *set, int i, Twist rolling, Twist twist, Inertia inertia,
                          Forces *forces) {
    const Contact *contact = &set->contacts[i];
    const real sign = spin_sign(set->friction.spin[i]);
    Twist load = twist_scale(rolling, set->friction.rolls[i] ? contact->material.rolling : 0);
    if (set->friction.resists[i])
        load = twist_madd(load, friction_load(&forces->resistances[i], set, i, twist, inertia),
                          contact->material.friction);
    if (sign == 0)
        return load;
    forces->rim_speeds[i] = sign * contact_rim_speed(contact, twist, inertia);
    return twist_madd(load, twist_of_rim_impulse(contact->normal, inertia),
                      -sign * contact->material.spin_friction);
}

static Twist with_loads(Twist acceleration, const Twist *loads, int count, Vec3 normal_forces) {
    for (int i = 0; i < count; i++)
        acceleration = twist_madd(acceleration, loads[i], vec3_get(normal_forces, i));
    return acceleration;
}

// The reactions of several contacts: the normal forces, and the static friction of those that stick.
//
// The constraints that follow those of the normals are orthogonal to the normal forces, so they are equations
// for the static friction alone. They may be too few: a ball that sticks at two points can be squeezed along
// the line between them by any force, without moving. Such a force is a self-stress. The solution of least
// norm has none, and comes from Gram-Schmidt. The normal forces then follow by projection.

// Each contact has two forces against slip and one against spin. The unknowns are those over their
// coefficients.
enum { STATIC_FORCES = 3 * ACTIVE_MAX };

// unknowns . weights = acceleration - jacobian . load
typedef struct {
    Twist jacobian;
    real acceleration;
    real weights[STATIC_FORCES];
} StaticEquation;

typedef struct {
    const ActiveSet *set;
    const HalfSpace *bounds;                      // on the acceleration
    Twist effects[STATIC_FORCES];                 // of a unit of each unknown
    StaticEquation equations[DEGREES_OF_FREEDOM]; // their weights are orthonormal
    int count;
} Statics;

typedef struct {
    Vec3 normal_forces;
    real reserve;
} Reaction;

static real dot(const real a[STATIC_FORCES], const real b[STATIC_FORCES]) {
    real sum = 0;
    for (int j = 0; j < STATIC_FORCES; j++)
        sum += a[j] * b[j];
    return sum;
}

// equation = k equation + part other
static void combine(StaticEquation *equation, real k, const StaticEquation *other, real part) {
    equation->jacobian = twist_madd(twist_scale(equation->jacobian, k), other->jacobian, part);
    equation->acceleration = k * equation->acceleration + part * other->acceleration;
    for (int j = 0; j < STATIC_FORCES; j++)
        equation->weights[j] = k * equation->weights[j] + part * other->weights[j];
}

// True if there are more unknowns than equations, which allows a self-stress.
static bool prepare_statics(Statics *statics, const Constraints *constraints, Inertia inertia) {
    const ActiveSet *set = statics->set;
    int unknowns = 0;
    for (int i = 0; i < set->count; i++) {
        const Contact *contact = &set->contacts[i];
        const bool sticks = set->friction.sticks[i], is_held = set->friction.spin[i] == SPIN_HELD;
        const Vec3 normal = contact->normal,
                   tangent = vec3_scale(vec3_any_across(normal), sticks ? contact->material.friction : 0);
        Twist *effects = statics->effects + 3 * (size_t)i;
        effects[0] = twist_of_impulse(tangent, normal, inertia);
        effects[1] = twist_of_impulse(vec3_cross(normal, tangent), normal, inertia);
        effects[2] =
            twist_of_rim_impulse(vec3_scale(normal, is_held ? contact->material.spin_friction : 0), inertia);
        unknowns += 2 * sticks + is_held;
    }
    for (int k = set->count; k < constraints->count; k++) {
        StaticEquation *equation = &statics->equations[statics->count++];
        equation->jacobian = constraints->at[k].jacobian;
        equation->acceleration = constraints->at[k].target[ON_ACCELERATION];
        for (int j = 0; j < STATIC_FORCES; j++)
            equation->weights[j] = twist_dot(equation->jacobian, statics->effects[j]);
        for (const StaticEquation *other = statics->equations; other < equation; other++)
            combine(equation, 1, other, -dot(equation->weights, other->weights));
        combine(equation, 1 / sqrt(dot(equation->weights, equation->weights)), equation, 0);
    }
    return unknowns > constraints->count - set->count;
}

// What the contacts must exert when all other forces give the ball this acceleration.
static Reaction reaction_to(const Statics *statics, Twist load) {
    const ActiveSet *set = statics->set;
    real forces[STATIC_FORCES] = {0};
    for (int k = 0; k < statics->count; k++) {
        const StaticEquation *equation = &statics->equations[k];
        const real lack = equation->acceleration - twist_dot(equation->jacobian, load);
        for (int j = 0; j < STATIC_FORCES; j++)
            forces[j] += lack * equation->weights[j];
    }
    for (int j = 0; statics->count > 0 && j < STATIC_FORCES; j++)
        load.linear = vec3_madd(load.linear, statics->effects[j].linear, forces[j]);
    Projection held;
    half_spaces_project_on_boundaries(load.linear, statics->bounds, set->count, &held);
    Reaction reaction = {{held.multiplier[0], held.multiplier[1], held.multiplier[2]}, INFINITY};
    for (int i = 0; i < set->count; i++) {
        const Material *material = &set->contacts[i].material;
        const real normal = held.multiplier[i], *own = forces + 3 * (size_t)i;
        real reserve = normal;
        if (set->friction.sticks[i])
            reserve =
                smaller(reserve, material->friction * (normal - sqrt(own[0] * own[0] + own[1] * own[1])));
        if (set->friction.spin[i] == SPIN_HELD)
            reserve = smaller(reserve, material->spin_friction * (normal - fabs(own[2])));
        reaction.reserve = smaller(reaction.reserve, reserve);
    }
    return reaction;
}

// G load: the normal forces that a load adds to N0. The reaction is affine in the load, so this is a
// difference. It is taken at the size of the forces, which keeps its digits.
static Vec3 added_reaction(const Statics *statics, Twist free, Vec3 unloaded, Twist load, real size) {
    const Reaction loaded = reaction_to(statics, twist_madd(free, load, size));
    return vec3_divide(vec3_sub(loaded.normal_forces, unloaded), size);
}

static Vec3 matrix_times(const Vec3 rows[3], Vec3 v) {
    return (Vec3){vec3_dot(rows[0], v), vec3_dot(rows[1], v), vec3_dot(rows[2], v)};
}

// Solves (1 - G) N = N0 by Cramer's rule. Sets the normal forces, the reserve, and the turning of each
// resistance for a unit of its force. False where friction feeds itself without bound: Painleve's paradox.
static bool solve_coupled(const ActiveSet *set, const HalfSpace *bounds, const Constraints *constraints,
                          const Twist *loads, Twist free, Inertia inertia, Forces *forces) {
    Statics statics = {set, bounds, .count = 0};
    const bool is_indeterminate = prepare_statics(&statics, constraints, inertia);
    const real size = forces->net_size > 0 ? forces->net_size : 1;
    const Vec3 unloaded = reaction_to(&statics, free).normal_forces;
    Vec3 columns[3] = {vec3_axis(0), vec3_axis(1), vec3_axis(2)}, inverse[3];
    for (int i = 0; i < set->count; i++)
        columns[i] = vec3_sub(columns[i], added_reaction(&statics, free, unloaded, loads[i], size));
    const real determinant = vec3_dot(columns[0], vec3_cross(columns[1], columns[2]));
    if (!(fabs(determinant) > ROUNDING))
        return false;
    for (int i = 0; i < 3; i++)
        inverse[i] = vec3_divide(vec3_cross(columns[(i + 1) % 3], columns[(i + 2) % 3]), determinant);
    const Vec3 normal_forces = matrix_times(inverse, unloaded);
    forces->reserve = reaction_to(&statics, with_loads(free, loads, set->count, normal_forces)).reserve;
    forces->is_indeterminate = is_indeterminate;
    // A self-stress may make up for a negative normal force, whose resistances must not drive the ball.
    forces->normal_forces = is_indeterminate ? vec3_larger(normal_forces, VEC3_ZERO) : normal_forces;
    for (int i = 0; i < RESISTANCES; i++) {
        if (!resistance_turns(set, forces, i))
            continue;
        Twist *turning = &forces->resistances[i].turning;
        const Vec3 added = matrix_times(inverse, added_reaction(&statics, free, unloaded, *turning, size));
        *turning =
            constraints_project(constraints, ON_CHANGE, with_loads(*turning, loads, set->count, added));
    }
    return true;
}

// The acceleration.

// Sets the force of each resistance. Returns the sum of their effects on the motions that they resist.
static real set_resistance_forces(const ActiveSet *set, Inertia inertia, Forces *forces) {
    real sum = 0, spin_friction = 0;
    for (int i = 0; i < set->count; i++)
        if (set->friction.spin[i] != SPIN_FREE)
            spin_friction = larger(spin_friction, fabs(set->contacts[i].material.spin_friction *
                                                       vec3_get(forces->normal_forces, i)));
    for (int i = 0; i < RESISTANCES; i++) {
        ResistanceForce *resistance = &forces->resistances[i];
        if (!set->friction.resists[i])
            continue;
        resistance->force = i == ROLLING_RESISTANCE
                                ? active_set_rolling_resistance(set, forces->normal_forces)
                                : set->contacts[i].material.friction * vec3_get(forces->normal_forces, i);
        if (resistance->turns)
            resistance->turning = twist_scale(resistance->turning, resistance->force);
        sum += fabs(resistance->force) * (i == ROLLING_RESISTANCE ? 1 : inverse_tangential_mass(inertia));
    }
    return sum + inverse_rim_mass(inertia) * spin_friction;
}

// Turns the forces without friction into those with it. Where rolling resistance holds the centre still, the
// static friction is that of a ball that is free to roll.
static bool add_friction(const ActiveSet *set, const HalfSpace *bounds, Vec3 free, Twist twist,
                         Inertia inertia, Forces *forces) {
    Constraints constraints;
    constraints_build(&constraints, set, false, twist, inertia);
    Twist rolling = {0}, loads[ACTIVE_MAX];
    if (set->friction.resists[ROLLING_RESISTANCE])
        rolling = rolling_load(&forces->resistances[ROLLING_RESISTANCE], set, &constraints, twist, inertia);
    for (int i = 0; i < set->count; i++)
        loads[i] = contact_load(set, i, rolling, twist, inertia, forces);
    if (friction_has_given_normal_forces(&set->friction))
        forces->normal_forces = set->friction.normal_forces;
    else if (set->count > 1 &&
             !solve_coupled(set, bounds, &constraints, loads, (Twist){free, VEC3_ZERO}, inertia, forces))
        return false;
    const Twist frictionless = forces->acceleration,
                loaded = with_loads(frictionless, loads, set->count, forces->normal_forces);
    const real resistance = active_set_rolling_resistance(set, forces->normal_forces);
    Twist acceleration = constraints_project(&constraints, ON_ACCELERATION, loaded);
    forces->rolling = twist_scale(rolling, resistance);
    forces->holding[HOLD_SLIP] =
        vec3_sub(vec3_sub(acceleration.linear, forces->rolling.linear), frictionless.linear);
    if (set->friction.stationary) {
        forces->holding[HOLD_TRAVEL] =
            resistance_motion_rate(set, ROLLING_RESISTANCE, twist, acceleration, inertia);
        for (int i = 0; i < set->count; i++)
            forces->is_indeterminate |= set->friction.spin[i] == SPIN_HELD;
        forces->reserve = smaller(forces->reserve, resistance - vec3_length(forces->holding[HOLD_TRAVEL]));
        constraints_build(&constraints, set, true, twist, inertia);
        acceleration = constraints_project(&constraints, ON_ACCELERATION, loaded);
        for (int i = 0; i < set->count; i++)
            if (resistance_turns(set, forces, i))
                forces->resistances[i].turning =
                    constraints_project(&constraints, ON_CHANGE, forces->resistances[i].turning);
    }
    forces->acceleration = acceleration;
    if (set->friction.spin[0] == SPIN_HELD) {
        const real rim = twist_rim_speed(acceleration, set->contacts[0].normal, inertia);
        forces->holding[HOLD_SPIN] = (Vec3){rim / inverse_rim_mass(inertia), 0, 0};
    }
    const real added =
        set_resistance_forces(set, inertia, forces) + inertia.arm * vec3_largest(acceleration.angular);
    forces->net_size += added;
    forces->size += added;
    return isfinite(vec3_dot(acceleration.linear, acceleration.linear) + added);
}

bool forces_at(const Model *model, const ActiveSet *set, Twist twist, Forces *forces) {
    const Vec3 free = free_acceleration(model->shot, twist);
    const real weight = larger(vec3_largest(free), vec3_largest(model->shot->world.gravity));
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
    forces->reserve = INFINITY;
    forces->is_indeterminate = false;
    return !set->friction.present || add_friction(set, bounds, free, twist, model->inertia, forces);
}

// Whether the forces are within their bounds.

// As when the set was chosen, rolling resistance counts only if another body pushes against it.
FrictionBalance forces_start_slips(const Model *model, ActiveSet *set, Twist twist, const Forces *forces) {
    FrictionContact contacts[ACTIVE_MAX];
    const Vec3 free = free_acceleration(model->shot, twist);
    HalfSpace bounds[ACTIVE_MAX];
    for (int i = 0; i < set->count; i++) {
        FrictionContact *contact = &contacts[i];
        const int sign = spin_sign(set->friction.spin[i]);
        bounds[i] = contact_acceleration_bound(&set->contacts[i], twist.linear, free);
        // All friction begins as static, however fast the slip: the set says where it is kinetic.
        *contact = friction_contact_make(&set->contacts[i], twist, model->inertia, RANGE_MAX);
        if (set->friction.resists[i])
            contact->slip = friction_kinetic(contact->slip.coefficient, forces->resistances[i].along);
        if (sign != 0)
            contact->spin = friction_kinetic(contact->spin.coefficient, vec3_scale(contact->normal, sign));
    }
    const Twist load = twist_madd((Twist){free, VEC3_ZERO}, forces->rolling, !active_set_is_one_body(set));
    const FrictionBalance balance = coulomb_solve(contacts, bounds, set->count, load, model->inertia);
    for (int i = 0; i < set->count; i++)
        if (set->friction.sticks[i] && contacts[i].normal_force > 0 &&
            friction_is_overcome(&contacts[i].slip, contacts[i].normal_force))
            friction_set_slipping(&set->friction, i, vec3_scale(contacts[i].slip.unclamped, -1));
    return balance;
}

// The iteration creeps along a self-stress, and may stop before friction holds. True if that is why `started`
// has more slips than the set: none of them would grow. They are cancelled one at a time.
static bool only_seems_to_slip(const Model *model, const ActiveSet *set, ActiveSet *started, Twist twist,
                               real tolerance) {
    const bool *sticks = set->friction.sticks;
    bool has_cancelled = false;
    Forces forces;
    for (int i = 0; i < set->count; i++)
        if (sticks[i] && !started->friction.sticks[i] && forces_at(model, started, twist, &forces) &&
            slip_growth(started, i, twist, &forces, model->inertia) <= tolerance) {
            friction_set_sticking(&started->friction, i);
            has_cancelled = true;
            i = -1; // the others have other forces now
        }
    return has_cancelled && memcmp(sticks, started->friction.sticks, sizeof set->friction.sticks) == 0;
}

// Where the forces of least norm are out of bounds, a self-stress may bring them in. Coulomb's problem finds
// such forces if there are any. Its acceleration must then be the set's, apart from a roll that rolling
// resistance can hold.
bool forces_are_admissible(const Model *model, const ActiveSet *set, Twist twist, const Forces *forces,
                           real slop) {
    const real tolerance = slop * forces->size;
    if (!forces->is_indeterminate || (forces->reserve >= -tolerance && active_set_is_one_body(set)))
        return forces->reserve >= -tolerance;
    ActiveSet started = *set, loose = *set;
    const FrictionBalance balance = forces_start_slips(model, &started, twist, forces);
    const Twist change = twist_madd(balance.twist, forces->acceleration, -1);
    Constraints constraints;
    if (set->friction.stationary)
        memset(loose.friction.spin, SPIN_FREE, sizeof loose.friction.spin);
    constraints_build(&constraints, &loose, false, twist, model->inertia);
    const Twist allowed = constraints_project(&constraints, ON_CHANGE, change);
    const real error = tolerance + ITERATION_ERRORS * balance.error;
    return (twist_size(twist_madd(change, allowed, -1), model->inertia) <= error ||
            only_seems_to_slip(model, set, &started, twist, tolerance)) &&
           (!set->friction.stationary ||
            vec3_length(allowed.linear) <= active_set_rolling_resistance(set, forces->normal_forces) + error);
}
