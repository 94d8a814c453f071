#include "dynamics/picard.h"

#include "dynamics/pendulum.h"
#include "dynamics/slip_direction.h"
#include "dynamics/tolerance.h"

enum { ROUNDS_MAX = 24 };

// In flight there is no surface to keep to within the length tolerance, so a fit may be this much looser.
// The error of one segment is then about 1e-14.
#define FLIGHT_LEEWAY 256.0

// An error of the iteration is negligible beside one of the fit, or the reverse, at this share of it.
#define NEGLIGIBLE 0.125

// The rounding in a sum of normal forces, relative to their size.
#define FORCE_ROUNDING (2 * RESIDUE)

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
    for (int k = 0; k < FIT_NODES; k++) {
        for (int i = 0; i < active->count; i++)
            contact_measure(&active->contacts[i], &model->collider, iteration->initial->scale.size,
                            iteration->displacement[k]);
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

// Most of the work in air is here. The first node is the start, which stays as it is.
static real improve_flight(Iteration *iteration) {
    const World world = iteration->initial->model->shot->world;
    const Vec3 spin = iteration->initial->twist.angular;
    real change = 0;
    for (int k = 1; k < FIT_NODES; k++)
        change += replace(&iteration->nodes->linear[k],
                          acceleration_in_air(&world, (Twist){iteration->velocity[k], spin}));
    return change;
}

// The same for a ball that slides on one surface without friction, where the forces come to this.
static real improve_sliding(Iteration *iteration) {
    const World world = iteration->initial->model->shot->world;
    const Vec3 spin = iteration->initial->twist.angular;
    Contact *contact = iteration->initial->active.contacts;
    real change = 0;
    for (int k = 1; k < FIT_NODES; k++) {
        const Vec3 free = free_acceleration(&world, (Twist){iteration->velocity[k], spin});
        contact_orient(contact, feature_distance(&contact->feature, iteration->displacement[k]));
        const real force = contact_pressing(contact, iteration->velocity[k], free);
        iteration->nodes->forces[k].normal_forces = (Vec3){force, 0, 0};
        change += replace(&iteration->nodes->linear[k], vec3_madd_or_zero(free, contact->normal, force));
    }
    return change;
}

// One round. Returns the mean change of the acceleration, or NAN if it cannot be made.
static real improve(Iteration *iteration) {
    Collocation *nodes = iteration->nodes;
    integrate(iteration);
    if (iteration->flight)
        return improve_flight(iteration) / FIT_NODES;
    if (iteration->initial->active.count == 1 && !iteration->initial->active.friction.present)
        return improve_sliding(iteration) / FIT_NODES;
    if (!sample_aligned_forces(iteration))
        return NAN;
    const real arm = iteration->initial->model->inertia.arm;
    real change = 0;
    for (int k = 0; k < FIT_NODES; k++)
        change += replace(&nodes->linear[k], nodes->forces[k].acceleration.linear) +
                  arm * replace(&nodes->angular[k], nodes->forces[k].acceleration.angular);
    return change / FIT_NODES;
}

// The error that the fitted acceleration may have.
static real tolerance_of(const Iteration *iteration) {
    const InitialState *initial = iteration->initial;
    const Forces *forces = &initial->forces;
    const Scale scale = initial->scale;
    // In a thin crease the normal forces are huge and cancel, and no fit is smoother than their rounding.
    const real noise = smaller(FORCE_ROUNDING * forces->size, ANGLE_TOLERANCE_MAX * forces->net_size);
    real speed = vec3_largest(initial->twist.linear);
    // A hop that is over before an error in its speed could show need be no better than the run so far.
    if (iteration->flight)
        speed = larger(speed, smaller(scale.speed, scale.size / iteration->time) / FLIGHT_LEEWAY);
    const real speed_error = iteration->followed >= 0 ? SLIP_ERROR * scale.speed : FIT_ERROR * speed;
    return (noise + FIT_ERROR * forces->net_size + speed_error / iteration->time) *
           (iteration->flight ? FLIGHT_LEEWAY : 1);
}

// The first guess is that the forces stay as they are, unless there is a better one.
static void begin(Iteration *iteration, Collocation *nodes, InitialState *initial, Regime regime, real time) {
    iteration->initial = initial;
    iteration->nodes = nodes;
    iteration->flight = regime_is_flight(regime);
    iteration->time = time;
    iteration->followed = initial_followed_resistance(initial);
    nodes->forces[0] = initial->forces;
    for (int k = 0; k < FIT_NODES; k++) {
        nodes->linear[k] = initial->forces.acceleration.linear;
        nodes->angular[k] = initial->forces.acceleration.angular;
        iteration->spin[k] = initial->twist.angular;
        if (iteration->followed >= 0)
            iteration->directions[k] = initial->forces.resistances[iteration->followed].along;
    }
    if (is_pendulum(initial))
        pendulum_guess(initial, time, nodes->linear);
}

bool picard_solve(Collocation *nodes, InitialState *initial, Regime regime, real time) {
    Iteration iteration;
    begin(&iteration, nodes, initial, regime, time);
    const real tolerance = tolerance_of(&iteration),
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
