// The ball's acceleration, from gravity, the air and its active contacts. bounce-physics(7) states the laws.
#ifndef DYNAMICS_FORCE_H
#define DYNAMICS_FORCE_H

#include "dynamics/active_set.h"
#include "dynamics/air.h"

// A resistance at an instant.
typedef struct {
    Vec3 along, aside; // its direction, laid flat on the surface, and the one across that
    real speed, drift; // of its motion along each; the law holds while there is no drift
    real force;
} ResistanceForce;

// All per unit mass.
typedef struct {
    Twist acceleration;
    real net_size;      // of the free acceleration and the actual one together
    real size;          // of all the forces, even those that cancel: what rounding is relative to
    Vec3 normal_forces; // by active contact, as x, y and z; with friction left aside
    // The rest is set only where there is friction.
    Vec3 friction;
    ResistanceForce resistances[RESISTANCES];
    Vec3 spin_friction; // the most that each contact has, as a force on the rim
    Vec3 rim_speeds;    // about each normal, in the direction that it acts against
    real spin_holding;  // the force on the rim that holds the spin, on a lone contact
    Vec3 held_travel;   // the acceleration that rolling resistance prevents, on a lone contact that moves
} Forces;

// The free acceleration: what the ball would do if it touched nothing.
static inline Vec3 free_acceleration(const Shot *shot, Twist twist) {
    return air_is_absent(&shot->world.air) ? shot->world.gravity : acceleration_in_air(shot, twist);
}

// The contacts have been measured where the ball is. False if their normals are not independent.
bool forces_at(const Model *model, const ActiveSet *set, Twist twist, Forces *forces);

// True if no active contact would have to pull.
bool forces_only_push(const Model *model, const ActiveSet *set, Twist twist);

#endif
