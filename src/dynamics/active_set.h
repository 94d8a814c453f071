// The active set: the contacts that bear the ball in lasting contact, and whether it sticks or slips on each.
// There are none in flight, one on a surface, two in a crease and three in a corner. engine/lasting_contact.c
// decides the set, and the forces obey its constraints.
#ifndef DYNAMICS_ACTIVE_SET_H
#define DYNAMICS_ACTIVE_SET_H

#include "dynamics/kinematics.h"

enum { ACTIVE_MAX = 3 };

// A resistance is a force of given size against a motion along a surface. Those from 0 to 2 are kinetic
// friction, against the slip on each active contact. Rolling resistance is against the travel of the centre.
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
    bool is_seated;         // the centre is held in a tip, with fixed normal forces: see engine/zeno.h
    bool is_frozen;         // no fit follows this state, so friction keeps its size and direction for a step
    uint8_t rolls_on;       // the contact that `stationary` and the travel are relative to
    uint8_t spin[ACTIVE_MAX]; // each a SpinState
    bool resists[RESISTANCES];
    Vec3 directions[RESISTANCES]; // of the motions that are resisted
    Vec3 normal_forces;           // as Coulomb's problem gave them
} FrictionState;

static inline bool friction_has_given_normal_forces(const FrictionState *state) {
    return state->is_seated || state->is_frozen;
}

static inline void friction_set_slipping(FrictionState *state, int contact, Vec3 slip) {
    state->sticks[contact] = false;
    state->resists[contact] = true;
    state->directions[contact] = vec3_unit(slip);
}

static inline void friction_set_sticking(FrictionState *state, int contact) {
    state->sticks[contact] = true;
    state->resists[contact] = false;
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

static inline bool active_set_is_one_body(const ActiveSet *set) {
    return contacts_share_a_body(set->contacts, set->count);
}

// True if rolling resistance acts at a contact where the ball slips.
static inline bool active_set_slips_in_a_roll(const ActiveSet *set) {
    return memcmp(set->friction.rolls, set->friction.sticks, sizeof set->friction.rolls) != 0;
}

// The sum of the contacts' angle tolerances; 0 in flight.
real active_set_angle_tolerance(const ActiveSet *set);

bool active_set_is_flush_with(const ActiveSet *set, const Contact *contact);

// True if friction makes the ball stick on at least one contact, and it slips against friction on none.
bool active_set_rolls(const ActiveSet *set);

// The sum of C N over the contacts on which the ball rolls, for their coefficients C and normal forces N.
real active_set_rolling_resistance(const ActiveSet *set, Vec3 normal_forces);

// The nearest velocity along all of the contacts.
Vec3 active_set_velocity_along(const ActiveSet *set, Vec3 velocity);

static inline const Contact *resistance_contact(const ActiveSet *set, int resistance) {
    return &set->contacts[resistance == ROLLING_RESISTANCE ? set->friction.rolls_on : resistance];
}

// What is constrained: a twist, its rate, or a change to either that leaves the constraints as they are.
typedef enum { ON_TWIST, ON_ACCELERATION, ON_CHANGE, CONSTRAINT_LEVELS } ConstraintLevel;

// At each level, jacobian . x = target. The target of a change is 0.
typedef struct {
    Twist jacobian;
    Twist response; // to the force that upholds it, which adds 1 to this constraint and nothing to the others
    real target[CONSTRAINT_LEVELS];
} Constraint;

enum { DEGREES_OF_FREEDOM = 6 };

// The ball stays on its contacts, rolls where it sticks, and does not spin where it is held.
typedef struct {
    int count;
    bool are_orthogonal; // the rows were orthogonal when added, like those of one contact
    Constraint at[DEGREES_OF_FREEDOM];
} Constraints;

// With `is_stationary`, rolling resistance also holds the centre still.
void constraints_build(Constraints *constraints, const ActiveSet *set, bool is_stationary, Twist twist,
                       Inertia inertia);

// The nearest that the constraints allow, in the metric of the kinetic energy.
Twist constraints_project(const Constraints *constraints, ConstraintLevel level, Twist twist);

// The nearest twist that the active set allows, without the residue of a velocity.
Twist constrained_twist(const ActiveSet *set, Twist twist, Inertia inertia, real speed_scale);

#endif
