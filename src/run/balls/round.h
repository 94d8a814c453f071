// One round of hits between balls: all the pairs that touch and are closing at an instant, solved together. A
// pair that this leaves closing is found by the next prediction, and so belongs to the next round. Once only
// slow hits are left, their balls are handed to islands.
#ifndef RUN_BALLS_ROUND_H
#define RUN_BALLS_ROUND_H

#include "run/balls/course.h"
#include "run/balls/nearby.h"
#include "run/balls/pair_impact.h"

// A ball in a round, beside its ImpactBody.
typedef struct {
    uint32_t ball;
    Vec3 position, incoming;
    real closing, diameter; // the fastest and the smallest of its pairs
} Striker;

// Balls that closing pairs join to one another: so many strikers and pairs, after those of the clusters
// before.
typedef struct {
    size_t strikers, pairs;
} Cluster;

typedef struct {
    uint32_t ball;
    real slow; // the speed up to which its hits have no rebound
} SlowHit;

// Working memory, which starts zeroed.
typedef struct {
    ImpactGraph graph; // of all the clusters
    ARRAY(Striker) strikers;
    ARRAY(Cluster) clusters;
    ARRAY(real) slow; // for each pair of a cluster: see chatter_slow_speed
    Nearbys nearby;
    ARRAY(SlowHit) pressing; // what the round has found to be in lasting contact, if it has made no hit
    bool takes_foreseen;     // while it is gathered: also the foreseen hits that are not closing
} Round;

// The seeds are balls whose hits are due. Every closing pair has one of them.
bool round_play(Round *round, Courses *courses, const uint32_t *seeds, size_t count, Problem *problem);

void round_free(Round *round);

#endif
