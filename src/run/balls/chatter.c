#include "run/balls/chatter.h"

// In diameters.
#define CLOSE_TRAVEL 0.005

// Of the size of the scene: balls with less room have none, as far as typed numbers can tell.
#define NO_ROOM 1e-9

// A hit is slow below this share of sqrt(a d), where a presses the pair together. The share doubles with
// every two hits of a streak, up to the SLOW_SHARE_MAX.
#define SLOW_SHARE 1e-4

// In so long a streak, gravity counts as pressing the pair, since one of the two is held up now and then.
#define PRESSING_STREAK 3

// A jam begins after so many hits more than a light ball has between a wall and a heavy one, which is pi
// times the root of their mass ratio (Galperin 2003). A break passes a blow to and fro for dozens of rounds.
enum { JAM_STREAK = 32, JAM_STALLS = 256, COARSE_JAM_HITS = 8 };

// And after so many close bounces of one ball between surfaces.
enum { JAM_BOUNCES = 1 << 14 };

// A streak after which the run fails: half a minute's work.
enum { STREAK_MAX = 1 << 25 };

// Of sqrt(g d): the fastest hop that careful steps do not resolve.
#define CAREFUL_REBOUND 1e-3

static real travel_since_last_hit(const System *system, uint32_t ball, real closing) {
    return closing * (system->now - system->records[ball].last_hit);
}

static Vec3 acceleration_of(const System *system, uint32_t ball) {
    Trajectory path;
    system_path_ahead(system, ball, &path);
    return trajectory_acceleration(&path, 0);
}

static real pressing_between(const System *system, const PairHit *hit) {
    if (system->records[hit->balls[0]].path == PATH_FREE_FALL &&
        system->records[hit->balls[1]].path == PATH_FREE_FALL)
        return 0;
    return larger(
        vec3_dot(vec3_sub(acceleration_of(system, hit->balls[1]), acceleration_of(system, hit->balls[0])),
                 hit->normal),
        0);
}

// A rattle that nothing feeds or wears down stays exact for as long as it has any room.
static bool is_jam(const System *system, const PairHit *hit, real streak, real weight) {
    const BallRecord *first = &system->records[hit->balls[0]], *second = &system->records[hit->balls[1]];
    const real ratio = system_ball(system, hit->balls[0])->mass / system_ball(system, hit->balls[1])->mass,
               exact = PI * sqrt(larger(ratio, 1 / ratio));
    const bool is_coarse = system_is_coarse(system, hit->balls[0]) || system_is_coarse(system, hit->balls[1]),
               is_ideal = hit->restitution == 1 &&
                          material_between_balls(&system->shot->world).friction == 0 && weight == 0 &&
                          !first->is_driven && !second->is_driven;
    return smaller(first->stalls, second->stalls) >=
               smaller(exact + (is_coarse ? COARSE_JAM_HITS : JAM_STALLS), UINT16_MAX) ||
           (!is_ideal && streak >= exact + (is_coarse ? COARSE_JAM_HITS : JAM_STREAK));
}

real chatter_slow_speed(const System *system, const PairHit *hit) {
    const real diameter = pair_diameter(system->particles[hit->balls[0]].radius,
                                        system->particles[hit->balls[1]].radius),
               weight = fabs(vec3_dot(system->shot->world.gravity, hit->normal));
    real streak = INFINITY;
    bool is_coarse = false;
    for (int i = 0; i < 2; i++) {
        const bool is_close =
            travel_since_last_hit(system, hit->balls[i], hit->closing) < CLOSE_TRAVEL * diameter;
        streak = smaller(streak, is_close ? (real)system->records[hit->balls[i]].streak + 1 : 0);
        is_coarse |= system_is_coarse(system, hit->balls[i]);
    }
    if (streak > 0 && is_jam(system, hit, streak, weight))
        return INFINITY;
    const real pressing =
        larger(pressing_between(system, hit), is_coarse || streak >= PRESSING_STREAK ? weight : 0);
    if (pressing == 0)
        return hit->closing <= hit->tolerance && system->off_free_fall > 0 ? 2 * hit->tolerance : -INFINITY;
    const real share = is_coarse
                           ? SLOW_SHARE_MAX
                           : smaller(ldexp(SLOW_SHARE, (int)smaller(streak, REAL_BITS) / 2), SLOW_SHARE_MAX);
    return larger(share * sqrt(pressing * diameter), 2 * hit->tolerance);
}

bool chatter_note_hit(System *system, uint32_t ball, real closing, real diameter, Problem *problem) {
    BallRecord *record = &system->records[ball];
    const real travel = travel_since_last_hit(system, ball, closing);
    const bool is_close = travel < CLOSE_TRAVEL * diameter;
    if (!same_time(record->last_hit, system->now))
        record->streak = is_close ? record->streak + 1 : 0;
    record->stalls = is_close && travel <= NO_ROOM * system_size_at(system, ball)
                         ? (uint16_t)(record->stalls + (record->stalls < UINT16_MAX))
                         : 0;
    record->last_hit = system->now;
    return record->streak < STREAK_MAX ||
           FAIL(problem, "%s rattles on and on in a narrow gap; give it more room, or a restitution below 1",
                ball_name(system->shot->balls, ball, &(NameBuffer){0}));
}

bool chatter_is_caught(const System *system, uint32_t ball) {
    BallStepper *stepper = system->records[ball].stepper;
    if (!stepper || !system->records[ball].is_driven || system->reach == 0)
        return false;
    const bool is_close =
        stepper->resolution.prediction.segment.travel < CLOSE_TRAVEL * 2 * system->particles[ball].radius;
    stepper->streak = is_close ? stepper->streak + stepper->resolution.has_event : 0;
    return stepper->streak > JAM_BOUNCES || stepper->ball.stalls > JAM_STALLS;
}

real chatter_least_rebound(const System *system, uint32_t ball) {
    const Member *member = system->members ? system->members[ball] : NULL;
    return member ? (member->is_coarse ? SLOW_SHARE_MAX : CAREFUL_REBOUND) *
                        sqrt(vec3_length(system->shot->world.gravity) * member->diameter)
                  : 0;
}
