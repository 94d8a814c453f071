#include "dynamics/motion.h"

#include "contact/active_set_solver.h"
#include "dynamics/guard.h"

// The first try at an arc turns the forces by about this many radians.
#define FIRST_TURN 0.25

// From one fit to the next.
#define GROWTH_MIN 1.125
#define GROWTH_MAX 4.0

// The part of a vector that carries the ball round a curved contact, or zero if that is only rounding.
static real round_part(const Contact *contact, Vec3 v) {
    real part = vec3_length(vec3_across(v, contact->feature.axis));
    return part > ROUNDING * vec3_length(v) ? part : 0;
}

// This and the next two rates are how fast one cause changes the forces, in radians per unit of time: a
// curved surface, the air, a brake that swerves. Zero means that it never will.
static real turn_rate(const Outset *outset, Twist acceleration) {
    real rate = 0, pull = outset->forces.pull;
    // A step is so short that, from rest, the ball turns far less in it than the whole pull suggests.
    if (support_is_stepwise(&outset->support))
        pull = STEP_TURN * (vec3_length(acceleration.linear) + STEP_TURN * pull / (FIRST_TURN * FIRST_TURN));
    for (int i = 0; i < outset->support.count; i++) {
        const Contact *contact = &outset->support.held[i];
        real bend = fabs(contact->curvature), speed = round_part(contact, outset->twist.linear);
        if (speed > 0 || round_part(contact, acceleration.linear) > 0)
            rate = larger(rate, speed * bend + sqrt(bend * pull));
    }
    return rate;
}

static real air_rate(const Air *air, Twist twist, Twist acceleration) {
    if (air_is_absent(air))
        return 0;
    const Vec3 through = vec3_sub(twist.linear, air->wind);
    if (vec3_is_zero(acceleration.linear) &&
        (air->magnus == 0 || vec3_is_zero(vec3_cross(acceleration.angular, through))))
        return 0;
    return air->damping + air->drag * vec3_length(through) + air->magnus * vec3_length(twist.angular) +
           sqrt(air->drag * vec3_length(acceleration.linear) +
                air->magnus * vec3_length(acceleration.angular));
}

static real swerve_rate(const Outset *outset, Twist acceleration) {
    const int brake = outset_steered_brake(outset);
    if (brake < 0)
        return 0;
    const Braking *braking = &outset->forces.brakings[brake];
    const Vec3 rate = brake_motion(&outset->support, brake, acceleration, outset->space->rotor);
    const bool swerves =
        braking->speed > SLIP_ERROR * outset->space->pace &&
        fabs(vec3_dot(rate, braking->aside)) > support_blur(&outset->support) * outset->forces.size;
    return swerves ? vec3_length(rate) / braking->speed : 0;
}

// The speed that rounding leaves a ball that the air has stopped. In a hollow, the rounding of its position
// adds to that.
static real faded_speed(const Outset *outset) {
    real speed = outset->space->pace;
    for (int i = 0; i < outset->support.count; i++)
        if (outset->support.held[i].curvature < 0)
            speed += sqrt(outset->forces.pull / -outset->support.held[i].curvature);
    return (FADED + support_blur(&outset->support)) * speed;
}

// The least acceleration that can be told from none, with the air's share. If the air has done its work, this
// also zeroes the trifle of velocity that it has left, which would carry the ball into a far wall in the end.
static real least_acceleration(Outset *outset) {
    const Air *air = &outset->space->world->air;
    const real rounding = support_blur(&outset->support) * outset->forces.size;
    Vec3 *velocity = &outset->twist.linear;
    if ((air->drag == 0 && air->damping == 0) || vec3_is_zero(*velocity))
        return rounding;
    const real slowing = air->damping + air->drag * vec3_distance(*velocity, air->wind);
    const real trifle = TERMINAL * (vec3_largest(*velocity) + vec3_largest(air->wind)) + faded_speed(outset);
    const real least = slowing * trifle + (vec3_largest(*velocity) <= trifle ? rounding : 0);
    for (int axis = 0; vec3_largest(outset->forces.acceleration.linear) <= least && axis < 3; axis++)
        if (fabs(vec3_get(*velocity, axis)) <= 2 * trifle)
            *velocity = vec3_with(*velocity, axis, 0);
    return least;
}

