// Lasting contact between balls: a stack, a pile, one ball pushing another. Exact hits would come without
// end, so this is the one part of a run that is approximate, and all its rules are in this folder.
//
//     chatter   slow hits that follow closely part the pair at a least speed, the kick, and make no rows
//     budget    the kick shrinks as the energy that it has added nears a bound
//     sleep     a chattering ball that stays in one place becomes a fixed sphere, until it is disturbed
//     rattle    balls that pass a blow to and fro with no room between them are a jam, and lose it
//   drive    a ball that a moving surface pushes, even through others, stays awake
//   squeeze  balls that such surfaces leave no room are crushed
//
// This is the state that they share. bounce-physics(7) has the rules in words.
#ifndef RUN_BALLS_PILE_PILE_H
#define RUN_BALLS_PILE_PILE_H

#include "run/balls/nearby.h"

// In diameters: hits follow closely if the pair closes by less than this between them, and a ball that stays
// within it is in one place.
#define LEEWAY 0.005

// So many such hits in a row begin the chatter.
enum { STREAK_ONSET = 3 };

// As a share of the root of acceleration times diameter. It makes a hop of a tenth of the leeway.
#define KICK 0.03

// A hit is slow up to so many times the kick.
#define SLOW_KICKS 10

// In diameters: hits between which a pair closes by less than this are a rattle.
#define RATTLE_TRAVEL 1e-5

// Of the size of the scene: balls with less room than this touch, as far as typed numbers can tell.
#define TOUCHING_ROOM 1e-9

// Of that size too: a squeezed ball gives way by this much, so that it has room to chatter in. Two of them
// use a third of the promised overlap. One that is driven as far again into another is held.
#define GIVE 1.5e-10

// Where a ball was, and when.
typedef struct {
    Vec3 position, spin;
    real time;
} Anchor;

// One for a ball that stays in place, and one for a ball that goes round a cage.
enum { ANCHORS = 2 };

// Jams in a row, with only rattles between them.
typedef struct {
    uint32_t count;
    real time;     // of the first
    Vec3 velocity; // after it
} JamSeries;

// It starts zeroed. Positions are true ones.
typedef struct {
    real chatters_until; // 0 once that time has passed
    real hops_until;     // a little later: its last hops on a surface are chatter too
    real slow;           // a slower hit is chatter
    real diameter;       // of the smaller ball in its latest chatter
    real load;           // how many times its kick has grown, less one
    real passed_kick;    // that it passes on to its other neighbours

    Vec3 slot;       // the axis along which it has no room, or zero
    real slot_scale; // of its kick along that
    JamSeries jams;
    real rattled_at; // the latest time at which it was tried for a jam

    real driven_until; // 0 if it never was
    Anchor anchors[ANCHORS];
    Vec3 leaned_at; // where it was when a sleeper began to lean on it
    bool is_supported, is_leaned_on, is_asleep;
    bool is_let_go; // a surface has just disturbed it, or a ball under it
    bool is_held;   // and sleeps at the end of this round
} PileBall;

// Of energy.
typedef struct {
    real most, excess; // by which the total is over its lowest value
    // Since the excess was brought up to date: the change in the total, and the most that kicks have added.
    real change, kicks;
} Budget;

// When to look for balls that are being crushed.
typedef struct {
    uint32_t suspect;  // NO_BALL, or one to look at once the instant's round is over
    bool is_urgent;    // its jam had no solution, or it is being driven into another
    uint32_t warnings; // looks in a row that found no room
    uint64_t touches;  // of moving surfaces since the last look
    uint64_t pairs;    // that it tried
    real time;         // of that look
} SqueezeWatch;

typedef struct {
    System *system;
    PileBall *balls; // NULL until a ball first needs it
    Budget budget;
    SqueezeWatch squeeze;
    Nearbys nearby;
    bool has_kicked;
} Pile;

void pile_close(Pile *pile);

// Makes the balls' state, if there is none yet.
void pile_begin(Pile *pile);

static inline bool pile_is_asleep(const Pile *pile, uint32_t ball) {
    return pile->balls && pile->balls[ball].is_asleep;
}

static inline bool pile_chatters(const Pile *pile, uint32_t ball) {
    return pile->balls && !pile->balls[ball].is_asleep &&
           pile->system->now < pile->balls[ball].chatters_until;
}

static inline bool pile_is_driven(const Pile *pile, uint32_t ball) {
    return pile->balls && pile->system->now < pile->balls[ball].driven_until;
}

#endif
