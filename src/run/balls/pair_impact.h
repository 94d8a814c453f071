// An impact between balls: all the pairs that touch and are closing at an instant, solved together. The law
// is that of one ball on a surface. It acts on the relative velocity of the points that touch, and each ball
// takes the impulse by its own mass; bounce-physics(7) derives it.
//
// A pair that this leaves closing is found by the next prediction, for another impact at the same instant.
// Once only slow hits are left, their balls are in lasting contact, and go to islands.
#ifndef RUN_BALLS_PAIR_IMPACT_H
#define RUN_BALLS_PAIR_IMPACT_H

#include "run/balls/calendar.h"

// In diameters: two hits of a ball with less travel between them are close.
#define CLOSE_TRAVEL 0.005

typedef struct {
    Twist twist;
    real inverse_mass; // 0 for one that cannot be moved
    Inertia inertia;
    // The caller's own.
    uint32_t place;         // to know it by
    real closing, diameter; // the fastest and the smallest of its pairs
    // The solver's own.
    Vec3 response;
    int contacts;
} ImpactBody;

typedef struct {
    uint32_t first, second; // among the bodies
    Vec3 normal;            // towards the first
    real tolerance;         // the rounding in their closing speed
    real coefficient;       // of friction
    real slow;              // the caller's own: the speed up to which this hit has no rebound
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

// Balls that closing pairs join to one another: so many bodies and pairs, after those of the clusters
// before.
typedef struct {
    size_t bodies, pairs;
} Cluster;

typedef struct {
    uint32_t ball;
    real slow; // the speed up to which its hits have no rebound
} SlowHit;

// Working memory, which starts zeroed.
typedef struct {
    ImpactGraph graph; // of all the clusters, with each ball's number for its place
    ARRAY(Cluster) clusters;
    ARRAY(SlowHit) pressing; // the balls that are in lasting contact, if no others have rebounded
    bool takes_predicted;    // while it is gathered: also the predicted hits that are not closing
} PairImpact;

// The seeds are the balls whose hits are due, and every closing pair has one of them. It tells the rows, and
// launches the balls that rebound.
bool pair_impact_play(PairImpact *impact, Calendar *calendar, const uint32_t *seeds, size_t count,
                      Problem *problem);
void pair_impact_free(PairImpact *impact);

// The law alone, on all the pairs together. Its result does not depend on their order.
void pair_impact_solve(ImpactGraph *graph, real restitution, real tangential);

#endif
