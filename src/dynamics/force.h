// The ball's acceleration, from gravity, the air and its active contacts. bounce-physics(7) states the laws.
#ifndef DYNAMICS_FORCE_H
#define DYNAMICS_FORCE_H

#include "dynamics/active_set.h"
#include "dynamics/air.h"
#include "dynamics/coulomb.h"

// A resistance at an instant.
typedef struct {
    Vec3 along, aside; // its direction, laid flat on the surface, and the one across that
    real speed, drift; // of its motion along each; the law holds while there is no drift
    real force;
    bool turns; // false if the constraints leave its motion only one line, or friction is frozen
    // These are set if it turns.
    Twist gauge;   // gauge . a change of the twist = the change of the drift
    Twist turning; // the change of the acceleration for each radian that it turns aside
} ResistanceForce;

// What a static force holds on a lone contact: the slip, the travel or the spin about the normal.
typedef enum { HOLD_SLIP, HOLD_TRAVEL, HOLD_SPIN, HOLDS } Hold;

// All per unit mass.
typedef struct {
    Twist acceleration;
    real net_size;      // of the free acceleration and the actual one together
    real size;          // of all the forces, even those that cancel: what rounding is relative to
    Vec3 normal_forces; // by active contact, as x, y and z
    // The rest is set only where there is friction.
    ResistanceForce resistances[RESISTANCES];
    real rim_speeds[ACTIVE_MAX]; // about each normal, in the direction that spin friction acts against
    Vec3 holding[HOLDS];         // the force that each takes, where it is held
    Twist rolling;               // the acceleration that rolling resistance makes
    real reserve;                // on several contacts, the least by which a force is within its bound
    bool is_indeterminate;       // other forces would do as well, and may have more reserve
} Forces;

// True if this resistance acts, and its direction must be followed as it turns.
static inline bool resistance_turns(const ActiveSet *set, const Forces *forces, int resistance) {
    return set->friction.resists[resistance] && forces->resistances[resistance].turns;
}

// The contacts have been measured where the ball is. False if they do not settle the normal forces.
bool forces_at(const Model *model, const ActiveSet *set, Twist twist, Forces *forces);

// Solves Coulomb's problem for the set's contacts, with kinetic friction where the set slips or spins. Where
// that overcomes the static friction of a contact that bears a force, the set begins to slip.
FrictionBalance forces_start_slips(const Model *model, ActiveSet *set, Twist twist, const Forces *forces);

// For several contacts with friction: true if they can exert these forces, or others with the same effect.
bool forces_are_admissible(const Model *model, const ActiveSet *set, Twist twist, const Forces *forces,
                           real slop);

// How fast these forces make the slip on a contact grow, along the direction that its friction resists.
static inline real slip_growth(const ActiveSet *set, int i, Twist twist, const Forces *forces,
                               Inertia inertia) {
    return vec3_dot(contact_slip_acceleration(&set->contacts[i], twist, forces->acceleration, inertia),
                    forces->resistances[i].along);
}

// The motion that a resistance acts against: the slip, or the travel of the nearest twist that rolls.
Vec3 resistance_motion(const ActiveSet *set, int resistance, Twist twist, Inertia inertia);

// How fast this acceleration changes that motion, on flat ground.
Vec3 resistance_motion_rate(const ActiveSet *set, int resistance, Twist twist, Twist acceleration,
                            Inertia inertia);

#endif
