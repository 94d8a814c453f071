#include "run/balls/pile.h"

#include <stdlib.h>

// In diameters: hits follow closely if the pair closes by less than this between them, and a ball that stays
// within it is in one place.
#define LEEWAY 0.005

// So many such hits in a row begin the chatter.
enum { STREAK_ONSET = 3 };

// The least speed, as a share of the root of acceleration times diameter: a hop of a tenth of the leeway.
#define KICK 0.03

// Under a load, hits come closer together. The least speed then grows by a step at each, up to so many times
// its size, until the hops are as high as without one.
#define KICK_SCALE_MAX 6
#define KICK_SCALE_STEP 1.1

// What is left, after each hit, of a least speed that a ball passes on.
#define PASSED_ON_DECAY 0.98

// In diameters: hits between which a pair closes by less than this are a rattle, and a jam spans a few times
// that.
#define RATTLE_TRAVEL 1e-5
#define JAM_RATTLES 4

// A hit is along a slot if it is within the angle with this cosine.
#define SLOT_COSINE 0.7

// Of the size of the scene: a squeezed ball gives way by this much, so that it has room to chatter in. Two of
// them use a third of the promised overlap. One that is driven as far again into another is caught.
#define GIVE 1.5e-10

// Of the size of the scene: balls with less room than this touch, as far as typed numbers can tell.
#define TOUCHING_ROOM 1e-9

// Of the top speed: where nothing presses them together, chattering balls lose no speed below this.
#define ELASTIC_SHARE 1e-3

// A hit is slow up to so many times the least speed.
#define SLOW_KICKS 10

// Of the energy at the start. It is under half of the promised bound, since a loss is noted only when a path
// ends.
#define BUDGET_SHARE 4e-4

// Whatever the budget, a kick is this share of its full size, or hits would come without end.
#define KICK_SHARE_MIN 0.03

// The most that chatter has while half the budget is spent, so that elastic balls give it back too.
#define COOLING_RESTITUTION 0.5

// In leeways: the widest gap across which a sleeper leans, and how far the other ball may then move.
#define LEAN_LEEWAYS 2

// A sleeper leans on no ball that is above it by more than the angle with this sine.
#define LEAN_SINE_MAX 0.5

// So many hits of a rattle make a jam. A wedge needs as many for one ball; once a ball has
// chattered or jammed, the exact count no longer matters.
enum { JAM_STALLS = 256, CHATTER_JAM_STALLS = 16 };

// After so many jams in a row, a slow ball that has gained less than this share of free fall is caught.
enum { CAUGHT_JAMS = 32 };
#define FALLING_SHARE 0.5

// A ball that the least speed keeps rattling round a cage sleeps too: it has so many times the leeway, and is
// watched so many times as long.
#define CAGE_SCALE 16

// Where the run fails: a second's work of jams, and half a minute's of rattling.
enum { JAMS_MAX = 4096, STREAK_MAX = 1 << 25 };

void pile_open(Pile *pile, System *system) {
    const Vec3 gravity = system->shot->world.gravity;
    real total = 0, kinetic = 0, on_the_ground = 0;
    for (uint32_t i = 0; i < system->count; i++) {
        const Ball *ball = shot_ball(system->shot, i);
        total += ball->mass * ball_energy(ball, ball->position, ball->velocity, ball->spin, gravity);
        kinetic += ball->mass * ball_energy(ball, ball->position, ball->velocity, ball->spin, VEC3_ZERO);
        on_the_ground += ball->mass * vec3_length(gravity) * ball->radius;
    }
    // Where the origin lies may make the total 0.
    *pile = (Pile){system, .budget = BUDGET_SHARE * (fabs(total) > on_the_ground / 2
                                                         ? fabs(total)
                                                         : larger(kinetic, on_the_ground))};
}

void pile_close(Pile *pile) {
    free(pile->balls);
    free(pile->nearby.items);
}

static bool has_balls(Pile *pile) {
    if (!pile->balls)
        pile->balls = calloc(pile->system->count, sizeof *pile->balls);
    pile->out_of_memory |= !pile->balls;
    return pile->balls;
}

static Vec3 true_position(const System *system, uint32_t ball) {
    return vec3_add(system_state(system, ball, system->now).position, system_image_shift(system, ball));
}

static const char *name_of(const Pile *pile, uint32_t ball, NameBuffer *buffer) {
    return ball_name(pile->system->shot->balls, ball, buffer);
}

