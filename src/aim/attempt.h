// What --aim is asked, in the form that the search works with; and one throw at the target, with its closest
// approaches.
#ifndef AIM_ATTEMPT_H
#define AIM_ATTEMPT_H

#include "run/run.h"

// The question.

// A ball that passes this close, relative to the size of the scene, has hit: far more than the RESOLUTION or
// the error of a fitted flight, and a tenth of what the manual promises.
#define AIM_HIT 1e-10

// The steps, in radians, of the finite differences that give the slope of a miss. The first suits a second
// difference. Near an edge it shrinks, down to where rounding would leave the slope only a few digits.
#define AIM_DELTA 0x1p-17
#define AIM_DELTA_MIN 0x1p-33

// The surface that the ball starts on. A launch along it is level, and any other is a jump shot.
typedef struct {
    Vec3 normal;         // at the start; zero if the ball starts in the air
    SurfaceSet surfaces; // several if it starts in a groove
} Floor;

static inline bool floor_exists(const Floor *floor) {
    return !vec3_is_zero(floor->normal);
}

// True if the direction is level to within this many radians. A hop of under AIM_DELTA cannot be told from
// sliding.
static inline bool floor_is_along(const Floor *floor, Vec3 direction, real angle) {
    return floor_exists(floor) && fabs(vec3_dot(floor->normal, vec3_unit(direction))) <= angle;
}

// The velocity of a launch.
typedef struct {
    Vec3 direction;
    real speed;
} Polar;

// |dv| / |v|, for two that are close.
static inline real polar_distance(Polar a, Polar b) {
    return vec3_distance(a.direction, b.direction) + fabs(a.speed - b.speed) / larger(a.speed, b.speed);
}

static inline Vec3 polar_velocity(Polar launch) {
    return vec3_scale(launch.direction, launch.speed);
}

// What may vary among the launches of one pass of the search: two unknowns at most.
typedef struct {
    int angles; // 0 for a fixed direction, 1 for a ring of directions, 2 for a sphere
    Vec3 axis;  // of the ring
    bool speed;
} Unknowns;

typedef struct {
    const Geometry *geometry; // that is searched
    Shot shot;                // but for its velocity and its bounces; a relative spin is not yet turned
    Goal goal;
    real speed;       // the given one, or else one that suits the scene
    real deadline;    // for the arrival; the shot's time may be longer
    uint64_t bounces; // at most
    real size;        // what a miss is relative to
    Floor floor;
    bool planar;           // all is in a plane across z, which a ball that leaves it never comes back to
    Geometry *opened;      // NULL, or the scene with its holes open, which `geometry` then is
    Unknowns unknowns;     // of the pass at hand
    uint64_t attempt_work; // at most; the rest of a longer path is not followed
} Aim;

// The ball that must get to the target, as it starts.
static inline const Ball *aim_ball(const Aim *aim) {
    return shot_ball(&aim->shot, aim->goal.ball);
}

static inline real aim_distance(const Aim *aim) {
    return vec3_distance(aim_ball(aim)->position, aim->goal.target);
}

// Where to throw at: the target, or else the ghost ball, which is the place from which the thrown ball sends
// the aimed ball straight to the target.
static inline Vec3 aim_first_target(const Aim *aim) {
    const Ball *object = aim_ball(aim);
    if (aim->goal.ball == 0)
        return aim->goal.target;
    return vec3_madd(object->position, vec3_unit_or_zero(vec3_sub(object->position, aim->goal.target)),
                     object->radius + aim->shot.ball.radius);
}

// An unknown speed is searched on a ladder: rung r has 2^(r + r^3 / 24) times the aim's speed. The lowest
// moves the ball by little more than counts as a hit, and the highest gets through 35 lengths of quadratic
// drag. Above the runaway rung, gravity bends a path by under a millionth of its length.
enum { RUNG_MIN = -8, RUNG_RUNAWAY = 5, RUNG_MAX = 10 };

static inline real octave_of_rung(real rung) {
    return rung * (1 + rung * rung / 24);
}

// It is linear within each octave, so it has the same bits with every C library.
static inline real speed_at_rung(const Aim *aim, real rung) {
    const real octave = octave_of_rung(rung), whole = floor(octave);
    return ldexp(aim->speed * (1 + (octave - whole)), (int)whole);
}

// One throw.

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
