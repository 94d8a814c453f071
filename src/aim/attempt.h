// One throw at the target, and its closest approaches.
#ifndef AIM_ATTEMPT_H
#define AIM_ATTEMPT_H

#include "aim/question.h"

// A local minimum of the distance from the target: within a leg, which is the path from one bounce to the
// next, or at either of its ends. If the ball must rest on the target, only its place of rest is one.
typedef struct {
    Polar launch;
    uint64_t bounces;
    uint64_t route, faces; // hashes of what the ball has hit so far; the first takes a mesh as one face
    uint64_t banks;        // as the route, without the landings on the floor
    bool in_contact;       // the ball slides or rolls
    Vec3 departure;        // the direction of travel as the leg began
    real time, miss;
    Vec3 offset; // from the target to the ball
    Vec3 along;  // the direction of travel; zero at rest
} Approach;

typedef ARRAY(Approach) Approaches;

// What many attempts add up to. It begins as TALLY_EMPTY.
typedef struct {
    uint64_t work; // in units of roughly 0.2 microseconds, but the same on every machine
    Approach nearest;
    Polar failure;  // the last launch of an ordinary speed whose run failed; its speed is 0 if there is none
    bool cut_short; // by a limit on the work, so hits may be missing
} Tally;

#define TALLY_EMPTY ((Tally){.nearest.miss = INFINITY})

// Follows the ball through as many bounces as the aim allows, and on to the next. A path that the solver
// fails on ends there. The caller frees the result.
Approaches attempt_run(const Aim *aim, Polar launch, Tally *tally);

// Follows it only as far as it takes to find the match of an approach of another launch. False if it has
// none.
bool attempt_match(const Aim *aim, Polar launch, const Approach *wanted, Approach *match, Tally *tally);

typedef struct {
    Vec3 position;
    real length; // of the path; infinite if it was not followed to its end
    bool at_rest, cut_short, failed;
} Ending;

// The problem, which may be NULL, is set if the run fails.
Ending attempt_ending(const Aim *aim, Polar launch, Tally *tally, Problem *problem);

// The match of an approach is the one after as many bounces that is nearest in time. NULL if there is none.
const Approach *approaches_match(const Approaches *approaches, const Approach *wanted);

// By direction, x first, and then by speed, time and bounces. For qsort, which must be left no ties to break.
int approach_compare(const Approach *a, const Approach *b);

// A miss that rounding alone could make. A search for the speed must not make a hit of it by going faster.
static inline real approach_noise(const Approach *approach, const Aim *aim) {
    const real noise = ROUNDING * (aim->size + approach->launch.speed * approach->time);
    return aim->goal.finds_speed ? smaller(noise, AIM_HIT * aim->size) : noise;
}

static inline real approach_tolerance(const Approach *approach, const Aim *aim) {
    return AIM_HIT * aim->size + approach_noise(approach, aim);
}

static inline bool approach_hits(const Approach *approach, const Aim *aim) {
    return approach->miss <= approach_tolerance(approach, aim);
}

// True if they came by the same faces, and left the last within this many radians of each other.
static inline bool approaches_agree(const Approach *a, const Approach *b, real angle) {
    return a->faces == b->faces && vec3_distance(a->departure, b->departure) < angle;
}

// True if the bounce is mainly off the floor.
bool floor_is_landing(const Floor *floor, const Row *bounce);

// The bounces that count are off surfaces: those of the aimed ball, and those of the thrown ball until the
// aimed one is `struck`, which starts false. Under :flat, a landing on the floor alone is no bounce.
bool aim_counts_bounce(const Aim *aim, const Row *row, bool *struck);

#endif
