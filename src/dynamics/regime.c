// Four things can change the forces: a curved surface, one that moves unevenly, the air, and a slip that
// turns. Each has a rate, in radians per unit of time, which is zero if it never will.
#include "dynamics/regime.h"

#include "dynamics/steady_state.h"
#include "dynamics/tolerance.h"

// The first try at a fit turns the forces by about this many radians.
#define FIRST_TURN 0.25

// With a formula in the air, one fit changes the air speed by at most this share of it. So that a fit can
// pass through zero, the speed counts as at least SLOW_SHARE of the greatest so far; or, before the ball has
// moved, as FIRST_SPEED, in the formula's own unit.
#define FORMULA_SPAN 0.5
#define SLOW_SHARE 0.125
#define FIRST_SPEED 0.125

// The longest fit, in time: longer than any limit, yet with squares that a double can hold.
#define FIT_TIME_MAX 1e70

// The part of a vector that carries the ball round a curved contact, or zero if that is only rounding.
static real circling_part(const Contact *contact, Vec3 v) {

    const real part = vec3_length(feature_is_revolved(&contact->feature) ? v : vec3_across(v, contact->axis));
    return part > ROUNDING * vec3_length(v) ? part : 0;
}

static real curve_rate(const InitialState *initial, Twist acceleration, bool stepwise) {
    real rate = 0, pull = initial->forces.net_size;
    // A step is so short that, from rest, the ball turns far less in it than the whole force suggests.
    if (stepwise)
        pull = STEP_TURN * (vec3_length(acceleration.linear) + STEP_TURN * pull / (FIRST_TURN * FIRST_TURN));
    for (int i = 0; i < initial->active.count; i++) {
        const Contact *contact = &initial->active.contacts[i];
        const real curvature = contact->curvature_scale,
                   speed = circling_part(contact, contact_travel(contact, initial->twist.linear));
        if (speed > 0 ||
            circling_part(contact, vec3_sub(acceleration.linear, contact->motion.acceleration)) > 0)
            rate = larger(rate, stepwise ? speed * curvature + sqrt(curvature * pull)
                                         : sqrt(curvature * (speed * speed * curvature + pull)));
    }
    return rate;
}

// A shake that is weak beside the other forces changes them that much more slowly. And a ball that sticks on
// several surfaces moves exactly in a step of any length, until its reserve is used up.
static real frame_rate(const InitialState *initial) {
    real rate = 0;
    for (int i = 0; i < initial->active.count; i++) {
        const Contact *contact = &initial->active.contacts[i];
        if (contact->rate > 0)
            rate = larger(rate, contact->rate *
                                    (contact->turns || initial->forces.net_size == 0
                                         ? 1
                                         : larger(initial->surface_acceleration / initial->forces.net_size,
                                                  STEP_TURN)));
    }
    const real steps = initial->active.friction.reserve / (STEP_TURN * initial->forces.net_size);
    return steps > 1 ? rate / steps : rate;
}

// A formula can do anything as its variables change, so one fit covers only a part of their range.
static real formula_rate(const InitialState *initial, real airspeed, Twist acceleration) {
    const Air *air = &initial->model->shot->world.air;
    const bool spins = !vec3_is_zero(initial->twist.angular) || !vec3_is_zero(acceleration.angular);
    if (!coefficient_varies(air->drag) && !(coefficient_varies(air->magnus) && spins))
        return 0;
    const Inertia inertia = initial->model->inertia;
    const real speed = larger(airspeed, SLOW_SHARE * initial->scale.speed);
    return FIRST_TURN / FORMULA_SPAN * twist_size(acceleration, inertia) / (speed > 0 ? speed : FIRST_SPEED);
}

static real air_rate(const InitialState *initial, Twist acceleration) {
    const Shot *shot = initial->model->shot;
    const Air *air = &shot->world.air;
    if (air_is_absent(air))
        return 0;
    const Twist twist = initial->twist;
    const Vec3 through = vec3_sub(twist.linear, air->wind);
    const bool feels_spin =
        air_has_formula(air)
            ? !vec3_is_zero(acceleration.angular) && !vec3_is_zero(through)
            : air->magnus.value > 0 && !vec3_is_zero(vec3_cross(acceleration.angular, through));
    if (vec3_is_zero(acceleration.linear) && !feels_spin)
        return 0;
    const real airspeed = vec3_length(through);
    AirCoefficients now = air_coefficients(shot, twist);
    // A formula such as 1/u^2 would make the fits ever shorter, and the air speed would never pass zero.
    if (air_has_formula(air) && airspeed < least_airspeed(initial))
        now = (AirCoefficients){0, 0};
    const real rate =
        air->damping + now.drag * airspeed + now.magnus * vec3_length(twist.angular) +
        sqrt(now.drag * vec3_length(acceleration.linear) + now.magnus * vec3_length(acceleration.angular));
    return larger(rate, formula_rate(initial, airspeed, acceleration));
}

static real slip_turn_rate(const InitialState *initial, Twist acceleration) {
    const int followed = initial_followed_resistance(initial);
    if (followed < 0)
        return 0;
    const ResistanceForce *resistance = &initial->forces.resistances[followed];
    const Vec3 rate =
        resistance_motion_rate(&initial->active, followed, acceleration, initial->model->inertia);
    const bool turns = resistance->speed > SLIP_ERROR * initial->scale.speed &&
                       fabs(vec3_dot(rate, resistance->aside)) > initial_force_noise(initial);
    return turns ? vec3_length(rate) / resistance->speed : 0;
}

Regime regime_choose(const InitialState *initial, Twist acceleration, real *fit_time) {
    const bool flight = initial->active.count == 0, stepwise = active_set_is_stepwise(&initial->active);
    real rate =
        curve_rate(initial, acceleration, stepwise) + frame_rate(initial) + air_rate(initial, acceleration);
    if (rate == 0)
        rate = slip_turn_rate(initial, acceleration);
    if (rate == 0)
        return flight     ? REGIME_FLIGHT_PARABOLA
               : stepwise ? REGIME_STEPWISE_PARABOLA
                          : REGIME_CONTACT_PARABOLA;
    const real relief_time = initial->active.friction.relief_time;
    *fit_time = smaller((stepwise || relief_time > 0 ? STEP_TURN : FIRST_TURN) / rate,
                        relief_time > 0 ? relief_time : FIT_TIME_MAX);
    return flight ? REGIME_FLIGHT_FITTED : stepwise ? REGIME_STEPWISE_FITTED : REGIME_CONTACT_FITTED;
}
