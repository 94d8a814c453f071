// One throw at the target, and where it comes near.
#ifndef AIM_ATTEMPT_H
#define AIM_ATTEMPT_H

#include "aim/tolerance.h"
#include "run/run.h"

// The question.
typedef struct {
    const Geometry *geometry;
    Shot shot; // but for its velocity and its bounces
    real speed;
    Vec3 target;
    uint64_t bounces; // at most
    real size;        // what a miss is relative to
    Vec3 floor;       // the normal of a surface that the ball starts on, or zero
} Aim;

// A least distance from the target: within a leg from one bounce to the next, or at either of its ends.
typedef struct {
    Vec3 direction; // of the launch
    uint64_t bounces;
    uint64_t route, faces; // hashes of what it has hit so far; the first takes a mesh as one face
    Vec3 heading;          // as the leg began
    real time, miss;
    Vec3 offset; // from the target to the ball
    Vec3 along;  // the direction of travel; zero at rest
} Pass;

typedef ARRAY(Pass) Passes;

// What many attempts add up to. It begins as TALLY_EMPTY.
typedef struct {
    uint64_t work; // roughly in microseconds, but the same on every machine
    Pass nearest;
    bool cut_short; // by a limit on the work, so hits may be missing
    bool out_of_memory;
} Tally;

#define TALLY_EMPTY ((Tally){.nearest.miss = INFINITY})

// It can be used again and again; free its passes.
typedef struct {
    Passes passes;
    Vec3 floor; // the normal of a bounce at t = 0, or zero
} Attempt;

// Follows the ball through so many bounces, and on to the next. A path that the solver fails on ends there.
void attempt_run(Attempt *attempt, const Aim *aim, Vec3 direction, uint64_t bounces, Tally *tally);

// The one after as many bounces that is nearest in time, or NULL.
const Pass *attempt_match(const Attempt *attempt, const Pass *pass);

void tally_add(Tally *sum, const Tally *part);

// Along the floor, or with a hop too low to be told from sliding.
static inline bool aim_is_level(const Aim *aim, Vec3 direction) {
    return !vec3_is_zero(aim->floor) && fabs(vec3_dot(aim->floor, direction)) <= AIM_DELTA;
}

// A miss that rounding alone could make.
static inline real pass_noise(const Pass *pass, const Aim *aim) {
    return ROUNDING * (aim->size + aim->speed * pass->time);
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
