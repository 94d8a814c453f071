#include "run/balls/pile/chatter.h"

#include "run/balls/pile/budget.h"

// Under a load, hits come closer together. The kick then grows by a step at each, up to so many times
// its size, until the hops are as high as without one.
#define KICK_SCALE_MAX 6
#define KICK_SCALE_STEP 1.1

// See scale_in_cage.
#define KICK_SCALE_MIN 0.2

// What is left, after each hit, of a kick that a ball passes on.
#define PASSED_ON_DECAY 0.98

// A hit is along a slot if it is within the angle with this cosine.
#define SLOT_COSINE 0.7

// Of the top speed: where nothing presses them together, chattering balls lose no speed below this.
#define ELASTIC_SHARE 1e-3

// The most that chatter has in a slot, or while the budget is low, so that elastic balls calm down too.
#define COOLING_RESTITUTION 0.5

// Of the speed of a hop as high as the leeway. A driven ball chatters without end, so it makes no slower hop.
#define DRIVEN_SETTLE_SHARE 0.01

// Close hits in a row after which the run fails: half a minute's work.
enum { STREAK_MAX = 1 << 25 };

// Each hop lets a ball slip, so a pile that friction should hold creeps apart at a speed that goes with the
// kick. The kick therefore dies down while a ball stays in its cage.
static real scale_in_cage(const System *system, const PileBall *state) {
    const real since = state->anchors[ANCHORS - 1].time, waited = system->now - since;
    const real square = waited * waited * vec3_length(system->shot->world.gravity);
    return since > 0 && square > state->diameter ? larger(state->diameter / square, KICK_SCALE_MIN) : 1;
}

// `travel` is in diameters. A hop makes it twice the square of the kick.
static void note_travel(const System *system, PileBall *state, real travel) {
    const real kick = KICK * scale_in_cage(system, state);
    const bool is_loaded = state->chatters_until > 0 && travel < kick * kick / 4;
    state->load = larger(
        smaller((1 + state->load) * (is_loaded ? KICK_SCALE_STEP : 1 / KICK_SCALE_STEP), KICK_SCALE_MAX) - 1,
        0);
    if (travel > RATTLE_TRAVEL)
        state->jams.count = 0;
}

bool pile_note_hit(Pile *pile, uint32_t ball, real closing, real diameter, Problem *problem) {
    const System *system = pile->system;
    BallRecord *record = &system->records[ball];
    const real travel = closing * (system->now - record->last_hit);
    const bool stalls = travel <= RATTLE_TRAVEL * diameter;
    if (!same_time(record->last_hit, system->now))
        record->streak = travel < LEEWAY * diameter ? record->streak + 1 : 0;
    record->stalls = stalls && !pile_is_asleep(pile, ball) ? record->stalls + 1 : 0;
    record->last_hit = system->now;
    if (pile->balls)
        note_travel(system, &pile->balls[ball], travel / diameter);
    return record->streak < STREAK_MAX || pile_is_asleep(pile, ball) ||
           (pile->balls && pile->balls[ball].chatters_until > 0) ||
           FAIL(problem, "%s rattles on and on in a narrow gap; give it more room, or a restitution below 1",
                ball_name(system->shot->balls, ball, &(NameBuffer){0}));
}

static bool is_hit_closely(const Pile *pile, uint32_t ball) {
    return pile->system->records[ball].streak >= STREAK_ONSET || pile_is_asleep(pile, ball);
}

static Vec3 acceleration_of(const System *system, uint32_t ball) {
    Trajectory path;
    system_path_ahead(system, ball, &path);
    return trajectory_acceleration(&path, 0);
}

static real pressing_between(const System *system, const PileHit *hit) {
    const Vec3 relative = vec3_sub(acceleration_of(system, hit->second), acceleration_of(system, hit->first));
    return larger(vec3_dot(relative, hit->normal), 0);
}

// They were pressed together from no distance, as in a stack that starts at rest.
static bool is_laid_on(const System *system, const PileHit *hit) {
    return system->off_free_fall > 0 && hit->closing * hit->closing < 2 * pressing_between(system, hit) *
                                                                          TOUCHING_ROOM *
                                                                          system_size_at(system, hit->first);
}

