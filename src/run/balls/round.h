// One round of hits between balls: all the pairs that touch and are closing at an instant, solved together. A
// pair that this leaves closing is found by the next prediction, and so belongs to the next round.
#ifndef RUN_BALLS_ROUND_H
#define RUN_BALLS_ROUND_H

#include "run/balls/course.h"
#include "run/balls/pile/chatter.h"
#include "run/balls/pile/jam.h"

// A ball in a round, beside its ImpactBody.
typedef struct {
    uint32_t ball;
    Vec3 position, incoming;
    real closing, diameter; // the fastest and the smallest of its pairs
} Member;

// Balls that closing pairs join to one another: so many members and pairs, after those of the clusters
// before.
typedef struct {
    size_t members, pairs;

    bool is_jam;
} Cluster;

// Working memory, which starts zeroed.
typedef struct {
    ImpactGraph graph; // of all the clusters
    ARRAY(Member) members;
    ARRAY(Cluster) clusters;
    ARRAY(PileVerdict) verdicts; // of one cluster's pairs
    Jam jam;
    Nearbys nearby;
} Round;

// The seeds are balls whose hits are due. Every closing pair has one of them.
bool round_play(Round *round, Courses *courses, const uint32_t *seeds, size_t count, Problem *problem);

void round_free(Round *round);

#endif
