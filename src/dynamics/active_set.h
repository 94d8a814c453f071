// The active set: the contacts that bear the ball in lasting contact, and whether it sticks or slips on each.
// There are none in flight, one on a surface, two in a crease and three in a corner.
// engine/lasting_contact.c decides it, and the forces obey it.
#ifndef DYNAMICS_ACTIVE_SET_H
#define DYNAMICS_ACTIVE_SET_H

#include "dynamics/kinematics.h"
#include "dynamics/model.h"

enum { ACTIVE_MAX = 3 };

// A force of given size against a motion along a surface: kinetic friction against the slip on an active
// contact, or rolling resistance against the travel of the centre.
typedef struct {
    bool on;
    Vec3 direction; // of that motion
} Resistance;

// Resistances 0 to 2 are the friction of the active contacts.
enum { ROLLING_RESISTANCE = ACTIVE_MAX, RESISTANCES };

// The spin about the normal of a contact, which spin friction acts against or holds at zero.
typedef enum { SPIN_FREE, SPIN_POSITIVE, SPIN_NEGATIVE, SPIN_HELD } SpinState;

static inline int spin_sign(SpinState state) {
    return (state == SPIN_POSITIVE) - (state == SPIN_NEGATIVE);
}

// A contact without friction neither sticks nor resists.
typedef struct {
    bool present; // some active contact has friction, against slip or spin; else the rest is zero
    bool sticks[ACTIVE_MAX];
    bool rolls[ACTIVE_MAX]; // rolling resistance acts there: it sticks, or its slip has grown out of a roll
    bool stationary;        // rolling resistance keeps the centre still
    bool is_seated;         // the centre is held in a tip, with fixed normal forces: see whirl_find_seat
    bool is_frozen;         // no fit follows this state, so friction keeps its size and direction for a step
    uint8_t rolls_on;       // the contact that `stationary` and the travel are relative to
    uint8_t spin[ACTIVE_MAX]; // each a SpinState
    Resistance resistances[RESISTANCES];
    Vec3 normal_forces; // as Coulomb's problem gave them
} FrictionState;

static inline bool friction_has_given_normal_forces(const FrictionState *state) {
    return state->is_seated || state->is_frozen;
}

typedef struct {
    int count;
    Contact contacts[ACTIVE_MAX];
    FrictionState friction;
} ActiveSet;

// The same in a quarter of the room, for a ball's state. The normals are those that it was solved with.
typedef struct {
    int count;
    ContactId ids[ACTIVE_MAX];
    Vec3 normals[ACTIVE_MAX];
    FrictionState friction;
} PackedActiveSet;

void active_set_pack(const ActiveSet *set, PackedActiveSet *packed);
void active_set_unpack(ActiveSet *set, const PackedActiveSet *packed, const Collider *collider,
                       const Place *place);

// On one surface the normal force does not depend on friction. On several, each depends on the other.
static inline bool active_set_is_coupled(const ActiveSet *set) {
    return set->friction.present && set->count > 1;
}

static inline bool active_set_is_fixed(const ActiveSet *set) {
    for (int i = 0; i < set->count; i++)
        if (!contact_is_fixed(&set->contacts[i]))
            return false;
    return true;
}

// True if rolling resistance holds the ball on one surface, whose motion may shake it loose.
static inline bool active_set_may_break_away(const ActiveSet *set) {
    return set->friction.stationary && set->count == 1 && !contact_is_fixed(set->contacts);
}

// The sum of the contacts' own; 0 in flight.
real active_set_angle_tolerance(const ActiveSet *set);

bool active_set_is_flush_with(const ActiveSet *set, const Contact *contact);

// True if friction makes the ball stick on at least one contact, and it slips against friction on none.
bool active_set_rolls(const ActiveSet *set);

bool active_set_has_spin_friction(const ActiveSet *set, Inertia inertia);

// That of the contacts on which the ball rolls, under these normal forces.
real active_set_rolling_resistance(const ActiveSet *set, Vec3 normal_forces);

// The nearest velocity along all of the contacts.
Vec3 active_set_velocity_along(const ActiveSet *set, Vec3 velocity);

static inline const Contact *resistance_contact(const ActiveSet *set, int resistance) {
    return &set->contacts[resistance == ROLLING_RESISTANCE ? set->friction.rolls_on : resistance];
}

#endif
