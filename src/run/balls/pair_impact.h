// The impact law of one ball, for pairs of balls: it acts on the relative velocity of the points that touch,
// and each ball takes the impulse by its own mass. bounce-physics(7) derives it.
#ifndef RUN_BALLS_PAIR_IMPACT_H
#define RUN_BALLS_PAIR_IMPACT_H

#include "base/array.h"
#include "dynamics/twist.h"

#include <stdint.h>

typedef struct {
    Twist twist;
    real inverse_mass; // 0 for one that cannot be moved
    Inertia inertia;
    uint32_t place; // for the caller to know it by
    // The solver's own.
    Vec3 response;
    int contacts;
} ImpactBody;

typedef struct {
    uint32_t first, second; // among the bodies
    Vec3 normal;            // towards the first
    real tolerance;         // the rounding in their closing speed
    real coefficient;       // of friction
    real impulse;           // along the normal
    // The solver's own.
    Vec3 friction, friction_step;
    real direction;
    bool is_free;
} ImpactPair;

// Bodies that strike one another at one instant.
typedef struct {
    ARRAY(ImpactBody) bodies;
    ARRAY(ImpactPair) pairs;
} ImpactGraph;

static inline real impact_closing_speed(const ImpactGraph *graph, const ImpactPair *pair) {
    const ImpactBody *bodies = graph->bodies.items;
    return vec3_dot(pair->normal,
                    vec3_sub(bodies[pair->second].twist.linear, bodies[pair->first].twist.linear));
}

// One round on all the pairs together. Its result does not depend on their order.
void pair_impact_solve(ImpactGraph *graph, real restitution, real tangential);

#endif
