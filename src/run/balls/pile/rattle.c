#include "run/balls/pile/rattle.h"

// So many hits of a rattle make a jam. Once a ball has chattered or jammed, fewer do, since its hits are no
// longer exact anyway.
enum { JAM_STALLS = 256, CHATTER_JAM_STALLS = 16 };

// A jam spans gaps of so many times the travel of a rattle.
#define JAM_RATTLES 4

// After so many jams in a row, a slow ball that has gained less than this share of free fall is caught.
enum { CAUGHT_JAMS = 32 };
#define FALLING_SHARE 0.5

bool pile_is_jammed(const Pile *pile, uint32_t ball) {
    const uint16_t stalls = pile->system->records[ball].stalls;
    return stalls > CHATTER_JAM_STALLS && (stalls > JAM_STALLS || pile_chatters(pile, ball) ||
                                           (pile->balls && pile->balls[ball].jams.count > 0));
}

// A point has the others'.
static real diameter_of(const System *system, uint32_t ball) {
    return system->particles[ball].radius > 0 ? 2 * system->particles[ball].radius : system->reach;
}

real pile_jam_margin(const Pile *pile, uint32_t ball) {
    return JAM_RATTLES * RATTLE_TRAVEL * diameter_of(pile->system, ball);
}

// Inelastic balls that touch would get there by themselves, only later. Ideal ones rattle exactly for as long
// as they have any room, and they have none if a whole rattle has taken no time.
PileJam pile_judge_jam(const Pile *pile, uint32_t ball, Vec3 slot, real room) {
    const System *system = pile->system;
    const Vec3 gravity = system->shot->world.gravity;
    const Material material = material_between_balls(&system->shot->world);
    const bool touch =
        room <= TOUCHING_ROOM * system_size_at(system, ball) || pile->balls[ball].rattled_at == system->now;
    const bool loses = material.restitution.value != 1,
               is_ideal = !loses && material.friction == 0 && vec3_is_zero(gravity);
    const bool is_real =
        pile_chatters(pile, ball) || (vec3_is_zero(slot) ? loses && touch : touch || !is_ideal);
    return (PileJam){
        is_real, slot, room,
        vec3_scale(vec3_unit_or_zero(gravity), sqrt(vec3_length(gravity) * diameter_of(system, ball)))};
}

// Its hops are then half as high as the room. Only a ball that is pressed gives way.
static void squeeze(Pile *pile, uint32_t ball, real room) {
    const System *system = pile->system;
    const real radius = system_ball(system, ball)->radius,
               give = smaller(GIVE * system_size_at(system, ball), radius / 2);
    pile->balls[ball].slot_scale =
        radius > 0 ? smaller(sqrt(larger(room, 2 * give) / (2 * radius)) / KICK, 1) : 1;
    if (pile_chatters(pile, ball))
        system->particles[ball].radius = smaller(system->particles[ball].radius, radius - give);
}

void pile_note_jam(Pile *pile, uint32_t ball, const PileJam *jam) {
    BallRecord *record = &pile->system->records[ball];
    PileBall *state = &pile->balls[ball];
    record->stalls = 0;
    state->rattled_at = pile->system->now;
    if (!jam->is_real || state->is_asleep)
        return;
    record->streak = STREAK_ONSET;
    if (!vec3_is_zero(jam->slot)) {
        state->slot = jam->slot;
        squeeze(pile, ball, jam->room);
    }
}

// Friction, or a wedge, may hold a ball where the trial lets it creep.
static bool is_caught(const Pile *pile, JamSeries *jams, Vec3 velocity) {
    const Vec3 gravity = pile->system->shot->world.gravity;
    if (jams->count++ == 0)
        *jams = (JamSeries){1, pile->system->now, velocity};
    return jams->count >= CAUGHT_JAMS &&
           vec3_dot(vec3_sub(velocity, jams->velocity), gravity) <=
               FALLING_SHARE * vec3_dot(gravity, gravity) * (pile->system->now - jams->time);
}

void pile_note_trial(Pile *pile, uint32_t ball, const PileJam *jam, Twist before, Vec3 after) {
    PileBall *state = &pile->balls[ball];
    const real kick = KICK * vec3_length(jam->trial), speed = vec3_length(before.linear),
               slow = larger(SLOW_KICKS * kick, vec3_is_zero(jam->slot) ? 0 : state->slow);
    const real rim = pile->system->particles[ball].radius * vec3_length(before.angular);
    state->is_held = !state->is_asleep && ((is_caught(pile, &state->jams, before.linear) && speed < slow) ||
                                           (speed < kick && vec3_length(after) < kick && rim < slow));
    if (state->is_held) {
        state->slow = slow;
        state->diameter = diameter_of(pile->system, ball);
    }
}

bool pile_is_rattle(const Pile *pile, uint32_t ball, real travel) {
    return pile_chatters(pile, ball) && travel < RATTLE_TRAVEL * pile->balls[ball].diameter;
}
