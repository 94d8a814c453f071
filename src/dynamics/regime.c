// Four things can change the forces: a curved surface, one that moves unevenly, the air, and a slip that
// turns. Each has a rate, in radians per unit of time, which is zero if it never will.
#include "dynamics/regime.h"

// In radians: a fit can make up for a direction that is off by less.
#define SLIP_TURN_MAX 0.125

// The first try at a fit turns the forces by about this many radians.
#define FIRST_TURN 0.25

// A shake counts as at least this share of the forces.
#define WEAKEST_SHAKE 0x1p-7

// With a formula in the air, one fit changes the air speed by at most this share of it. So that a fit can
// pass through zero, the speed counts as at least SLOW_SHARE of the greatest so far; or, before the ball has
// moved, as FIRST_SPEED, in the formula's own unit.
#define FORMULA_SPAN 0.5
#define SLOW_SHARE 0.125
#define FIRST_SPEED 0.125

// The longest fit, in time: longer than any limit, yet with squares that a double can hold.
#define FIT_TIME_MAX 1e70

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

// About the greatest acceleration of a point of the frame within this radius of its origin.
static real acceleration_in(const Frame *frame, real elapsed, real radius) {
    const RigidMotion motion = frame_motion(frame, elapsed);
    return vec3_largest(rigid_acceleration(&motion, VEC3_ZERO)) +
           radius * (vec3_dot(motion.spin, motion.spin) + vec3_largest(motion.spin_rate));
}

static void take_frame(InitialState *initial, int i, Vec3 position) {
    Contact *contact = &initial->active.contacts[i];
    Frame *frame = &initial->frames[i];
    *frame = *collider_frame(&initial->model->collider, contact->primitive, contact->time);
    frame_rebase(frame, position);
    contact->motion.centre = vec3_sub(contact->motion.centre, position);
    initial->features[i] = contact->feature;
    initial->frame_end = smaller(initial->frame_end, frame->end);
    initial->surface_acceleration =
        larger(initial->surface_acceleration,
               larger(acceleration_in(frame, 0, contact->radius),
                      frame->rate > 0 ? acceleration_in(frame, frame->end, contact->radius) : 0));
}

// The direction of a slip was chosen before the position was corrected. Very near the axis of a revolved
// surface, or on one that turns, that is enough to give a tiny slip another direction.
static bool turn_to_slip(InitialState *initial) {
    bool has_turned = false;
    for (int i = 0; i < RESISTANCES; i++) {
        const ResistanceForce *slip = &initial->forces.resistances[i];
        const Contact *contact = resistance_contact(&initial->active, i);
        if (!resistance_turns(&initial->active, &initial->forces, i) ||
            (contact->axial_curvature == 0 && !contact->turns) ||
            fabs(slip->drift) <= larger(SLIP_TURN_MAX * fabs(slip->speed), ROUNDING * initial->scale.speed))
            continue;
        initial->active.friction.directions[i] =
            vec3_unit(vec3_madd(vec3_scale(slip->along, slip->speed), slip->aside, slip->drift));
        has_turned = true;
    }
    return has_turned;
}

bool initial_state_make(InitialState *initial, const Model *model, Scale scale, const ActiveSet *active,
                        Vec3 position, Twist twist) {
    ActiveSet *local = &initial->active;
    initial->model = model;
    initial->scale = scale;
    initial->scale.slop = friction_slop(scale, active_set_is_coupled(active));
    initial->twist = twist;
    initial->surface_acceleration = 0;
    initial->frame_end = INFINITY;
    local->count = active->count;
    local->friction = active->friction;
    for (int i = 0; i < active->count; i++) {
        local->contacts[i] = active->contacts[i];
        feature_rebase(&local->contacts[i].feature, position);
        if (!contact_is_fixed(&local->contacts[i]))
            take_frame(initial, i, position);
        contact_measure(&local->contacts[i], &model->collider, scale.size, VEC3_ZERO);
    }
    if (!forces_at(model, local, twist, &initial->forces) ||
        (turn_to_slip(initial) && !forces_at(model, local, twist, &initial->forces)))
        return false;
    initial->forces.size += initial->surface_acceleration;
    initial->forces.net_size += initial->surface_acceleration;
    return true;
}

