#include "contact/impact_correction.h"

static Vec3 without_part_below(Vec3 v, Vec3 axis, real least) {
    const real part = vec3_dot(v, axis);
    return fabs(part) <= least ? vec3_madd_or_zero(v, axis, -part) : v;
}

// Two surfaces are symmetric about the three axes of their crease. Those are as uncertain as the normals, so
// the scene's own axes come last.
Twist without_false_asymmetry(Twist twist, const HalfSpace *a, const HalfSpace *b, real speed,
                              Inertia inertia) {
    const Vec3 apart = vec3_sub(a->normal, b->normal), across = vec3_unit(apart),
               between = vec3_unit(vec3_add(a->normal, b->normal));
    const Vec3 axes[] = {across, between, vec3_cross(across, between), {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const real error =
        speed * smaller((a->angle_tolerance + b->angle_tolerance) / vec3_length(apart), ANGLE_TOLERANCE_MAX);
    for (size_t i = 0; i < sizeof axes / sizeof *axes; i++)
        twist =
            (Twist){without_part_below(twist.linear, axes[i], error),
                    without_part_below(twist.angular, axes[i], inertia.arm > 0 ? error / inertia.arm : 0)};
    return twist;
}

static bool are_alike_round(const Manifold *manifold, Vec3 axis) {
    const Contact *first = manifold->contacts;
    for (const Contact *other = first + 1; other < first + manifold->count; other++)
        if (fabs(vec3_dot(vec3_sub(other->normal, first->normal), axis)) >
                first->angle_tolerance + other->angle_tolerance ||
            other->material.friction != first->material.friction ||
            other->material.tangential != first->material.tangential ||
            !coefficients_equal(other->material.restitution, first->material.restitution))
            return false;
    return true;
}

static Vec3 part_along(Vec3 v, Vec3 axis) {
    return vec3_scale(axis, vec3_dot(v, axis));
}

Twist along_axis_of_cone(Twist before, Twist after, const Manifold *manifold, Inertia inertia) {
    const Vec3 axis = vec3_unit(before.linear);
    if (inertia.arm * vec3_length(vec3_across(before.angular, axis)) >
            ROUNDING * twist_size(before, inertia) ||
        !are_alike_round(manifold, axis))
        return after;
    return (Twist){part_along(after.linear, axis),
                   inertia.arm > 0 ? part_along(after.angular, axis) : after.angular};
}

Twist without_energy_gain(Twist before, Twist after, Inertia inertia) {
    const real most = twist_energy(before, inertia), energy = twist_energy(after, inertia);
    const real scale = energy > most ? sqrt(most / energy) : 1;
    return (Twist){vec3_scale(after.linear, scale), vec3_scale(after.angular, inertia.arm > 0 ? scale : 1)};
}
