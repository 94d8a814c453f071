// One throw at the target, and where it comes near.
#ifndef AIM_ATTEMPT_H
#define AIM_ATTEMPT_H

#include "aim/question.h"

// A least distance from the target: within a leg from one bounce to the next, or at either of its ends. If
// the ball must rest on the target, it is only where it comes to rest.
typedef struct {
    Polar launch;
    uint64_t bounces;
    uint64_t route, faces; // hashes of what it has hit so far; the first takes a mesh as one face
    uint64_t banks;        // as the route, without the landings on the floor
    bool in_contact;       // it slides or rolls
    Vec3 heading;          // as the leg began
    real time, miss;
    Vec3 offset; // from the target to the ball
    Vec3 along;  // the direction of travel; zero at rest
} Pass;

typedef ARRAY(Pass) Passes;

// What many attempts add up to. It begins as TALLY_EMPTY.
typedef struct {
    uint64_t work; // in units of roughly 0.2 microseconds, but the same on every machine
    Pass nearest;
    Polar failure;  // the last launch of an ordinary speed whose run failed; its speed is 0 if there is none
    bool cut_short; // by a limit on the work, so hits may be missing
} Tally;

#define TALLY_EMPTY ((Tally){.nearest.miss = INFINITY})

// Follows the ball through as many bounces as the aim allows, and on to the next. A path that the solver
// fails on ends there. The passes are replaced, so one array can serve many attempts.
void attempt_run(Passes *passes, const Aim *aim, Polar launch, Tally *tally);

// The same, but only as far as passes_match needs to go for this pass.
void attempt_repeat(Passes *passes, const Aim *aim, Polar launch, const Pass *pass, Tally *tally);

// How an attempt ended.
typedef struct {
    Vec3 position;
    real length; // of the path; infinite if it was not followed to its end
    bool at_rest, cut_short;
} Ending;

Ending attempt_ending(const Aim *aim, Polar launch, Tally *tally);

// False if its run fails.
bool attempt_check(const Aim *aim, Polar launch, Problem *problem);

// The one after as many bounces that is nearest in time, or NULL.
const Pass *passes_match(const Passes *passes, const Pass *pass);

// By direction, x first, and then by speed, time and bounces. For qsort, which must be left no ties to break.
int pass_compare(const Pass *a, const Pass *b);

void tally_add(Tally *sum, const Tally *part);

static inline uint64_t work_left(uint64_t done, uint64_t limit) {
    return done < limit ? limit - done : 0;
}

// A miss that rounding alone could make. A search for the speed must not make a hit of it by going faster.
static inline real pass_noise(const Pass *pass, const Aim *aim) {
    const real noise = ROUNDING * (aim->size + pass->launch.speed * pass->time);
    return aim->goal.finds_speed ? smaller(noise, AIM_HIT * aim->size) : noise;
}

static inline real pass_tolerance(const Pass *pass, const Aim *aim) {
    return AIM_HIT * aim->size + pass_noise(pass, aim);
}

static inline bool pass_hits(const Pass *pass, const Aim *aim) {
    return pass->miss <= pass_tolerance(pass, aim);
}

// True if they came by the same faces, and left the last within this many radians of each other.
static inline bool passes_agree(const Pass *a, const Pass *b, real angle) {
    return a->faces == b->faces && vec3_distance(a->heading, b->heading) < angle;
}

#endif
