#include "dynamics/picard.h"

#include "dynamics/slip_direction.h"

enum { ROUNDS_MAX = 24 };

typedef struct {
    Outset *outset;
    Nodes *nodes;
    real time;
    int brake; // that is steered, or -1
    Vec3 way[FIT_NODES], velocity[FIT_NODES], spin[FIT_NODES], directions[FIT_NODES];
} Iteration;

bool outset_open(Outset *outset, const Space *space, const Support *support, const Body *body) {
    Support *local = &outset->support;
    outset->space = space;
    outset->twist = body->twist;
    local->count = support->count;
    local->rough = support->rough;
    if (support->rough)
        local->grip = support->grip;
    for (int i = 0; i < support->count; i++) {
        local->held[i] = support->held[i];
        Feature *feature = &local->held[i].feature;
        feature->origin = vec3_sub(feature->origin, body->position);
        if (feature->shape == FEATURE_CYLINDER)
            feature->origin = vec3_across(vec3_across(feature->origin, feature->axis), feature->axis);
        contact_measure(&local->held[i], space, VEC3_ZERO);
    }
    return forces_at(space, local, body->twist, &outset->forces);
}

int outset_steered_brake(const Outset *outset) {
    const Support *support = &outset->support;
    if (!support->rough || support_is_stepwise(support))
        return -1;
    return support->grip.brakes[0].on ? 0 : support->grip.brakes[TRAVEL].on ? TRAVEL : -1;
}

static void integrate(Iteration *iteration) {
    const Outset *outset = iteration->outset;
    chebyshev_integrate(iteration->nodes->linear, outset->twist.linear, iteration->time, iteration->velocity);
    if (outset->support.count > 0)
        chebyshev_integrate(iteration->velocity, VEC3_ZERO, iteration->time, iteration->way);
    if (outset->support.rough)
        chebyshev_integrate(iteration->nodes->angular, outset->twist.angular, iteration->time,
                            iteration->spin);
}

static bool sample_forces(Iteration *iteration) {
    Support *support = &iteration->outset->support;
    const Space *space = iteration->outset->space;
    for (int k = 0; k < FIT_NODES; k++) {
        for (int i = 0; i < support->count; i++)
            contact_measure(&support->held[i], space, iteration->way[k]);
        if (iteration->brake >= 0)
            support->grip.brakes[iteration->brake].direction = iteration->directions[k];
        if (!forces_at(space, support, (Twist){iteration->velocity[k], iteration->spin[k]},
                       &iteration->nodes->forces[k]))
            return false;
    }
    return true;
}

static bool sample_steered_forces(Iteration *iteration) {
    const Space *space = iteration->outset->space;
    const Forces *forces = iteration->nodes->forces;
    const int brake = iteration->brake;
    if (!sample_forces(iteration))
        return false;
    const real noise = ROUNDING * (space->pace + iteration->time * iteration->outset->forces.pull) / 8;
    bool drifts = false;
    for (int k = 1; brake >= 0 && k < FIT_NODES; k++)
        drifts |= fabs(forces[k].brakings[brake].drift) > noise;
    const real response = iteration->time * brake_give(brake, space->rotor);
    return !drifts || (steer(iteration->directions, forces, brake, response) && sample_forces(iteration));
}

// Returns how far the new value is from the old.
static inline real replace(Vec3 *old, Vec3 value) {
    const Vec3 change = vec3_abs(vec3_sub(value, *old));
    *old = value;
    return change.x + change.y + change.z;
}

// Most of the work in air is here. The first node is the start, which stays as it is.
static real improve_flight(Iteration *iteration) {
    const World world = *iteration->outset->space->world;
    const Vec3 spin = iteration->outset->twist.angular;
    real change = 0;
    for (int k = 1; k < FIT_NODES; k++)
        change += replace(&iteration->nodes->linear[k],
                          force_in_air(&world, (Twist){iteration->velocity[k], spin}));
    return change;
}

// One round. Returns the mean change of the acceleration, or NAN if it cannot be made.
static real improve(Iteration *iteration) {
    const Outset *outset = iteration->outset;
    Nodes *nodes = iteration->nodes;
    integrate(iteration);
    if (outset->support.count == 0)
        return improve_flight(iteration) / FIT_NODES;
    if (!sample_steered_forces(iteration))
        return NAN;
    real change = 0;
    for (int k = 0; k < FIT_NODES; k++)
        change +=
            replace(&nodes->linear[k], nodes->forces[k].acceleration.linear) +
            outset->space->rotor.lever * replace(&nodes->angular[k], nodes->forces[k].acceleration.angular);
    return change / FIT_NODES;
}

// The error that the fitted acceleration may have.
static real tolerance_of(const Iteration *iteration) {
    const Outset *outset = iteration->outset;
    const Forces *start = &outset->forces;
    // In a thin crease the normal forces are huge and cancel, and no arc is smoother than their rounding.
    const real noise = smaller(2 * RESIDUE * start->size, ANGLE_TOLERANCE_MAX * start->pull);
    const Space *space = outset->space;
    real speed = vec3_largest(outset->twist.linear);
    // A hop that is over before an error in its speed could show need be no better than the run so far.
    if (outset->support.count == 0)
        speed = larger(speed, smaller(space->pace, space->size / iteration->time) / FLIGHT_LEEWAY);
    const real speed_error = iteration->brake >= 0 ? SLIP_ERROR * space->pace : FIT_ERROR * speed;
    return noise + FIT_ERROR * start->pull + speed_error / iteration->time;
}

bool picard_solve(Nodes *nodes, Outset *outset, real time) {
    Iteration iteration;
    iteration.outset = outset;
    iteration.nodes = nodes;
    iteration.time = time;
    iteration.brake = outset_steered_brake(outset);
    for (int k = 0; k < FIT_NODES; k++) {
        nodes->linear[k] = outset->forces.acceleration.linear;
        nodes->angular[k] = outset->forces.acceleration.angular;
        iteration.spin[k] = outset->twist.angular;
        if (iteration.brake >= 0)
            iteration.directions[k] = outset->forces.brakings[iteration.brake].along;
    }
    const bool flying = outset->support.count == 0;
    const real tolerance = tolerance_of(&iteration) * (flying ? FLIGHT_LEEWAY : 1),
               settled = tolerance / (flying ? 1 : 8);
    for (int round = 0; round < ROUNDS_MAX; round++) {
        const real change = improve(&iteration);
        real error = chebyshev_error(nodes->linear);
        if (outset->support.rough)
            error += outset->space->rotor.lever * chebyshev_error(nodes->angular);
        if (change <= settled && error <= tolerance) {
            nodes->headroom = error > 0 ? tolerance / error : INFINITY;
            return true;
        }
        if (isnan(change) || !(error <= larger(tolerance, change / 8)))
            return false;
    }
    return false;
}
