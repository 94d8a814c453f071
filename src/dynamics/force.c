// Kinetic friction, spin friction and rolling resistance are each a normal force N times a known twist. On
// several contacts the reaction to them changes the normal forces in turn: N = N0 + G N, which is linear.
#include "dynamics/force.h"

#include "dynamics/reaction.h"

// An iteration that has not converged may be off by so many times its last change.
#define ITERATION_ERRORS 16

// Rolling resistance slows the centre by its force, and the spin in step. That is a change which a rolling
// ball's constraints allow, so it draws on no friction. A surface that pushes the ball along bears a part.

static bool only_rolls(const ActiveSet *set) {
    return contacts_share_a_body(set->contacts, set->count) &&
           memcmp(set->friction.rolls, set->friction.sticks, sizeof set->friction.rolls) == 0;
}

// Those of a ball that rolls over one body: the surfaces that move with the contact `rolls_on`. Returns how
// many contacts that leaves.
static int constraints_of_rolling(Constraints *constraints, const ActiveSet *set, Twist twist,
                                  Inertia inertia) {
    ActiveSet rolling;
    rolling.count = 0;
    rolling.friction = (FrictionState){0};
    for (int i = 0; i < set->count; i++)
        if (set->contacts[i].primitive->body ==
            resistance_contact(set, ROLLING_RESISTANCE)->primitive->body) {
            rolling.friction.sticks[rolling.count] = set->friction.rolls[i];
            rolling.friction.spin[rolling.count] = set->friction.spin[i];
            rolling.contacts[rolling.count++] = set->contacts[i];
        }
    constraints_of_contacts(constraints, &rolling, twist, inertia);
    return rolling.count;
}

Vec3 resistance_motion(const ActiveSet *set, int resistance, Twist twist, Inertia inertia) {
    const Contact *contact = resistance_contact(set, resistance);
    if (resistance != ROLLING_RESISTANCE)
        return contact_slip(contact, twist, inertia);
    if (!only_rolls(set)) {
        Constraints rolling;
        constraints_of_rolling(&rolling, set, twist, inertia);
        twist = constraints_on_twist(&rolling, twist);
    }
    return contact_travel(contact, twist.linear);
}

Vec3 resistance_motion_rate(const ActiveSet *set, int resistance, Twist twist, Twist acceleration,
                            Inertia inertia) {
    const Contact *contact = resistance_contact(set, resistance);
    if (resistance != ROLLING_RESISTANCE)
        return twist_tangential(twist_relative(acceleration, contact->motion.acceleration), contact->normal,
                                inertia);
    if (!only_rolls(set)) {
        Constraints rolling;
        constraints_of_rolling(&rolling, set, twist, inertia);
        acceleration = constraints_on_acceleration(&rolling, acceleration);
    }
    return vec3_sub(acceleration.linear, contact_carried_motion(contact).acceleration);
}

static void aim(ResistanceForce *resistance, Vec3 along, Vec3 normal, Vec3 motion, bool turns) {
    resistance->along = along;
    resistance->aside = vec3_cross(normal, along);
    resistance->speed = vec3_dot(motion, along);
    resistance->drift = vec3_dot(motion, resistance->aside);
    resistance->turns = turns;
}

