#include "dynamics/air.h"

// Both coefficients, usable or not, at FIT_DEGREE velocities at most. The arguments are those of
// AIR_ARGUMENTS.
static void evaluate(const Shot *shot, const Vec3 *velocities, int count, Vec3 spin, real *drag,
                     real *magnus) {
    const Air *air = &shot->world.air;
    const real spin_size = vec3_length(spin);
    real airspeeds[FIT_DEGREE], spins[FIT_DEGREE], radii[FIT_DEGREE];
    for (int k = 0; k < count; k++) {
        airspeeds[k] = vec3_distance(velocities[k], air->wind);
        spins[k] = spin_size;
        radii[k] = shot->ball.radius;
        drag[k] = air->drag.value;
        magnus[k] = air->magnus.value;
    }
    if (coefficient_varies(air->drag))
        formula_evaluate(air->drag.formula, (const real *[]){airspeeds, spins, radii}, count, drag);
    if (coefficient_varies(air->magnus))
        formula_evaluate(air->magnus.formula, (const real *[]){airspeeds, spins, radii}, count, magnus);
}

// A constant always is, since the input has checked it.
static bool is_usable(real value) {
    return value >= 0 && value < RANGE_MAX;
}

static AirCoefficients usable_or_zero(real drag, real magnus) {
    return (AirCoefficients){is_usable(drag) ? drag : 0, is_usable(magnus) ? magnus : 0};
}

AirCoefficients air_coefficients(const Shot *shot, Twist twist) {
    real drag = shot->world.air.drag.value, magnus = shot->world.air.magnus.value;
    if (air_has_formula(&shot->world.air))
        evaluate(shot, &twist.linear, 1, twist.angular, &drag, &magnus);
    return usable_or_zero(drag, magnus);
}

// Where there is no force, whatever the coefficient, its formula may divide by zero.
bool air_check(const Shot *shot, Twist twist, Problem *problem) {
    const Air *air = &shot->world.air;
    if (!air_has_formula(air))
        return true;
    const real airspeed = vec3_distance(twist.linear, air->wind), spin = vec3_length(twist.angular);
    real drag, magnus;
    evaluate(shot, &twist.linear, 1, twist.angular, &drag, &magnus);
    if (airspeed == 0 || (is_usable(drag) && (spin == 0 || is_usable(magnus))))
        return true;
    const bool is_drag = !is_usable(drag);
    const real value = is_drag ? drag : magnus;
    return FAIL(problem, "the %s %.200s %s for u = %.6g, w = %.6g and r = %.6g", is_drag ? "drag" : "magnus",
                (is_drag ? air->drag : air->magnus).formula->text,
                isnan(value) ? "has no value"
                : value < 0  ? "is negative"
                             : "is not finite",
                (double)airspeed, (double)spin, (double)shot->ball.radius);
}

static inline Vec3 acceleration_with(const World *world, AirCoefficients coefficients, Twist twist) {
    const Vec3 airspeed = vec3_sub(twist.linear, world->air.wind);
    const Vec3 lifted =
        vec3_add(world->gravity, vec3_cross(vec3_scale(twist.angular, coefficients.magnus), airspeed));
    return vec3_madd(lifted, airspeed, -(world->air.damping + coefficients.drag * vec3_length(airspeed)));
}

Vec3 acceleration_in_air(const Shot *shot, Twist twist) {
    return acceleration_with(&shot->world, air_coefficients(shot, twist), twist);
}

void accelerations_in_air(const Shot *shot, const Vec3 velocities[FIT_NODES], Vec3 spin,
                          Vec3 accelerations[FIT_NODES]) {
    const World world = shot->world;
    if (!air_has_formula(&world.air)) {
        const AirCoefficients constant = {world.air.drag.value, world.air.magnus.value};
        for (int k = 1; k < FIT_NODES; k++)
            accelerations[k] = acceleration_with(&world, constant, (Twist){velocities[k], spin});
        return;
    }
    real drag[FIT_NODES], magnus[FIT_NODES];
    evaluate(shot, velocities + 1, FIT_DEGREE, spin, drag + 1, magnus + 1);
    for (int k = 1; k < FIT_NODES; k++)
        accelerations[k] =
            acceleration_with(&world, usable_or_zero(drag[k], magnus[k]), (Twist){velocities[k], spin});
}
