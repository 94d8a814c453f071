#include "dynamics/air.h"

// The variables of AIR_VARIABLES, at some instants.
typedef struct {
    int count;
    real airspeed[FIT_DEGREE], spin[FIT_DEGREE], radius[FIT_DEGREE];
} AirStates;

static void set_states(AirStates *states, const Shot *shot, const Vec3 *velocities, int count, Vec3 spin) {
    const real spin_size = vec3_length(spin);
    states->count = count;
    for (int k = 0; k < count; k++) {
        states->airspeed[k] = vec3_distance(velocities[k], shot->world.air.wind);
        states->spin[k] = spin_size;
        states->radius[k] = shot->ball.radius;
    }
}

static void evaluate(const Formula *formula, const AirStates *states, real *values) {
    formula_evaluate(formula, (const real *[]){states->airspeed, states->spin, states->radius}, states->count,
                     values);
}

static bool is_usable(real value) {
    return value >= 0 && value < RANGE_MAX;
}

static void find_values(Coefficient coefficient, const AirStates *states, real *values) {
    const bool varies = coefficient_varies(coefficient);
    if (varies)
        evaluate(coefficient.formula, states, values);
    for (int k = 0; k < states->count; k++)
        values[k] = !varies ? coefficient.value : is_usable(values[k]) ? values[k] : 0;
}

AirCoefficients air_coefficients(const Shot *shot, Twist twist) {
    const Air *air = &shot->world.air;
    AirCoefficients coefficients = {air->drag.value, air->magnus.value};
    if (air_has_formula(air)) {
        AirStates state;
        set_states(&state, shot, &twist.linear, 1, twist.angular);
        find_values(air->drag, &state, &coefficients.drag);
        find_values(air->magnus, &state, &coefficients.magnus);
    }
    return coefficients;
}

static bool check_formula(const char *name, Coefficient coefficient, const AirStates *state,
                          Problem *problem) {
    real value = 0;
    if (coefficient_varies(coefficient))
        evaluate(coefficient.formula, state, &value);
    return is_usable(value) ||
           FAIL(problem, "the %s %.200s %s for u = %.6g, w = %.6g and r = %.6g", name,
                coefficient.formula->text,
                isnan(value) ? "has no value"
                : value < 0  ? "is negative"
                             : "is not finite",
                (double)state->airspeed[0], (double)state->spin[0], (double)state->radius[0]);
}

// Where there is no force, whatever the coefficient, its formula may divide by zero.
bool air_check(const Shot *shot, Twist twist, Problem *problem) {
    const Air *air = &shot->world.air;
    if (!air_has_formula(air))
        return true;
    AirStates state;
    set_states(&state, shot, &twist.linear, 1, twist.angular);
    return state.airspeed[0] == 0 ||
           (check_formula("drag", air->drag, &state, problem) &&
            (state.spin[0] == 0 || check_formula("magnus", air->magnus, &state, problem)));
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

static void accelerations_from_formulas(const Shot *shot, const Vec3 velocities[FIT_NODES], Vec3 spin,
                                        Vec3 accelerations[FIT_NODES]) {
    const World world = shot->world;
    AirStates states;
    real drag[FIT_DEGREE] = {0}, magnus[FIT_DEGREE] = {0};
    set_states(&states, shot, velocities + 1, FIT_DEGREE, spin);
    find_values(world.air.drag, &states, drag);
    find_values(world.air.magnus, &states, magnus);
    for (int k = 1; k < FIT_NODES; k++)
        accelerations[k] = acceleration_with(&world, (AirCoefficients){drag[k - 1], magnus[k - 1]},
                                             (Twist){velocities[k], spin});
}

void accelerations_in_air(const Shot *shot, const Vec3 velocities[FIT_NODES], Vec3 spin,
                          Vec3 accelerations[FIT_NODES]) {
    const World world = shot->world;
    const AirCoefficients constant = {world.air.drag.value, world.air.magnus.value};
    if (air_has_formula(&world.air))
        accelerations_from_formulas(shot, velocities, spin, accelerations);
    else
        for (int k = 1; k < FIT_NODES; k++)
            accelerations[k] = acceleration_with(&world, constant, (Twist){velocities[k], spin});
}
