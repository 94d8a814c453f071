#include "dynamics/steady_state.h"

#include "dynamics/tolerance.h"

// The velocity is terminal when it is this close, relative to itself, to the one that it tends to.
#define TERMINAL (8 * ROUNDING)

// Air alone never quite stops a ball. Below this share of its greatest speed, it would not move by a
// rounding in the longest time that can be asked for.
#define FADED 1e-50

// A speed, or the acceleration of the rim, is dropped up to this many times the threshold for the
// acceleration of the centre, so that neither is left over when that one is gone.
#define LEFT_OVER 2

// The most that is dropped of the rim's acceleration while the ball travels, relative to the forces.
#define RIM_ACCELERATION_MAX (4 * TERMINAL)

// The speed that rounding leaves a ball that the air has stopped. In a hollow, the rounding of its position
// adds to that.
static real faded_speed(const InitialState *initial) {
    const ActiveSet *active = &initial->active;
    real speed = initial->scale.speed;
    for (int i = 0; i < active->count; i++)
        if (contact_concavity(&active->contacts[i]) > 0)
            speed += sqrt(initial->forces.net_size / contact_concavity(&active->contacts[i]));
    return (FADED + active_set_angle_tolerance(active)) * speed;
}

real least_airspeed(const InitialState *initial) {
    const Vec3 wind = initial->model->shot->world.air.wind;
    return TERMINAL * (vec3_largest(initial->twist.linear) + vec3_largest(wind)) + faded_speed(initial);
}

// How much of the acceleration the air takes away when the velocity goes on by a small step. A formula may be
// steep or jump, as 1/u^2 does at u = 0, so it is tried there; but its force is no surer than a constant's.
static real air_response(const InitialState *initial, real step) {
    const Shot *shot = initial->model->shot;
    const Air *air = &shot->world.air;
    const Twist twist = initial->twist;
    const real airspeed = vec3_distance(twist.linear, air->wind),
               slowing = air->damping + air_coefficients(shot, twist).drag * airspeed;
    if (!coefficient_varies(air->drag) || vec3_is_zero(initial->forces.acceleration.linear))
        return slowing * step;
    const Vec3 along = vec3_unit(initial->forces.acceleration.linear);
    const Twist next = {vec3_madd(twist.linear, along, step), twist.angular};
    const Vec3 loss = vec3_sub(acceleration_in_air(shot, twist), acceleration_in_air(shot, next));
    return larger(vec3_dot(loss, along), TERMINAL * slowing * airspeed);
}

// The least acceleration that can be told from none.
static real least_acceleration(InitialState *initial) {
    const Air *air = &initial->model->shot->world.air;
    const real noise = initial_force_noise(initial);
    Vec3 *velocity = &initial->twist.linear;
    if (!air_slows(air) || vec3_is_zero(*velocity))
        return noise;
    const real least_speed = least_airspeed(initial);
    const real least =
        air_response(initial, least_speed) + (vec3_largest(*velocity) <= least_speed ? noise : 0);
    for (int axis = 0; vec3_largest(initial->forces.acceleration.linear) <= least && axis < 3; axis++)
        if (fabs(vec3_get(*velocity, axis)) <= LEFT_OVER * least_speed)
            *velocity = vec3_with(*velocity, axis, 0);
    return least;
}

Twist significant_acceleration(InitialState *initial) {
    Twist acceleration = initial->forces.acceleration;
    const real least = least_acceleration(initial);
    if (vec3_largest(acceleration.linear) <= least)
        acceleration.linear = VEC3_ZERO;
    // Between nearly opposite contacts `least` is large, yet a ball that rolls there turns far more than it
    // travels.
    const real most =
        vec3_is_zero(initial->twist.linear) ? INFINITY : RIM_ACCELERATION_MAX * initial->forces.net_size;
    if (initial->model->inertia.arm * vec3_largest(acceleration.angular) <= smaller(LEFT_OVER * least, most))
        acceleration.angular = VEC3_ZERO;
    return acceleration;
}