// Returns the acceleration that a unit of its force makes.
static Twist aim_rolling(ResistanceForce *resistance, const ActiveSet *set, const Constraints *constraints,
                         Twist twist, Inertia inertia) {
    const Contact *contact = resistance_contact(set, ROLLING_RESISTANCE);
    const Vec3 normal = contact->normal,
               along =
                   vec3_unit(vec3_across(set->friction.resistances[ROLLING_RESISTANCE].direction, normal));
    Constraints own;
    Vec3 velocity = twist.linear;
    int count = set->count;
    if (!only_rolls(set)) {
        count = constraints_of_rolling(&own, set, twist, inertia);
        constraints = &own;
        velocity = constraints_on_twist(&own, twist).linear;
    }
    const Twist roll = constraints_on_change(constraints, (Twist){along, VEC3_ZERO});
    const real mobility = vec3_length(roll.linear);
    const bool moves = mobility > ROUNDING;
    aim(resistance, moves && count > 1 ? vec3_divide(roll.linear, mobility) : along, normal,
        contact_travel(contact, velocity), moves && count == 1 && !set->friction.is_frozen);
    if (resistance->turns) {
        const Twist aside = {resistance->aside, vec3_scale(resistance->along, -1 / inertia.arm)};
        resistance->gauge = (Twist){vec3_scale(aside.linear, mobility),
                                    vec3_scale(aside.angular, mobility / inertia.inverse_moment)};
        resistance->turning = twist_scale(aside, -1);
    }
    return twist_scale(roll, moves ? -1 / mobility : 0);
}

// The same for kinetic friction. A ball that sticks at one point turns about it, so at another point of the
// same body it can only slip along their crease. So does a point, and a puck unless the body turns under it.
static Twist aim_friction(ResistanceForce *resistance, const ActiveSet *set, int i, Twist twist,
                          Inertia inertia) {
    const Contact *contact = &set->contacts[i];
    const Vec3 normal = contact->normal;
    Vec3 direction = vec3_across(set->friction.resistances[i].direction, normal);
    bool turns = !set->friction.is_frozen;
    for (int j = 0; j < set->count; j++)
        if (j != i && (inertia.arm > 0 ? set->friction.sticks[j] : !contact->turns || contact->radius == 0) &&
            set->contacts[j].primitive->body == contact->primitive->body) {
            const Vec3 crease = vec3_cross(normal, set->contacts[j].normal);
            direction = vec3_scale(crease, copysign(1, vec3_dot(crease, direction)));
            turns = false;
        }
    aim(resistance, vec3_unit(direction), normal, contact_slip(contact, twist, inertia), turns);
    resistance->gauge = (Twist){resistance->aside, vec3_scale(resistance->along, inertia.arm)};
    resistance->turning = twist_of_impulse(vec3_scale(resistance->aside, -1), normal, inertia);
    return twist_of_impulse(vec3_scale(resistance->along, -1), normal, inertia);
}

// What a unit of each normal force adds to the acceleration, by way of the resistances.
typedef struct {
    Twist of[ACTIVE_MAX];
    Twist rolling; // for a unit of that resistance
} UnitLoads;

static void find_unit_loads(UnitLoads *loads, const ActiveSet *set, const Constraints *constraints,
                            Twist twist, Inertia inertia, Forces *forces) {
    const FrictionState *state = &set->friction;
    loads->rolling =
        state->resistances[ROLLING_RESISTANCE].on
            ? aim_rolling(&forces->resistances[ROLLING_RESISTANCE], set, constraints, twist, inertia)
            : (Twist){0};
    forces->rim_speeds = VEC3_ZERO;
    for (int i = 0; i < set->count; i++) {
        const Contact *contact = &set->contacts[i];
        const real sign = spin_sign(state->spin[i]);
        Twist load = twist_scale(loads->rolling, state->rolls[i] ? contact->material.rolling : 0);
        if (state->resistances[i].on)
            load = twist_madd(load, aim_friction(&forces->resistances[i], set, i, twist, inertia),
                              contact->material.friction);
        if (sign != 0) {
            load = twist_madd(load, twist_of_rim_impulse(contact->normal, inertia),
                              -sign * contact->material.spin_friction);
            forces->rim_speeds =
                vec3_with(forces->rim_speeds, i, sign * contact_rim_speed(contact, twist, inertia));
        }
        loads->of[i] = load;
    }
}

static Twist with_loads(Twist acceleration, const UnitLoads *loads, int count, Vec3 normal_forces) {
    for (int i = 0; i < count; i++)
        acceleration = twist_madd(acceleration, loads->of[i], vec3_get(normal_forces, i));
    return acceleration;
}

