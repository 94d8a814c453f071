// Three things can change the forces: a curved surface, the air, and a slip that turns. Each has a rate, in
// radians per unit of time, which is zero if it never will.
#include "dynamics/regime.h"

#include "dynamics/tolerance.h"

// The first try at a fit turns the forces by about this many radians.
#define FIRST_TURN 0.25

// The longest fit, in time: longer than any limit, yet with squares that a double can hold.
#define FIT_TIME_MAX 1e70

// The part of a vector that carries the ball round a curved contact, or zero if that is only rounding.
static real circling_part(const Contact *contact, Vec3 v) {
    const real part = vec3_length(vec3_across(v, contact->feature.axis));
    return part > ROUNDING * vec3_length(v) ? part : 0;
}

static real curve_rate(const InitialState *initial, Twist acceleration, bool stepwise) {
    real rate = 0, pull = initial->forces.net_size;
    // A step is so short that, from rest, the ball turns far less in it than the whole force suggests.
    if (stepwise)
        pull = STEP_TURN * (vec3_length(acceleration.linear) + STEP_TURN * pull / (FIRST_TURN * FIRST_TURN));
    for (int i = 0; i < initial->active.count; i++) {
        const Contact *contact = &initial->active.contacts[i];
        const real curvature = fabs(contact->curvature),
                   speed = circling_part(contact, vec3_sub(initial->twist.linear, contact->velocity));
        if (speed > 0 || circling_part(contact, vec3_sub(acceleration.linear, contact->acceleration)) > 0)
            rate = larger(rate, stepwise ? speed * curvature + sqrt(curvature * pull)
                                         : sqrt(curvature * (speed * speed * curvature + pull)));
    }
    return rate;
}

static real air_rate(const Air *air, Twist twist, Twist acceleration) {
    if (air_is_absent(air))
        return 0;
    const Vec3 airspeed = vec3_sub(twist.linear, air->wind);
    if (vec3_is_zero(acceleration.linear) &&
        (air->magnus == 0 || vec3_is_zero(vec3_cross(acceleration.angular, airspeed))))
        return 0;
    return air->damping + air->drag * vec3_length(airspeed) + air->magnus * vec3_length(twist.angular) +
           sqrt(air->drag * vec3_length(acceleration.linear) +
                air->magnus * vec3_length(acceleration.angular));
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
    real rate = curve_rate(initial, acceleration, stepwise) +
                air_rate(&initial->model->shot->world.air, initial->twist, acceleration);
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
