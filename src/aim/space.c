#include "aim/space.h"

Vec3 space_tangent(const Space *space, Vec3 direction) {
    if (space_unknowns(space) == 2)
        return vec3_any_across(space_normal(space, direction));
    if (space->turning == TURNS_IN_RING)
        return vec3_cross(space->axis, direction);
    return space->scales ? direction : VEC3_ZERO;
}

// exp(asinh(x)): the exponential to second order, and the same bits with every C library.
static real growth(real x) {
    const real factor = fabs(x) + sqrt(1 + x * x);
    return x < 0 ? 1 / factor : factor;
}

Polar space_step(const Space *space, Polar from, Vec3 step) {
    const real along = space->scales ? vec3_dot(step, from.direction) : 0;
    const Vec3 turn = space->turning == TURNS_NEVER ? VEC3_ZERO : vec3_madd(step, from.direction, -along);
    return (Polar){vec3_add(from.direction, turn), from.speed * growth(along)};
}
