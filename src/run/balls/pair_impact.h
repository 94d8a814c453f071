// An impact between balls: all the pairs that touch and are closing at an instant, solved together. The law
// is that of one ball on a surface. It acts on the relative velocity of the points that touch, and each ball
// takes the impulse by its own mass; bounce-physics(7) states it.
//
// A pair that this leaves closing is found by the next prediction, for another impact at the same instant.
// Once only slow hits are left, their balls are in lasting contact, and go to islands.
#ifndef RUN_BALLS_PAIR_IMPACT_H
#define RUN_BALLS_PAIR_IMPACT_H

#include "run/balls/calendar.h"

// In diameters: two hits of a ball with less travel between them are close.
#define CLOSE_TRAVEL 0.005

typedef struct {
    RigidBody *first, *second;
    Vec3 normal;      // towards the first
    real tolerance;   // the rounding in their closing speed
    real coefficient; // of friction
    Vec3 surface;     // the velocity of the surface, if the second body stands for one
    real slow;        // the caller's own: the speed up to which this hit has no rebound
    // The solver's own, which start at zero.
    real impulse, direction; // along the normal
    Vec3 friction, friction_step;
    bool is_free;
} ImpactPair;

typedef ARRAY(ImpactPair) ImpactPairs;

typedef struct {
    RigidBody body;
    real closing, diameter; // the fastest and the smallest of its pairs
    real slow;              // the speed up to which the hits of its cluster have no rebound
    bool rebounds;
} StruckBall;

// Working memory, which starts zeroed.
typedef struct {
    ARRAY(StruckBall) struck; // of all the clusters so far; with room for every ball, so that it never moves
    ImpactPairs pairs;        // of the latest cluster
} PairImpact;

// The seeds are the balls whose hits are due, and every closing pair has one of them. It tells the rows, and
// launches the balls that rebound. If none does, the balls that it leaves in `struck` are in lasting contact.
bool pair_impact_play(PairImpact *impact, Calendar *calendar, const uint32_t *seeds, size_t count,
                      Problem *problem);
void pair_impact_free(PairImpact *impact);

// The law alone, on all the pairs together. Its result does not depend on their order.
void pair_impact_solve(ImpactPairs *pairs, real restitution, real tangential);

#endif
