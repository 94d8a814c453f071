// Lasting contact between balls: a stack, a pile, one ball pushing another. Exact hits would come without
// end, so this is the one part of a run that is approximate, and all its rules are here. bounce-physics(7)
// has them in words.
//
//     chatter   slow hits that follow closely part the pair at a least speed, and make no rows
//     budget    that speed falls as the energy that it has added nears a bound
//     sleep     a chattering ball that stays in one place becomes a fixed sphere
//     waking    a real hit wakes it, and so does a ball that it leans on moving off
//     jam       balls that pass a blow to and fro with no room between them lose it
#ifndef RUN_BALLS_PILE_H
#define RUN_BALLS_PILE_H

#include "run/balls/pair_search.h"

// Where a ball was, and when. Positions are true ones.
typedef struct {
    Vec3 position, spin;
    real time;
} Anchor;

// One for a ball that stays in place, and one for a ball that rattles round a cage.
enum { ANCHORS = 2 };

// Jams in a row, with only rattles between them.
typedef struct {
    uint32_t count;
    real time;     // of the first
    Vec3 velocity; // after it
} JamSeries;

// Of a ball that has chattered.
typedef struct {
    real chatters_until; // 0 once that time has passed
    real slow;           // a slower hit is chatter
    real diameter;       // of the smaller ball in its latest chatter
    real load;           // how many times its least speed has grown, less one
    real pressed_kick;   // the least speed that it passes on
    Vec3 slot;           // see PileJam
    real slot_scale;     // of its least speed along that
    JamSeries jams;
    real tried_at; // the time of its latest jam, real or not
    Anchor anchors[ANCHORS];
    Vec3 leaned_at;
    bool is_supported, is_leaned_on, is_asleep;
    bool is_held; // and sleeps at the end of this round
} PileBall;

typedef struct {
    System *system;
    PileBall *balls;     // NULL until a ball first needs it
    real budget, excess; // of the total energy over its lowest value
    real change,
        kicks; // since the excess was last brought up to date: all of it, and the most that was added
    Nearbys nearby;
    bool has_kicked, out_of_memory;
} Pile;

void pile_open(Pile *pile, System *system);
void pile_close(Pile *pile);

static inline bool pile_is_asleep(const Pile *pile, uint32_t ball) {
    return pile->balls && pile->balls[ball].is_asleep;
}

// Before the pairs are judged, for each ball in a round: its fastest hit, and the smallest diameter in any.
// Fails if the ball has rattled for too long.
bool pile_note_hit(Pile *pile, uint32_t ball, real closing, real diameter, Problem *problem);

// The diameter that a pair's lengths are relative to: the smaller one, unless that is a point's.
static inline real pair_diameter(real radius, real other) {
    return radius > 0 && other > 0 ? 2 * smaller(radius, other) : 2 * (radius + other);
}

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
    real pressed_kick, slow, duration; // for pile_note_chatter
} PileVerdict;

PileVerdict pile_judge(Pile *pile, const PileHit *hit);

// After all the pairs of the round have been judged.
void pile_note_chatter(Pile *pile, const PileHit *hit, const PileVerdict *verdict);

// True if the ball has rattled for so long that its next round may be a jam.
bool pile_is_jammed(const Pile *pile, uint32_t ball);

// The widest gap that a jam takes for a contact.
real pile_jam_margin(const Pile *pile, uint32_t ball);

typedef struct {
    bool is_real; // else the hits are exact, however many they are
    Vec3 slot;    // the axis along which it is confined, or zero
    real room;    // for each pair
    Vec3 trial;   // what gravity would add to a velocity in the time that a ball is watched before it sleeps
} PileJam;

// For the jam that this ball has begun.
PileJam pile_judge_jam(const Pile *pile, uint32_t ball, Vec3 slot, real room);

// For each of its balls. Fails if jams get nowhere.
bool pile_note_jam(Pile *pile, uint32_t ball, const PileJam *jam, Problem *problem);

// The velocities that the jam leaves a ball with, without the trial and with it. One that is held in place
// sleeps at once.
void pile_note_trial(Pile *pile, uint32_t ball, const PileJam *jam, Vec3 before, Vec3 after);

// For a ball that chatter has just left in this state, at its Particle's position. If it falls asleep, the
// twist becomes the one that it keeps.
bool pile_falls_asleep(Pile *pile, uint32_t ball, Twist *twist);

// It lists in `nearby` the balls that the sleeper now leans on, whose pile_due has changed.
void pile_lean(Pile *pile, uint32_t sleeper);

void pile_wake(Pile *pile, uint32_t ball);

// True if an event of the ball's stepper is part of its chatter, and makes no row.
bool pile_hides(const Pile *pile, uint32_t ball, const Event *event);

// True if chatter has set the ball rattling among surfaces, with this travel from one bounce to the next.
bool pile_is_rattle(const Pile *pile, uint32_t ball, real travel);

static inline void pile_note_surface(Pile *pile, uint32_t ball) {
    if (pile->balls)
        pile->balls[ball].is_supported = true;
}

// The shot's --settle, or one for a ball that chatter may have left hopping.
real pile_settle_speed(const Pile *pile, uint32_t ball);

// About the longest that a chattering ball goes without a hit, and so the longest fit that is worth making.
// Infinite for any other.
real pile_time_to_next_hit(const Pile *pile, uint32_t ball);

// When the ball's chatter is over, or it moves off from under a sleeper.
real pile_due(const Pile *pile, uint32_t ball);

// True, once, if its chatter is over: then its rows must catch up with its state.
bool pile_ends_chatter(Pile *pile, uint32_t ball);

// Lists in `nearby` the sleepers to wake, if the ball has moved off or is `gone`.
void pile_find_unsupported(Pile *pile, uint32_t ball, bool gone);

// Before the ball's Particle is given a new state.
void pile_note_state(Pile *pile, uint32_t ball, Kinematics state);

// After all the balls of a round or an event have theirs.
void pile_settle_budget(Pile *pile);

#endif