// The equations (1 - G) N = N0. The reaction is affine in the load, so G comes from differences. They are
// taken at the size of the forces, which keeps their digits.
typedef struct {
    Reactions reactions;
    Twist free;
    real size;
    Vec3 unloaded;   // N0
    Vec3 inverse[3]; // the rows of the inverse of 1 - G
} Coupling;

static Vec3 change_of_reaction(const Coupling *coupling, Twist load) {
    const Reaction loaded =
        reaction_to(&coupling->reactions, twist_madd(coupling->free, load, coupling->size));
    return vec3_divide(vec3_sub(loaded.normal_forces, coupling->unloaded), coupling->size);
}

static Vec3 amplified(const Coupling *coupling, Vec3 normal_forces) {
    const Vec3 *rows = coupling->inverse;
    return (Vec3){vec3_dot(rows[0], normal_forces), vec3_dot(rows[1], normal_forces),
                  vec3_dot(rows[2], normal_forces)};
}

// By Cramer's rule. False where friction feeds itself without bound: Painleve's paradox.
static bool couple(Coupling *coupling, const UnitLoads *loads, int count) {
    Vec3 columns[3];
    coupling->unloaded = reaction_to(&coupling->reactions, coupling->free).normal_forces;
    for (int i = 0; i < 3; i++)
        columns[i] =
            vec3_sub(vec3_axis(i), i < count ? change_of_reaction(coupling, loads->of[i]) : VEC3_ZERO);
    const real determinant = vec3_dot(columns[0], vec3_cross(columns[1], columns[2]));
    for (int i = 0; i < 3; i++)
        coupling->inverse[i] =
            vec3_divide(vec3_cross(columns[(i + 1) % 3], columns[(i + 2) % 3]), determinant);
    return fabs(determinant) > ROUNDING;
}

// Sets the normal forces, the reserve, and the turning of each resistance for a unit of its force.
static bool solve_coupled(const ActiveSet *set, const HalfSpace *bounds, const Constraints *constraints,
                          const UnitLoads *loads, Vec3 free, Inertia inertia, Forces *forces) {
    Coupling coupling;
    coupling.free = (Twist){free, VEC3_ZERO};
    coupling.size = forces->net_size > 0 ? forces->net_size : 1;
    reactions_prepare(&coupling.reactions, set, bounds, constraints, inertia);
    if (!couple(&coupling, loads, set->count))
        return false;
    forces->normal_forces = amplified(&coupling, coupling.unloaded);
    forces->reserve =
        reaction_to(&coupling.reactions, with_loads(coupling.free, loads, set->count, forces->normal_forces))
            .reserve;
    forces->is_indeterminate = coupling.reactions.is_indeterminate;
    // A self-stress could make the force positive, and the resistances must not drive the ball.
    if (forces->is_indeterminate)
        forces->normal_forces = vec3_larger(forces->normal_forces, VEC3_ZERO);
    for (int i = 0; i < RESISTANCES; i++) {
        ResistanceForce *resistance = &forces->resistances[i];
        if (set->friction.resistances[i].on && resistance->turns)
            resistance->turning = constraints_on_change(
                constraints,
                with_loads(resistance->turning, loads, set->count,
                           amplified(&coupling, change_of_reaction(&coupling, resistance->turning))));
    }
    return true;
}

