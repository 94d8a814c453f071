#include "dynamics/motion.h"

#include "dynamics/fit/pendulum.h"
#include "dynamics/fit/picard.h"
#include "dynamics/guard.h"
#include "dynamics/steady_state.h"

// Step size control: the next fit is this share of the longest that the error would allow, and grows by a
// factor from GROWTH_MIN to GROWTH_MAX.
#define STEP_SAFETY 0.8
#define GROWTH_MIN 1.125
#define GROWTH_MAX 4.0

// Sets the terms from `order` up, given the values of that derivative at the nodes.
static void integrate_fit(Trajectory *path, const Vec3 values[FIT_NODES], int order, real unit) {
    Vec3 *fitted = path->c + order;
    for (int k = 0; k < FIT_NODES; k++)
        fitted[k] = values[k];
    chebyshev_interpolate(fitted);
    for (int k = 0; k < FIT_NODES; k++)
        fitted[k] = vec3_scale(fitted[k], order == 1 ? unit / (k + 1) : unit * unit / ((k + 1) * (k + 2)));
    path->degree = FIT_DEGREE + order;
    path->unit = unit;
    path->end = 1;
    trajectory_trim(path);
}

static bool collocate(Collocation *nodes, InitialState *initial, Regime regime, real time) {
    return is_pendulum(initial) ? pendulum_solve(nodes, initial, time)
                                : picard_solve(nodes, initial, regime, time);
}

// False if no fit is accurate before it is too short to move the ball, as where a crease pinches out.
static bool fit_motion(Motion *motion, InitialState *initial, real time) {
    const Inertia inertia = initial->model->inertia;
    const real least_travel =
        regime_is_flight(motion->regime) ? 0 : ROUNDING * initial->active.contacts[0].tolerance;
    const real speed = twist_size(initial->twist, inertia),
               acceleration =
                   twist_size(initial->forces.acceleration, inertia) + initial->surface_acceleration;
    Collocation nodes;
    nodes.samples = 0;
    for (; !collocate(&nodes, initial, motion->regime, time); time /= 2)
        if (!(time * (speed + time * acceleration) > least_travel))
            return false;
    motion->force_samples = nodes.samples;
    motion->path.c[1] = vec3_scale(initial->twist.linear, time);
    integrate_fit(&motion->path, nodes.linear, 2, time);
    if (initial->active.friction.present)
        integrate_fit(&motion->spin, nodes.angular, 1, time);
    // The error grows with about the eighth power of the length, or the sixteenth at twice the degree.
    const real growth = STEP_SAFETY * sqrt(sqrt(sqrt(BY_WIDTH(nodes.headroom, sqrt(nodes.headroom)))));
    motion->next_fit_time = time * smaller(larger(growth, GROWTH_MIN), GROWTH_MAX);
    guard_fit(&motion->path, initial, motion->regime, &nodes);
    return true;
}

bool motion_solve(Motion *motion, const Model *model, Scale scale, const ActiveSet *active, Vec3 position,
                  Twist twist, real longest_fit) {
    InitialState initial;
    if (!initial_state_make(&initial, model, scale, active, position, twist))
        return false;
    const Twist acceleration = significant_acceleration(&initial);
    real fit_time = 0;
    motion->regime = regime_choose(&initial, acceleration, &fit_time);
    trajectory_parabola(&motion->path, position, initial.twist.linear, acceleration.linear);
    trajectory_parabola(&motion->spin, initial.twist.angular, acceleration.angular, VEC3_ZERO);
    motion->next_fit_time = INFINITY;
    motion->force_samples = 0;
    motion->faded = motion->path.degree == 0 && !active->friction.present && !vec3_is_zero(twist.linear);
    if (!regime_is_fitted(motion->regime))
        guard_parabola(&motion->path, &initial, motion->regime, acceleration);
    else if (!fit_motion(motion, &initial, smaller(smaller(fit_time, longest_fit), initial.frame_end)))
        return false;
    motion->is_steady = isinf(motion->path.end);
    if (!regime_is_fitted(motion->regime))
        motion->path.end = smaller(motion->path.end, initial.frame_end);
    guard_regions(&motion->path, active, &model->collider);
    return true;
}
