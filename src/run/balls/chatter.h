// Chatter between balls: hits that follow each other ever more closely, and would have no end. This tells
// when a hit is the beginning of lasting contact, which an island then takes over.
//
// A hit is close if the pair has closed by less than CLOSE_TRAVEL since the ball's last one. A ball's
// `streak` counts its instants in a row with such a hit. Its `stalls` count its hits in a row with no room at
// all.
#ifndef RUN_BALLS_CHATTER_H
#define RUN_BALLS_CHATTER_H

#include "run/balls/system.h"

// Of sqrt(a d), for an acceleration a and a diameter d: no faster hit is ever taken for lasting contact,
// outside a jam.
#define SLOW_SHARE_MAX 0.1

// The diameter that a pair's lengths are relative to: the smaller one, unless that is a point's.
static inline real pair_diameter(real radius, real other) {
    return radius > 0 && other > 0 ? 2 * smaller(radius, other) : 2 * (radius + other);
}

typedef struct {
    uint32_t balls[2];
    Vec3 normal; // towards the first
    real closing;
    real tolerance; // the rounding in that
    real restitution;
} PairHit;

// The speed up to which this hit has no rebound. It is infinite in a jam.
real chatter_slow_speed(const System *system, const PairHit *hit);

// For each ball that a round makes rebound, with the fastest of its hits and the smaller diameter of that
// pair. Fails if it rattles without end.
bool chatter_note_hit(System *system, uint32_t ball, real closing, real diameter, Problem *problem);

// Counts the ball's segment, which is about to end. True if it rattles on and on between surfaces that drive
// it. That is a jam too.
bool chatter_is_caught(const System *system, uint32_t ball);

// A ball that has been in an island makes no slower hop on a surface, since its steps leave it such hops.
real chatter_least_rebound(const System *system, uint32_t ball);

#endif