// Returns the sum of their effects on the motions that they resist.
static real set_resistance_forces(const ActiveSet *set, Inertia inertia, Forces *forces) {
    real sum = 0;
    forces->spin_friction = VEC3_ZERO;
    for (int i = 0; i < set->count; i++)
        if (set->friction.spin[i] != SPIN_FREE)
            forces->spin_friction =
                vec3_with(forces->spin_friction, i,
                          set->contacts[i].material.spin_friction * vec3_get(forces->normal_forces, i));
    for (int i = 0; i < RESISTANCES; i++) {
        ResistanceForce *resistance = &forces->resistances[i];
        if (!set->friction.resistances[i].on)
            continue;
        resistance->force = i == ROLLING_RESISTANCE
                                ? active_set_rolling_resistance(set, forces->normal_forces)
                                : set->contacts[i].material.friction * vec3_get(forces->normal_forces, i);
        if (resistance->turns)
            resistance->turning = twist_scale(resistance->turning, resistance->force);
        sum += fabs(resistance->force) * (i == ROLLING_RESISTANCE ? 1 : inverse_tangential_mass(inertia));
    }
    return sum + inverse_rim_mass(inertia) * vec3_largest(forces->spin_friction);
}

// A ball that rolling resistance holds needs only the friction of one that rolls.
static bool add_friction(const ActiveSet *set, const HalfSpace *bounds, Vec3 free, Twist twist,
                         Inertia inertia, Forces *forces) {
    Constraints constraints;
    UnitLoads loads;
    constraints_of_contacts(&constraints, set, twist, inertia);
    find_unit_loads(&loads, set, &constraints, twist, inertia, forces);
    if (friction_has_given_normal_forces(&set->friction))
        forces->normal_forces = set->friction.normal_forces;
    else if (set->count > 1 && !solve_coupled(set, bounds, &constraints, &loads, free, inertia, forces))
        return false;
    const Twist frictionless = forces->acceleration,
                loaded = with_loads(frictionless, &loads, set->count, forces->normal_forces);
    const real resistance = active_set_rolling_resistance(set, forces->normal_forces);
    Twist acceleration = constraints_on_acceleration(&constraints, loaded);
    forces->rolling = twist_scale(loads.rolling, resistance);
    forces->friction = vec3_sub(vec3_sub(acceleration.linear, forces->rolling.linear), frictionless.linear);
    if (set->friction.stationary) {
        forces->held_travel = resistance_motion_rate(set, ROLLING_RESISTANCE, twist, acceleration, inertia);
        for (int i = 0; i < set->count; i++)
            forces->is_indeterminate |= set->friction.spin[i] == SPIN_HELD;
        forces->reserve = smaller(forces->reserve, resistance - vec3_length(forces->held_travel));
        constraints_build(&constraints, set, twist, inertia);
        acceleration = constraints_on_acceleration(&constraints, loaded);
        for (int i = 0; i < set->count; i++)
            if (set->friction.resistances[i].on && forces->resistances[i].turns)
                forces->resistances[i].turning =
                    constraints_on_change(&constraints, forces->resistances[i].turning);
    }
    forces->acceleration = acceleration;
    if (set->friction.spin[0] == SPIN_HELD)
        forces->spin_holding =
            twist_rim_speed(acceleration, set->contacts[0].normal, inertia) / inverse_rim_mass(inertia);
    const real added =
        set_resistance_forces(set, inertia, forces) + inertia.arm * vec3_largest(acceleration.angular);
    forces->net_size += added;
    forces->size += added;
    return isfinite(vec3_dot(acceleration.linear, acceleration.linear) + added);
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
    forces->reserve = INFINITY;
    forces->is_indeterminate = false;
    return !set->friction.present || add_friction(set, bounds, free, twist, model->inertia, forces);
}

bool forces_only_push(const Model *model, const ActiveSet *set, Twist twist) {
    Forces forces;
    if (!forces_at(model, set, twist, &forces))
        return false;
    const Vec3 normal = forces.normal_forces;
    return smaller(smaller(normal.x, normal.y), normal.z) >= -FORCE_ERROR * forces.size;
}

static real slip_growth(const Model *model, const ActiveSet *set, int i, Twist twist) {
    Forces forces;
    if (!forces_at(model, set, twist, &forces))
        return INFINITY;
    return vec3_dot(contact_slip_acceleration(&set->contacts[i], twist, forces.acceleration, model->inertia),
                    forces.resistances[i].along);
}