static real inverse_mass(const Pile *pile, uint32_t ball) {
    return pile_is_asleep(pile, ball) ? 0 : 1 / system_ball(pile->system, ball)->mass;
}

static real diameter_of(const System *system, const PileHit *hit) {
    return pair_diameter(system->particles[hit->first].radius, system->particles[hit->second].radius);
}

// A ball that is pressed by one neighbour presses the next, whichever way that one lies.
static real kick_passed_on(const Pile *pile, uint32_t ball) {
    return pile_chatters(pile, ball) && pile->balls[ball].load > 0 ? pile->balls[ball].passed_kick : 0;
}

static real scale_under_load(const Pile *pile, uint32_t ball) {
    const PileBall *state = &pile->balls[ball];
    return state->is_asleep ? INFINITY : (1 + state->load) * scale_in_cage(pile->system, state);
}

// Infinite if the ball has room this way.
static real scale_in_slot(const Pile *pile, uint32_t ball, Vec3 normal) {
    const PileBall *state = &pile->balls[ball];
    const bool is_squeezed = !state->is_asleep && fabs(vec3_dot(state->slot, normal)) > SLOT_COSINE;
    return is_squeezed ? state->slot_scale : INFINITY;
}

static bool may_chatter(const Pile *pile, const PileHit *hit) {
    return (is_hit_closely(pile, hit->first) && is_hit_closely(pile, hit->second)) ||
           pile_chatters(pile, hit->first) || pile_chatters(pile, hit->second) ||
           is_laid_on(pile->system, hit);
}

// The speeds that belong to a pair.
typedef struct {
    real pressed; // the kick for what presses them together now
    real own;     // or for their weight: two balls in the air are not pressed, but the lower is about to be
                  // stopped
    real kick;    // or one that is passed on to them
    real elastic; // see ELASTIC_SHARE
} Kicks;

static Kicks kicks_of(const Pile *pile, const PileHit *hit) {
    const System *system = pile->system;
    const real diameter = diameter_of(system, hit),
               weight = fabs(vec3_dot(system->shot->world.gravity, hit->normal));
    const real pressed = KICK * sqrt(pressing_between(system, hit) * diameter),
               own = larger(pressed, KICK * sqrt(weight * diameter));
    return (Kicks){pressed, own,
                   larger(own, larger(kick_passed_on(pile, hit->first), kick_passed_on(pile, hit->second))),
                   hit->restitution < 1 ? ELASTIC_SHARE * system->top_speed : 0};
}

// A surface that drives the balls gives them energy anyway.
static real allowed_kick(Pile *pile, const PileHit *hit, real wanted) {
    pile->has_kicked |= wanted > 0;
    if (pile_is_driven(pile, hit->first))
        return wanted;
    return budget_allow_kick(&pile->budget, wanted,
                             inverse_mass(pile, hit->first) + inverse_mass(pile, hit->second));
}

// In a slot only what presses now counts, since any more would keep the balls rattling.
PileVerdict pile_judge(Pile *pile, const PileHit *hit) {
    const PileVerdict exact = {.restitution = hit->restitution};
    if (!may_chatter(pile, hit))
        return exact;
    const Kicks kicks = kicks_of(pile, hit);
    const real slow = SLOW_KICKS * larger(kicks.kick, kicks.elastic);
    if (!pile->balls && hit->closing >= slow)
        return exact;
    pile_begin(pile);
    const real load = smaller(scale_under_load(pile, hit->first), scale_under_load(pile, hit->second));
    const real slot =
        smaller(scale_in_slot(pile, hit->first, hit->normal), scale_in_slot(pile, hit->second, hit->normal));
    if (hit->closing >= slow * larger(load / 2, 1))
        return exact;
    const real duration =
        KICK * diameter_of(pile->system, hit) / larger(kicks.kick, ELASTIC_SHARE * pile->system->top_speed);
    PileVerdict verdict = {true, hit->restitution, 0, kicks.own, slow, duration};
    if (isfinite(slot) || budget_is_low(&pile->budget))
        verdict.restitution = smaller(hit->restitution, COOLING_RESTITUTION);
    verdict.least_speed = allowed_kick(pile, hit, isfinite(slot) ? slot * kicks.pressed : load * kicks.kick);
    if (isinf(slot) && kicks.kick < kicks.elastic)
        verdict.least_speed = larger(verdict.least_speed, smaller(hit->closing, kicks.elastic));
    return verdict;
}

