// The constraints after those of the normals are blind to the normal forces, so they give the static
// friction: the least solution of a few equations, by Gram-Schmidt. The normal forces then follow by
// projection.
#include "dynamics/reaction.h"

static real dot(const real a[STATIC_FORCES], const real b[STATIC_FORCES]) {
    real sum = 0;
    for (int j = 0; j < STATIC_FORCES; j++)
        sum += a[j] * b[j];
    return sum;
}

// from = k from + part other
static void combine(StaticEquation *from, real k, const StaticEquation *other, real part) {
    Constraint *constraint = &from->constraint;
    constraint->jacobian = twist_madd(twist_scale(constraint->jacobian, k), other->constraint.jacobian, part);
    constraint->acceleration = k * constraint->acceleration + part * other->constraint.acceleration;
    for (int j = 0; j < STATIC_FORCES; j++)
        from->weights[j] = k * from->weights[j] + part * other->weights[j];
}

// Returns how many of the three there are.
static int set_effects(Twist effects[3], const ActiveSet *set, int i, Inertia inertia) {
    const Contact *contact = &set->contacts[i];
    const bool sticks = set->friction.sticks[i], is_held = set->friction.spin[i] == SPIN_HELD;
    const Vec3 normal = contact->normal,
               tangent = vec3_scale(vec3_any_across(normal), sticks ? contact->material.friction : 0);
    effects[0] = twist_of_impulse(tangent, normal, inertia);
    effects[1] = twist_of_impulse(vec3_cross(normal, tangent), normal, inertia);
    effects[2] =
        twist_of_rim_impulse(vec3_scale(normal, is_held ? contact->material.spin_friction : 0), inertia);
    return 2 * sticks + is_held;
}

void reactions_prepare(Reactions *reactions, const ActiveSet *set, const HalfSpace *bounds,
                       const Constraints *constraints, Inertia inertia) {
    int unknowns = 0;
    reactions->set = set;
    reactions->bounds = bounds;
    reactions->count = constraints->count - set->count;
    memset(reactions->effects, 0, sizeof reactions->effects);
    for (int i = 0; i < set->count; i++)
        unknowns += set_effects(reactions->effects + 3 * (size_t)i, set, i, inertia);
    reactions->is_indeterminate = unknowns > reactions->count;
    for (int k = 0; k < reactions->count; k++) {
        StaticEquation *equation = &reactions->equations[k];
        equation->constraint = constraints->at[set->count + k];
        for (int j = 0; j < STATIC_FORCES; j++)
            equation->weights[j] = twist_dot(equation->constraint.jacobian, reactions->effects[j]);
        for (const StaticEquation *other = reactions->equations; other < equation; other++)
            combine(equation, 1, other, -dot(equation->weights, other->weights));
        combine(equation, 1 / sqrt(dot(equation->weights, equation->weights)), equation, 0);
    }
}

Reaction reaction_to(const Reactions *reactions, Twist load) {
    const ActiveSet *set = reactions->set;
    real forces[STATIC_FORCES] = {0};
    for (int k = 0; k < reactions->count; k++) {
        const StaticEquation *equation = &reactions->equations[k];
        const real lack = equation->constraint.acceleration - twist_dot(equation->constraint.jacobian, load);
        for (int j = 0; j < STATIC_FORCES; j++)
            forces[j] += lack * equation->weights[j];
    }
    for (int j = 0; reactions->count > 0 && j < STATIC_FORCES; j++)
        load.linear = vec3_madd(load.linear, reactions->effects[j].linear, forces[j]);
    Projection held;
    half_spaces_project_on_boundaries(load.linear, reactions->bounds, set->count, &held);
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