static Twist significant_acceleration(Outset *outset) {
    Twist acceleration = outset->forces.acceleration;
    const real least = least_acceleration(outset);
    if (vec3_largest(acceleration.linear) <= least)
        acceleration.linear = VEC3_ZERO;
    // In a pinch, where `least` is coarse, a ball that rolls turns far more than it travels.
    const real coarsest = vec3_is_zero(outset->twist.linear) ? INFINITY : 4 * TERMINAL * outset->forces.pull;
    if (outset->space->rotor.lever * vec3_largest(acceleration.angular) <= smaller(2 * least, coarsest))
        acceleration.angular = VEC3_ZERO;
    return acceleration;
}

// Sets the terms from `order` up, given the values of that derivative at the nodes.
static void integrate_fit(Trajectory *trajectory, const Vec3 values[FIT_NODES], int order, real unit) {
    Vec3 *fitted = trajectory->c + order;
    for (int k = 0; k < FIT_NODES; k++)
        fitted[k] = values[k];
    chebyshev_interpolate(fitted);
    for (int k = 0; k < FIT_NODES; k++)
        fitted[k] = vec3_scale(fitted[k], order == 1 ? unit / (k + 1) : unit * unit / ((k + 1) * (k + 2)));
    trajectory->degree = FIT_DEGREE + order;
    trajectory->unit = unit;
    trajectory->end = 1;
    trajectory_trim(trajectory);
}

// False if no arc is accurate before it is too short to move the ball, as where a crease pinches out.
static bool fit_motion(Motion *motion, Outset *outset, real unit) {
    const Rotor rotor = outset->space->rotor;
    const real least_way = outset->support.count > 0 ? ROUNDING * outset->support.held[0].tolerance : 0;
    const real speed = twist_size(outset->twist, rotor),
               acceleration = twist_size(outset->forces.acceleration, rotor);
    Nodes nodes;
    for (; !picard_solve(&nodes, outset, unit); unit /= 2)
        if (!(unit * (speed + unit * acceleration) > least_way))
            return false;
    motion->trajectory.c[1] = vec3_scale(outset->twist.linear, unit);
    integrate_fit(&motion->trajectory, nodes.linear, 2, unit);
    if (outset->support.rough)
        integrate_fit(&motion->spin, nodes.angular, 1, unit);
    // The error grows with about the eighth power of the length.
    motion->stride = unit * smaller(larger(0.8 * sqrt(sqrt(sqrt(nodes.headroom))), GROWTH_MIN), GROWTH_MAX);
    expire_fitted(&motion->trajectory, outset, &nodes);
    return true;
}

bool motion_plan(Motion *motion, const Space *space, const Support *support, const Body *body, real stride) {
    Outset outset;
    if (!outset_open(&outset, space, support, body))
        return false;
    const Twist acceleration = significant_acceleration(&outset);
    real rate = turn_rate(&outset, acceleration) + air_rate(&space->world->air, outset.twist, acceleration);
    if (rate == 0)
        rate = swerve_rate(&outset, acceleration);
    trajectory_parabola(&motion->trajectory, body->position, outset.twist.linear, acceleration.linear);
    trajectory_parabola(&motion->spin, outset.twist.angular, acceleration.angular, VEC3_ZERO);
    motion->stride = INFINITY;
    motion->faded = motion->trajectory.degree == 0 && !support->rough && !vec3_is_zero(body->twist.linear);
    const bool strained = support->rough && support->grip.relief_lasts > 0;
    const real turn = support_is_stepwise(support) || strained ? STEP_TURN : FIRST_TURN;
    stride = smaller(stride, strained ? support->grip.relief_lasts : FIT_TIME_MAX);
    if (rate == 0)
        expire_parabola(&motion->trajectory, &outset, acceleration);
    else if (!fit_motion(motion, &outset, smaller(turn / rate, stride)))
        return false;
    expire_at_fences(&motion->trajectory, support);
    return true;
}
