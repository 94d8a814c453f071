#include "dynamics/fit/picard.h"

#include "dynamics/fit/slip_direction.h"
#include "dynamics/tolerance.h"

// Each round gains about a term of the Taylor series.
enum { ROUNDS_MAX = 2 * TRAJECTORY_DEGREE_MAX };

// An error of the iteration is negligible beside one of the fit, or the reverse, at this share of it.
#define NEGLIGIBLE 0.125

typedef struct {
    InitialState *initial;
    Collocation *nodes;
    bool flight;
    real time;
    int followed; // see initial_followed_resistance
    Vec3 displacement[FIT_NODES], velocity[FIT_NODES], spin[FIT_NODES], directions[FIT_NODES];
} Iteration;

static void integrate(Iteration *iteration) {
    const InitialState *initial = iteration->initial;
    const Collocation *nodes = iteration->nodes;
    chebyshev_integrate(nodes->linear, initial->twist.linear, iteration->time, iteration->velocity);
    if (!iteration->flight)
        chebyshev_integrate(iteration->velocity, VEC3_ZERO, iteration->time, iteration->displacement);
    if (initial->active.friction.present)
        chebyshev_integrate(nodes->angular, initial->twist.angular, iteration->time, iteration->spin);
}

static bool sample_forces(Iteration *iteration) {
    ActiveSet *active = &iteration->initial->active;
    const Model *model = iteration->initial->model;
    iteration->nodes->samples++;
    for (int k = 0; k < FIT_NODES; k++) {
        initial_state_move_contacts(iteration->initial, iteration->displacement[k],
                                    chebyshev_node[k] * iteration->time);
        if (iteration->followed >= 0)
            active->friction.resistances[iteration->followed].direction = iteration->directions[k];
        if (!forces_at(model, active, (Twist){iteration->velocity[k], iteration->spin[k]},
                       &iteration->nodes->forces[k]))
            return false;
    }
    return true;
}

// If the followed resistance is not against its motion at every node, turns it and samples again.
static bool sample_aligned_forces(Iteration *iteration) {
    const InitialState *initial = iteration->initial;
    const Forces *forces = iteration->nodes->forces;
    const int followed = iteration->followed;
    if (!sample_forces(iteration))
        return false;
    const real noise =
        NEGLIGIBLE * ROUNDING * (initial->scale.speed + iteration->time * initial->forces.net_size);
    bool drifts = false;
    for (int k = 1; followed >= 0 && k < FIT_NODES; k++)
        drifts |= fabs(forces[k].resistances[followed].drift) > noise;
    const real response = iteration->time * resistance_inverse_mass(followed, initial->model->inertia);
    return !drifts || (slip_directions_improve(iteration->directions, forces, followed, response) &&
                       sample_forces(iteration));
}

// Returns how far the new value is from the old.
static inline real replace(Vec3 *old, Vec3 value) {
    const Vec3 change = vec3_abs(vec3_sub(value, *old));
    *old = value;
    return change.x + change.y + change.z;
}

// The first node is the start, which stays as it is.
static real improve_flight(Iteration *iteration) {
    const InitialState *initial = iteration->initial;
    Vec3 accelerations[FIT_NODES];
    accelerations_in_air(initial->model->shot, iteration->velocity, initial->twist.angular, accelerations);
    real change = 0;
    for (int k = 1; k < FIT_NODES; k++)
        change += replace(&iteration->nodes->linear[k], accelerations[k]);
    return change;
}

// One round. Returns the mean change of the acceleration, or NAN if it cannot be made.
static real improve(Iteration *iteration) {
    Collocation *nodes = iteration->nodes;
    integrate(iteration);
    if (iteration->flight)
        return improve_flight(iteration) / FIT_NODES;
    if (!sample_aligned_forces(iteration))
        return NAN;
    const real arm = iteration->initial->model->inertia.arm;
    real change = 0;
    for (int k = 0; k < FIT_NODES; k++)
        change += replace(&nodes->linear[k], nodes->forces[k].acceleration.linear) +
                  arm * replace(&nodes->angular[k], nodes->forces[k].acceleration.angular);
    return change / FIT_NODES;
}

// The first guess is that the forces stay as they are.
static void begin(Iteration *iteration, Collocation *nodes, InitialState *initial, Regime regime, real time) {
    iteration->initial = initial;
    iteration->nodes = nodes;
    iteration->flight = regime_is_flight(regime);
    iteration->time = time;
    iteration->followed = initial_followed_resistance(initial);
    for (int k = 0; k < FIT_NODES; k++) {
        nodes->linear[k] = initial->forces.acceleration.linear;
        nodes->angular[k] = initial->forces.acceleration.angular;
        iteration->spin[k] = initial->twist.angular;
        if (iteration->followed >= 0)
            iteration->directions[k] = initial->forces.resistances[iteration->followed].along;
    }
}

bool picard_solve(Collocation *nodes, InitialState *initial, Regime regime, real time) {
    Iteration iteration;
    begin(&iteration, nodes, initial, regime, time);
    const real tolerance = collocation_tolerance(initial, regime, time),
               converged = tolerance * (iteration.flight ? 1 : NEGLIGIBLE);
    for (int round = 0; round < ROUNDS_MAX; round++) {
        const real change = improve(&iteration);
        real error = chebyshev_error(nodes->linear);
        if (initial->active.friction.present)
            error += initial->model->inertia.arm * chebyshev_error(nodes->angular);
        if (change <= converged && error <= tolerance) {
            nodes->headroom = error > 0 ? tolerance / error : INFINITY;
            return true;
        }
        if (isnan(change) || !(error <= larger(tolerance, NEGLIGIBLE * change)))
            return false;
    }
    return false;
}