// `travel` is in diameters. A hop at the least speed makes it twice the square of KICK.
static void note_travel(PileBall *state, real travel) {
    const bool is_loaded = state->chatters_until > 0 && travel < KICK * KICK / 4;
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
        note_travel(&pile->balls[ball], travel / diameter);
    return record->streak < STREAK_MAX || pile_is_asleep(pile, ball) ||
           (pile->balls && pile->balls[ball].chatters_until > 0) ||
           FAIL(problem, "%s rattles on and on in a narrow gap; give it more room, or a restitution below 1",
                name_of(pile, ball, &(NameBuffer){0}));
}

static bool chatters(const Pile *pile, uint32_t ball) {
    return pile->balls && !pile->balls[ball].is_asleep &&
           pile->system->now < pile->balls[ball].chatters_until;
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

// It takes half of what is left of the budget at most.
static real affordable_kick(Pile *pile, const PileHit *hit, real wanted) {
    const real inverse = inverse_mass(pile, hit->first) + inverse_mass(pile, hit->second);
    const real kick = larger(smaller(wanted, sqrt(larger(pile->budget - pile->excess, 0) * inverse)),
                             KICK_SHARE_MIN * wanted);
    pile->kicks += kick * kick / inverse;
    pile->has_kicked |= kick > 0;
    return kick;
}

static real diameter_of(const System *system, const PileHit *hit) {
    return pair_diameter(system->particles[hit->first].radius, system->particles[hit->second].radius);
}

// A ball that is pressed by one neighbour presses the next, whichever way that one lies.
static real kick_passed_on(const Pile *pile, uint32_t ball) {
    return chatters(pile, ball) && pile->balls[ball].load > 0 ? pile->balls[ball].pressed_kick : 0;
}

static real scale_under_load(const Pile *pile, uint32_t ball) {
    return pile->balls[ball].is_asleep ? INFINITY : 1 + pile->balls[ball].load;
}

// Infinite if the ball has room this way.
static real scale_in_slot(const Pile *pile, uint32_t ball, Vec3 normal) {
    const PileBall *state = &pile->balls[ball];
    const bool is_squeezed = !state->is_asleep && fabs(vec3_dot(state->slot, normal)) > SLOT_COSINE;
    return is_squeezed ? state->slot_scale : INFINITY;
}

// Two balls in the air are not pressed together now, but the lower one is about to be stopped. In a slot only
// what presses now counts, since any more would keep them rattling.
PileVerdict pile_judge(Pile *pile, const PileHit *hit) {
    const System *system = pile->system;
    const PileVerdict exact = {.restitution = hit->restitution};
    if (!(is_hit_closely(pile, hit->first) && is_hit_closely(pile, hit->second)) &&
        !chatters(pile, hit->first) && !chatters(pile, hit->second) && !is_laid_on(system, hit))
        return exact;
    const real diameter = diameter_of(system, hit), pressing = pressing_between(system, hit);
    const real own = KICK * sqrt(larger(pressing, fabs(vec3_dot(system->shot->world.gravity, hit->normal))) *
                                 diameter),
               kick =
                   larger(own, larger(kick_passed_on(pile, hit->first), kick_passed_on(pile, hit->second)));
    const real least = ELASTIC_SHARE * system->top_speed, elastic = hit->restitution < 1 ? least : 0,
               slow = SLOW_KICKS * larger(kick, elastic);
    if (!pile->balls && (hit->closing >= slow || !has_balls(pile)))
        return exact;
    const real load = smaller(scale_under_load(pile, hit->first), scale_under_load(pile, hit->second)),
               slot = smaller(scale_in_slot(pile, hit->first, hit->normal),
                              scale_in_slot(pile, hit->second, hit->normal));
    if (hit->closing >= slow * larger(load / 2, 1))
        return exact;
    PileVerdict verdict = {true, hit->restitution, 0, own, slow, KICK * diameter / larger(kick, least)};
    if (isfinite(slot) || pile->excess > pile->budget / 2)
        verdict.restitution = smaller(hit->restitution, COOLING_RESTITUTION);
    verdict.least_speed =
        affordable_kick(pile, hit, isfinite(slot) ? slot * KICK * sqrt(pressing * diameter) : load * kick);
    if (isinf(slot) && kick < elastic)
        verdict.least_speed = larger(verdict.least_speed, smaller(hit->closing, elastic));
    return verdict;
}

void pile_note_chatter(Pile *pile, const PileHit *hit, const PileVerdict *verdict) {
    const System *system = pile->system;
    const real fall = vec3_dot(system->shot->world.gravity, hit->normal);
    for (int side = 0; side < 2; side++) {
        PileBall *ball = &pile->balls[side == 0 ? hit->first : hit->second];
        ball->pressed_kick =
            larger(verdict->pressed_kick,
                   ball->chatters_until > system->now ? ball->pressed_kick * PASSED_ON_DECAY : 0);
        ball->slow = ball->chatters_until > system->now ? larger(ball->slow, verdict->slow) : verdict->slow;
        ball->chatters_until = larger(ball->chatters_until, system->now + verdict->duration);
        ball->diameter = diameter_of(system, hit);
        if (system->records[side == 0 ? hit->first : hit->second].stalls == 0 &&
            fabs(vec3_dot(ball->slot, hit->normal)) > SLOT_COSINE)
            ball->slot = VEC3_ZERO;
        ball->is_supported |= side == 0 ? fall < 0 : fall > 0;
        ball->is_held |= !ball->is_asleep && hit->depth > GIVE * system_size_at(system, hit->first);
    }
}

bool pile_is_jammed(const Pile *pile, uint32_t ball) {
    const uint16_t stalls = pile->system->records[ball].stalls;
    return stalls > CHATTER_JAM_STALLS &&
           (stalls > JAM_STALLS || chatters(pile, ball) || (pile->balls && pile->balls[ball].jams.count > 0));
}

real pile_jam_margin(const Pile *pile, uint32_t ball) {
    const real radius = pile->system->particles[ball].radius;
    return JAM_RATTLES * RATTLE_TRAVEL * (radius > 0 ? 2 * radius : pile->system->reach);
}

// Inelastic balls that touch would get there by themselves, only later. Ideal ones rattle for as long as
// there is any room.
PileJam pile_judge_jam(const Pile *pile, uint32_t ball, Vec3 slot, real room) {
    const System *system = pile->system;
    const World *world = &system->shot->world;
    const Material material = material_between_balls(world);
    const bool touch = room <= TOUCHING_ROOM * system_size_at(system, ball) ||
                       (pile->balls && pile->balls[ball].tried_at == system->now),
               loses = material.restitution.value != 1;
    const bool is_ideal = !loses && material.friction == 0 && vec3_is_zero(world->gravity);
    const real diameter = pile_jam_margin(pile, ball) / (JAM_RATTLES * RATTLE_TRAVEL);
    return (PileJam){
        chatters(pile, ball) || (vec3_is_zero(slot) ? loses && touch : touch || !is_ideal), slot, room,
        vec3_scale(vec3_unit_or_zero(world->gravity), sqrt(vec3_length(world->gravity) * diameter))};
}

// Its hops are then half as high as the room. Only a ball that is pressed gives
// way.
static void squeeze(Pile *pile, uint32_t ball, real room) {
    const System *system = pile->system;
    const real radius = system_ball(system, ball)->radius,
               give = smaller(GIVE * system_size_at(system, ball), radius / 2);
    pile->balls[ball].slot_scale =
        radius > 0 ? smaller(sqrt(larger(room, 2 * give) / (2 * radius)) / KICK, 1) : 1;
    if (chatters(pile, ball))
        system->particles[ball].radius = smaller(system->particles[ball].radius, radius - give);
}

bool pile_note_jam(Pile *pile, uint32_t ball, const PileJam *jam, Problem *problem) {
    if (!has_balls(pile))
        return OUT_OF_MEMORY(problem);
    PileBall *state = &pile->balls[ball];
    pile->system->records[ball].stalls = 0;
    state->tried_at = pile->system->now;
    if (!jam->is_real)
        pile->system->records[ball].streak +=
            JAM_STALLS; // so that rounds at one instant count towards STREAK_MAX
    if (!jam->is_real || state->is_asleep)
        return true;
    pile->system->records[ball].streak = STREAK_ONSET;
    if (!vec3_is_zero(jam->slot)) {
        state->slot = jam->slot;
        squeeze(pile, ball, jam->room);
    }
    return state->jams.count < JAMS_MAX || state->jams.time < pile->system->now ||
           FAIL(problem,
                "%s is squeezed among other balls, and the solver cannot go on; give them a little more room",
                name_of(pile, ball, &(NameBuffer){0}));
}

// Friction, or a wedge, may hold a ball where the trial lets it creep.
static bool is_caught(const Pile *pile, JamSeries *jams, Vec3 velocity) {
    const Vec3 gravity = pile->system->shot->world.gravity;
    if (jams->count++ == 0)
        *jams = (JamSeries){1, pile->system->now, velocity};
    return jams->count >= CAUGHT_JAMS &&
           vec3_dot(vec3_sub(velocity, jams->velocity), gravity) <
               FALLING_SHARE * vec3_dot(gravity, gravity) * (pile->system->now - jams->time);
}

void pile_note_trial(Pile *pile, uint32_t ball, const PileJam *jam, Vec3 before, Vec3 after) {
    PileBall *state = &pile->balls[ball];
    const real kick = KICK * vec3_length(jam->trial), speed = vec3_length(before);
    state->is_held =
        !state->is_asleep && ((is_caught(pile, &state->jams, before) && speed < SLOW_KICKS * kick) ||
                              (speed < kick && vec3_length(after) < kick));
    if (state->is_held) {
        state->slow = SLOW_KICKS * kick;
        state->diameter = vec3_dot(jam->trial, jam->trial) / vec3_length(pile->system->shot->world.gravity);
    }
}

static bool has_stayed(Pile *pile, uint32_t ball, Vec3 spin, real arm) {
    static const real scales[ANCHORS] = {1, CAGE_SCALE};
    const System *system = pile->system;
    PileBall *state = &pile->balls[ball];
    const Anchor here = {true_position(system, ball), spin, system->now};
    bool has_stayed = false;
    for (int i = 0; i < ANCHORS; i++) {
        Anchor *anchor = &state->anchors[i];
        if (anchor->time == 0 ||
            vec3_distance(here.position, anchor->position) > scales[i] * LEEWAY * state->diameter ||
            arm * vec3_distance(spin, anchor->spin) > state->slow) {
            *anchor = here;
            state->is_supported = false;
        }
        const real waited = (here.time - anchor->time) / scales[i];
        has_stayed |= waited * waited * vec3_length(system->shot->world.gravity) >= state->diameter;
    }
    return has_stayed && state->is_supported;
}

// A spin that no friction acts on is kept. A fast one that has stayed the same is such a spin.
bool pile_falls_asleep(Pile *pile, uint32_t ball, Twist *twist) {
    const Shot *shot = pile->system->shot;
    PileBall *state = &pile->balls[ball];
    const Ball *own = shot_ball(shot, ball);
    const real arm = ball_turns(own) ? own->radius : 0;
    if (!state->is_held && !(chatters(pile, ball) && has_stayed(pile, ball, twist->angular, arm)))
        return false;
    const bool has_friction = material_between_balls(&shot->world).friction > 0 ||
                              material_has_friction(&shot->world.material) ||
                              pile->system->geometry->has_friction;
    const bool keeps_spin =
        arm == 0 || !has_friction || (!state->is_held && arm * vec3_length(twist->angular) > state->slow);
    *twist = (Twist){VEC3_ZERO, keeps_spin ? twist->angular : VEC3_ZERO};
    state->is_asleep = true;
    state->is_held = false;
    state->chatters_until = 0;
    state->jams.count = 0;
    return true;
}

static void be_leaned_on(Pile *pile, uint32_t ball, real diameter) {
    PileBall *state = &pile->balls[ball];
    state->diameter = state->diameter > 0 ? smaller(state->diameter, diameter) : diameter;
    if (!state->is_leaned_on)
        state->leaned_at = true_position(pile->system, ball);
    state->is_leaned_on = true;
}

static void find_nearby(Pile *pile, uint32_t ball, real margin) {
    const System *system = pile->system;
    pile->out_of_memory |= !pair_search_nearby(system, ball, system_state(system, ball, system->now).position,
                                               margin, NO_BALL, &pile->nearby);
}

void pile_lean(Pile *pile, uint32_t sleeper) {
    const Vec3 down = vec3_unit_or_zero(pile->system->shot->world.gravity);
    const real diameter = pile->balls[sleeper].diameter;
    find_nearby(pile, sleeper, LEAN_LEEWAYS * LEEWAY * diameter);
    size_t kept = 0;
    for (size_t i = 0; i < pile->nearby.count; i++) {
        const Nearby other = pile->nearby.items[i];
        if (vec3_dot(other.offset, down) > LEAN_SINE_MAX * vec3_length(other.offset))
            continue;
        be_leaned_on(pile, other.ball, diameter);
        pile->nearby.items[kept++] = other;
    }
    pile->nearby.count = kept;
}

void pile_wake(Pile *pile, uint32_t ball) {
    const System *system = pile->system;
    PileBall *state = &pile->balls[ball];
    state->is_asleep = false;
    state->chatters_until = system->now + KICK * SLOW_KICKS * state->diameter / state->slow;
    memset(state->anchors, 0, sizeof state->anchors);
}

bool pile_hides(const Pile *pile, uint32_t ball, const Event *event) {
    if (!chatters(pile, ball) || event->kind == EVENT_CROSS || event->kind == EVENT_STOP ||
        event->kind == EVENT_EXIT)
        return false;
    return event->kind != EVENT_BOUNCE ||
           fabs(vec3_dot(event->contact.normal, event->contact.incoming)) < pile->balls[ball].slow;
}

bool pile_is_rattle(const Pile *pile, uint32_t ball, real travel) {
    return chatters(pile, ball) && travel < RATTLE_TRAVEL * pile->balls[ball].diameter;
}

// On an elastic floor the hops that the least speed leaves, or passes on, would never end. So once there has
// been chatter, any hop within the leeway does.
real pile_settle_speed(const Pile *pile, uint32_t ball) {
    const System *system = pile->system;
    const real height = LEEWAY * 2 * system->particles[ball].radius,
               speed = sqrt(2 * vec3_length(system->shot->world.gravity) * height);
    return pile->has_kicked && speed > 0 && isnan(system->shot->schedule.settle)
               ? speed
               : system->shot->schedule.settle;
}

real pile_time_to_next_hit(const Pile *pile, uint32_t ball) {
    return chatters(pile, ball) ? KICK * (pile->balls[ball].chatters_until - pile->system->now) : INFINITY;
}

static real time_to_move_off(const Pile *pile, uint32_t ball) {
    const PileBall *state = &pile->balls[ball];
    return state->is_leaned_on
               ? pair_search_time_to_stray(pile->system, ball,
                                           vec3_sub(state->leaned_at, system_image_shift(pile->system, ball)),
                                           LEAN_LEEWAYS * LEEWAY * state->diameter)
               : INFINITY;
}

real pile_due(const Pile *pile, uint32_t ball) {
    if (!pile->balls || pile->balls[ball].is_asleep || pile->system->records[ball].path == PATH_NONE)
        return INFINITY;
    const real until = pile->balls[ball].chatters_until;
    return smaller(until > 0 ? until : INFINITY, pile->system->now + time_to_move_off(pile, ball));
}

bool pile_ends_chatter(Pile *pile, uint32_t ball) {
    if (!pile->balls || pile->balls[ball].is_asleep || pile->balls[ball].chatters_until == 0 ||
        !system_has_come(pile->system, pile->balls[ball].chatters_until))
        return false;
    pile->balls[ball].chatters_until = 0;
    pile->balls[ball].slot = VEC3_ZERO;
    return true;
}

// The gap to a sleeper has grown by the diagonal of the ball's leeway at most, which is under twice its side.
void pile_find_unsupported(Pile *pile, uint32_t ball, bool gone) {
    pile->nearby.count = 0;
    if (!pile->balls || !pile->balls[ball].is_leaned_on ||
        (!gone && !system_has_come(pile->system, pile->system->now + time_to_move_off(pile, ball))))
        return;
    pile->balls[ball].is_leaned_on = false;
    find_nearby(pile, ball, 4 * LEAN_LEEWAYS * LEEWAY * pile->balls[ball].diameter);
    size_t kept = 0;
    for (size_t i = 0; i < pile->nearby.count; i++)
        if (pile_is_asleep(pile, pile->nearby.items[i].ball))
            pile->nearby.items[kept++] = pile->nearby.items[i];
    pile->nearby.count = kept;
}

void pile_note_state(Pile *pile, uint32_t ball, Kinematics state) {
    if (!pile->balls)
        return;
    const System *system = pile->system;
    const Ball *own = system_ball(system, ball);
    const Particle *particle = &system->particles[ball];
    const Vec3 gravity = system->shot->world.gravity;
    pile->change +=
        own->mass * (ball_energy(own, vec3_sub(state.position, particle->position), state.twist.linear,
                                 state.twist.angular, gravity) -
                     ball_energy(own, VEC3_ZERO, particle->velocity, system->records[ball].spin, gravity));
}

// Any gain beyond that of the kicks is the wind's.
void pile_settle_budget(Pile *pile) {
    pile->excess = larger(pile->excess + smaller(pile->change, pile->kicks), 0);
    pile->change = pile->kicks = 0;
}
