#include "run/balls/pile/sleep.h"

#include "run/balls/crossing.h"
#include "run/balls/pile/drive.h"

// In leeways: the widest gap across which a sleeper leans, and how far the other ball may then move.
#define LEAN_LEEWAYS 2

// A sleeper leans on no ball that is above it by more than the angle with this sine.
#define LEAN_SINE_MAX 0.5

// A ball that kicks keep going round a cage sleeps too: it has so many times the leeway, and is
// watched so many times as long.
#define CAGE_SCALE 16

// A fast spin that changes by more than this share is being slowed, and the ball is not yet at rest.
#define STEADY_SPIN 1e-6

static bool has_stayed(Pile *pile, uint32_t ball, Vec3 spin, real arm) {
    static const real scales[ANCHORS] = {1, CAGE_SCALE};
    const System *system = pile->system;
    PileBall *state = &pile->balls[ball];
    const Anchor here = {system_true_position(system, ball), spin, system->now};
    const real rim = arm * vec3_length(spin),
               spin_leeway = rim > state->slow ? STEADY_SPIN * rim : 2 * state->slow;
    bool has_stayed = false;
    for (int i = 0; i < ANCHORS; i++) {
        Anchor *anchor = &state->anchors[i];
        if (anchor->time == 0 ||
            vec3_distance(here.position, anchor->position) > scales[i] * LEEWAY * state->diameter ||
            arm * vec3_distance(spin, anchor->spin) > spin_leeway) {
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
    state->is_held &= !pile_is_driven(pile, ball);
    if (pile_is_driven(pile, ball) ||
        (!state->is_held && !(pile_chatters(pile, ball) && has_stayed(pile, ball, twist->angular, arm))))
        return false;
    if (system_has_come(pile->system, pile_time_of_disturbance(pile, ball))) {
        state->is_held = false;
        memset(state->anchors, 0, sizeof state->anchors);
        return false;
    }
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
        state->leaned_at = system_true_position(pile->system, ball);
    state->is_leaned_on = true;
}

static void find_nearby(Pile *pile, uint32_t ball, real margin) {
    const System *system = pile->system;
    nearby_find(system, ball, system_state(system, ball, system->now).position, margin, NO_BALL,
                &pile->nearby);
}

// The offset is from the other ball to the sleeper.
static bool may_lean(const Pile *pile, Vec3 offset) {
    return vec3_dot(offset, vec3_unit_or_zero(pile->system->shot->world.gravity)) <=
           LEAN_SINE_MAX * vec3_length(offset);
}

void pile_lean(Pile *pile, uint32_t sleeper) {
    const real diameter = pile->balls[sleeper].diameter;
    find_nearby(pile, sleeper, LEAN_LEEWAYS * LEEWAY * diameter);
    size_t kept = 0;
    for (size_t i = 0; i < pile->nearby.count; i++) {
        const Nearby other = pile->nearby.items[i];
        if (!may_lean(pile, other.offset))
            continue;
        be_leaned_on(pile, other.ball, diameter);
        pile->nearby.items[kept++] = other;
    }
    pile->nearby.count = kept;
}

real pile_time_of_moving_off(const Pile *pile, uint32_t ball) {
    const System *system = pile->system;
    const PileBall *state = &pile->balls[ball];
    if (!state->is_leaned_on)
        return INFINITY;
    const Vec3 centre = vec3_sub(state->leaned_at, system_image_shift(system, ball));
    return system->now +
           crossing_time_to_stray(system, ball, centre, LEAN_LEEWAYS * LEEWAY * state->diameter);
}

// The gap to a sleeper has grown by the diagonal of the ball's leeway at most, which is under twice its side.
void pile_find_unsupported(Pile *pile, uint32_t ball, bool gone) {
    pile->nearby.count = 0;
    if (!pile->balls || !pile->balls[ball].is_leaned_on ||
        (!gone && !system_has_come(pile->system, pile_time_of_moving_off(pile, ball))))
        return;
    pile->balls[ball].is_leaned_on = false;
    find_nearby(pile, ball, 4 * LEAN_LEEWAYS * LEEWAY * pile->balls[ball].diameter);
    size_t kept = 0;
    for (size_t i = 0; i < pile->nearby.count; i++)
        if (pile_is_asleep(pile, pile->nearby.items[i].ball))
            pile->nearby.items[kept++] = pile->nearby.items[i];
    pile->nearby.count = kept;
}

void pile_find_leaning(Pile *pile, uint32_t ball) {
    pile_find_unsupported(pile, ball, true);
    size_t kept = 0;
    for (size_t i = 0; i < pile->nearby.count; i++)
        if (may_lean(pile, vec3_scale(pile->nearby.items[i].offset, -1)))
            pile->nearby.items[kept++] = pile->nearby.items[i];
    pile->nearby.count = kept;
}

void pile_wake(Pile *pile, uint32_t ball) {
    const System *system = pile->system;
    PileBall *state = &pile->balls[ball];
    state->is_asleep = false;
    state->chatters_until = system->now + KICK * SLOW_KICKS * state->diameter / state->slow;
    memset(state->anchors, 0, sizeof state->anchors);
}

void pile_pass_on_drive(Pile *pile, uint32_t first, uint32_t second) {
    if (!pile_is_driven(pile, first) && !pile_is_driven(pile, second))
        return;
    PileBall *a = &pile->balls[first], *b = &pile->balls[second];
    a->driven_until = b->driven_until = larger(a->driven_until, b->driven_until);
    if (a->is_asleep)
        pile_wake(pile, first);
    if (b->is_asleep)
        pile_wake(pile, second);
}