// `normal` points to this ball.
static void note_chatter_of(Pile *pile, uint32_t ball, Vec3 normal, const PileHit *hit,
                            const PileVerdict *verdict) {
    const System *system = pile->system;
    PileBall *state = &pile->balls[ball];
    const bool goes_on = state->chatters_until > system->now;
    state->passed_kick = larger(verdict->own_kick, goes_on ? PASSED_ON_DECAY * state->passed_kick : 0);
    state->slow = larger(verdict->slow, goes_on ? state->slow : 0);
    state->chatters_until = larger(state->chatters_until, system->now + verdict->duration);
    state->hops_until = state->chatters_until + verdict->duration;
    state->diameter = diameter_of(system, hit);
    if (system->records[ball].stalls == 0 && fabs(vec3_dot(state->slot, normal)) > SLOT_COSINE)
        state->slot = VEC3_ZERO;
    state->is_supported |= vec3_dot(system->shot->world.gravity, normal) < 0;
    state->is_held |= !state->is_asleep && hit->depth > GIVE * system_size_at(system, ball);
}

void pile_note_chatter(Pile *pile, const PileHit *hit, const PileVerdict *verdict) {
    note_chatter_of(pile, hit->first, hit->normal, hit, verdict);
    note_chatter_of(pile, hit->second, vec3_scale(hit->normal, -1), hit, verdict);
}

real pile_end_of_chatter(const Pile *pile, uint32_t ball) {
    return pile->balls && !pile->balls[ball].is_asleep && pile->balls[ball].chatters_until > 0
               ? pile->balls[ball].chatters_until
               : INFINITY;
}

bool pile_ends_chatter(Pile *pile, uint32_t ball) {
    if (!system_has_come(pile->system, pile_end_of_chatter(pile, ball)))
        return false;
    pile->balls[ball].chatters_until = 0;
    pile->balls[ball].slot = VEC3_ZERO;
    return true;
}

real pile_hidden_speed(const Pile *pile, uint32_t ball) {
    return pile->balls && (pile_chatters(pile, ball) || pile->system->now < pile->balls[ball].hops_until)
               ? pile->balls[ball].slow
               : 0;
}

bool pile_hides(const Pile *pile, uint32_t ball, const Event *event) {
    if (!pile->balls || event->kind == EVENT_CROSS || event->kind == EVENT_STOP || event->kind == EVENT_EXIT)
        return false;
    if (event->kind != EVENT_BOUNCE)
        return pile_chatters(pile, ball);
    return contact_point_impact_speed(&event->contact) < pile_hidden_speed(pile, ball);
}

// On an elastic floor the hops that kicks leave, or pass on, would never end. So once there has
// been chatter, any hop within the leeway does. But while a ball chatters, hops are far cheaper than a slide.
real pile_settle_speed(const Pile *pile, uint32_t ball) {
    const System *system = pile->system;
    const real height = LEEWAY * 2 * system->particles[ball].radius,
               share = !pile_chatters(pile, ball)   ? 1
                       : pile_is_driven(pile, ball) ? DRIVEN_SETTLE_SHARE
                                                    : 0,
               speed = share * sqrt(2 * vec3_length(system->shot->world.gravity) * height);
    return pile->has_kicked && isfinite(system->records[ball].last_hit) && speed > 0 &&
                   isnan(system->shot->schedule.settle)
               ? speed
               : system->shot->schedule.settle;
}

real pile_time_to_next_hit(const Pile *pile, uint32_t ball) {
    return pile_chatters(pile, ball) ? KICK * (pile->balls[ball].chatters_until - pile->system->now)
                                     : INFINITY;
}