void initial_state_move_contacts(InitialState *initial, Vec3 displacement, real elapsed) {
    for (int i = 0; i < initial->active.count; i++) {
        Contact *contact = &initial->active.contacts[i];
        if (!contact_is_fixed(contact)) {
            const Pose change = frame_change(&initial->frames[i], elapsed);
            contact->feature = initial->features[i];
            feature_place(&contact->feature, &change);
            contact->motion = frame_motion(&initial->frames[i], elapsed);
        }
        contact_measure(contact, &initial->model->collider, initial->scale.size, displacement);
    }
}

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

// The least air speed that can be told from none.
static real least_airspeed(const InitialState *initial) {
    const Vec3 wind = initial->model->shot->world.air.wind;
    return TERMINAL * (vec3_largest(initial->twist.linear) + vec3_largest(wind)) + faded_speed(initial);
}

// The part of a vector that carries the ball round a curved contact, or zero if that is only rounding.
static real circling_part(const Contact *contact, Vec3 v) {
    const real part = vec3_length(feature_is_revolved(&contact->feature) ? v : vec3_across(v, contact->axis));
    return part > ROUNDING * vec3_length(v) ? part : 0;
}

// sqrt(k^2 u^2 + k a): the travel u turns the normal at the rate k u, and the force a swings the ball like a
// pendulum of the length 1 / k.
static real curve_rate(const InitialState *initial, Twist acceleration) {
    real rate = 0;
    for (int i = 0; i < initial->active.count; i++) {
        const Contact *contact = &initial->active.contacts[i];
        const real curvature = contact->curvature_scale,
                   speed = circling_part(contact, contact_travel(contact, initial->twist.linear));
        if (speed > 0 ||
            circling_part(contact, vec3_sub(acceleration.linear, contact->motion.acceleration)) > 0)
            rate = larger(rate, sqrt(curvature * (speed * speed * curvature + initial->forces.net_size)));
    }
    return rate;
}

// A shake that is weak beside the other forces changes them that much more slowly.
static real frame_rate(const InitialState *initial) {
    real rate = 0;
    for (int i = 0; i < initial->active.count; i++) {
        const Contact *contact = &initial->active.contacts[i];
        if (contact->rate > 0)
            rate = larger(rate, contact->rate *
                                    (contact->turns || initial->forces.net_size == 0
                                         ? 1
                                         : larger(initial->surface_acceleration / initial->forces.net_size,
                                                  WEAKEST_SHAKE)));
    }
    return rate;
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

// The derivative of the air's force by the velocity: as it is now, and as the acceleration is about to make
// it.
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

// The time in which the forces would change the ball's greatest speed, or move it by its radius.
static real initial_time_scale(const InitialState *initial) {
    const real force = initial->forces.net_size;
    return initial->scale.speed / force + sqrt(initial->model->collider.shape.radius / force);
}

// |s'| / |s|, for a slip s that the forces turn. A slip that only begins keeps its direction on one flat
// surface. On several, that direction came from an iteration, and must be followed.
static real slip_turn_rate(const InitialState *initial, Twist acceleration) {
    const bool is_coupled = active_set_is_coupled(&initial->active);
    real fastest = 0;
    for (int i = 0; i < RESISTANCES; i++) {
        if (!resistance_turns(&initial->active, &initial->forces, i))
            continue;
        const ResistanceForce *resistance = &initial->forces.resistances[i];
        const Vec3 rate = resistance_motion_rate(&initial->active, i, initial->twist, acceleration,
                                                 initial->model->inertia);
        const bool has_begun = resistance->speed > SLIP_ERROR * initial->scale.speed;
        if (fabs(vec3_dot(rate, resistance->aside)) > initial_force_noise(initial) &&
            (has_begun || is_coupled))
            fastest = larger(fastest, has_begun ? vec3_length(rate) / resistance->speed
                                                : 1 / initial_time_scale(initial));
    }
    return fastest;
}

static real change_rate(const InitialState *initial, Twist acceleration) {
    return curve_rate(initial, acceleration) + frame_rate(initial) + air_rate(initial, acceleration);
}

real regime_time_scale(const InitialState *initial, Twist acceleration) {
    return smaller(smaller(FIRST_TURN / change_rate(initial, acceleration), initial->frame_end),
                   initial_time_scale(initial));
}

real regime_fit_time(const InitialState *initial, Twist acceleration) {
    real rate = change_rate(initial, acceleration);
    if (rate == 0 && initial->active.friction.present)
        rate = slip_turn_rate(initial, acceleration);
    return rate == 0 ? INFINITY : smaller(FIRST_TURN / rate, FIT_TIME_MAX);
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