// As when the set was chosen, rolling resistance counts only if another body pushes against it.
FrictionBalance forces_solve_anew(FrictionContact *contacts, const Model *model, const ActiveSet *set,
                                  Twist twist, const Forces *forces) {
    const Vec3 free = free_acceleration(model->shot, twist);
    const bool is_pushed = !contacts_share_a_body(set->contacts, set->count);
    HalfSpace bounds[ACTIVE_MAX];
    for (int i = 0; i < set->count; i++) {
        FrictionContact *contact = &contacts[i];
        const int sign = spin_sign(set->friction.spin[i]);
        bounds[i] = contact_acceleration_bound(&set->contacts[i], twist.linear, free);
        *contact = friction_contact_make(&set->contacts[i], twist, model->inertia, INFINITY);
        if (set->friction.resistances[i].on)
            contact->slip =
                (Friction){contact->slip.coefficient, forces->resistances[i].along, .is_kinetic = true};
        if (sign != 0)
            contact->spin =
                (Friction){contact->spin.coefficient, vec3_scale(contact->normal, sign), .is_kinetic = true};
    }
    return coulomb_solve(contacts, bounds, set->count,
                         twist_madd((Twist){free, VEC3_ZERO}, forces->rolling, is_pushed), model->inertia);
}

// The iteration creeps along a self-stress, and may stop before friction holds. That is so if it has overcome
// static friction, yet no such slip would grow.
static bool only_seems_to_slip(const Model *model, ActiveSet set, const FrictionContact *contacts,
                               Twist twist, real tolerance) {
    unsigned starting = 0;
    for (int i = 0; i < set.count; i++)
        if (set.friction.sticks[i] && contacts[i].normal_force > 0 &&
            friction_is_overcome(&contacts[i].slip, contacts[i].normal_force)) {
            set.friction.sticks[i] = false;
            set.friction.resistances[i] = (Resistance){true, vec3_scale(contacts[i].slip.unclamped, -1)};
            starting |= 1U << i;
        }
    const bool seems_to_slip = starting;
    for (int i = 0; i < set.count; i++)
        if (starting >> i & 1 && slip_growth(model, &set, i, twist) <= tolerance) {
            set.friction.sticks[i] = true;
            set.friction.resistances[i].on = false;
            starting ^= 1U << i;
            i = -1;
        }
    return seems_to_slip && !starting;
}

// Where the least forces are out of bounds, a self-stress may bring them in. Then the solution of Coulomb's
// problem obeys the set's constraints, but for a roll that rolling resistance can hold.
bool forces_are_admissible(const Model *model, const ActiveSet *set, Twist twist, const Forces *forces,
                           real slop) {
    const real tolerance = slop * forces->size;
    if (!forces->is_indeterminate ||
        (forces->reserve >= -tolerance && contacts_share_a_body(set->contacts, set->count)))
        return forces->reserve >= -tolerance;
    FrictionContact contacts[ACTIVE_MAX];
    const FrictionBalance balance = forces_solve_anew(contacts, model, set, twist, forces);
    const Twist change =
        twist_madd((Twist){balance.bounded.point, balance.unbounded.angular}, forces->acceleration, -1);
    ActiveSet loose = *set;
    Constraints constraints;
    if (set->friction.stationary)
        memset(loose.friction.spin, SPIN_FREE, sizeof loose.friction.spin);
    constraints_of_contacts(&constraints, &loose, twist, model->inertia);
    const Twist allowed = constraints_on_change(&constraints, change);
    const real error = tolerance + ITERATION_ERRORS * balance.error;
    return (twist_size(twist_madd(change, allowed, -1), model->inertia) <= error ||
            only_seems_to_slip(model, *set, contacts, twist, tolerance)) &&
           (!set->friction.stationary ||
            vec3_length(allowed.linear) <= active_set_rolling_resistance(set, forces->normal_forces) + error);
}
