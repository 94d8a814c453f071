// Which hits are chatter, the kick that they get, and what chatter means for a ball among the surfaces.
#ifndef RUN_BALLS_PILE_CHATTER_H
#define RUN_BALLS_PILE_CHATTER_H

#include "run/balls/pile/pile.h"

// The diameter that a pair's lengths are relative to: the smaller one, unless that is a point's.
static inline real pair_diameter(real radius, real other) {
    return radius > 0 && other > 0 ? 2 * smaller(radius, other) : 2 * (radius + other);
}

// Before the pairs are judged, for each ball in a round: its fastest hit, and the smallest diameter in any.
// Fails if the ball has been hit closely for too long.
bool pile_note_hit(Pile *pile, uint32_t ball, real closing, real diameter, Problem *problem);

typedef struct {
    uint32_t first, second;
    Vec3 normal; // towards the first
    real closing, restitution;
    real depth; // of their overlap, beyond rounding
} PileHit;

// What becomes of a hit. Chatter leaves a sleeping ball as it is.
typedef struct {
    bool is_chatter;
    real restitution, least_speed;
    real own_kick, slow, duration; // for pile_note_chatter
} PileVerdict;

PileVerdict pile_judge(Pile *pile, const PileHit *hit);

// After all the pairs of the round have been judged.
void pile_note_chatter(Pile *pile, const PileHit *hit, const PileVerdict *verdict);

// Infinite if the ball does not chatter.
real pile_end_of_chatter(const Pile *pile, uint32_t ball);

// True, once, when that time has come: then the ball's rows must catch up with its state.
bool pile_ends_chatter(Pile *pile, uint32_t ball);

// True if an event of the ball's stepper is part of its chatter, and makes no row.
bool pile_hides(const Pile *pile, uint32_t ball, const Event *event);

// A slower bounce on a surface is part of the chatter.
real pile_hidden_speed(const Pile *pile, uint32_t ball);

// The shot's --settle, or one for a ball that chatter may have left hopping.
real pile_settle_speed(const Pile *pile, uint32_t ball);

// About the longest that a chattering ball goes without a hit, and so the longest fit that is worth making.
// Infinite for any other.
real pile_time_to_next_hit(const Pile *pile, uint32_t ball);

#endif
