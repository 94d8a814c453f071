// The impact law, for a bounce off any number of surfaces at once. bounce-physics(7) states it.
#ifndef CONTACT_IMPACT_H
#define CONTACT_IMPACT_H

#include "contact/solver.h"

typedef struct {
    Twist twist;           // afterwards
    real speed;            // into the surfaces, on arrival
    real restitution;      // the greatest that took part
    bool struck;           // false if the ball headed into nothing
    int most_head_on;      // the contact that it met most squarely
    const Formula *failed; // a restitution that had no value, or NULL
    real failed_speed;
} Impact;

typedef enum {
    IMPACT_WHOLE,
    IMPACT_INELASTIC, // every normal restitution is taken as 0
    IMPACT_DEAD,      // and every tangential one
} ImpactLaw;

// Marks the contacts that are struck.
Impact impact_solve(ContactSolver *solver, Twist twist, ImpactLaw law);

// With friction, Poisson's law does not rule out a gain of energy, and its iteration may have been cut short.
// This scales the twist down until there is none.
Twist without_energy_gain(Twist before, Twist after, Inertia inertia);

// The law in closed form, for one fixed surface. First the rebound, which keeps the part of v across n, and
// reverses and scales the part along n: v' = v - (v.n) n - E (v.n) n = v - (1 + E) (v.n) n.
static inline Vec3 impact_on_one(Vec3 velocity, Vec3 normal, real restitution) {
    // Twice, or the rounding in the normal's length would change the speed the same way at every bounce.
    const Vec3 along = vec3_across(vec3_across(velocity, normal), normal);
    return vec3_madd_or_zero(along, vec3_sub(along, velocity), restitution);
}

// Then friction. The impulse J = -(1 + ET) s / (1 + 1 / K) turns the slip s into -ET s, for the tangential
// restitution ET. It is cut to the length `most`, which is MU times the normal impulse.
static inline Twist impact_friction_on_one(Twist twist, Vec3 normal, real most, real tangential,
                                           Inertia inertia) {
    const Vec3 slip = twist_tangential(twist, normal, inertia);
    const real speed = vec3_length(slip), grip = (1 + tangential) / inverse_tangential_mass(inertia);
    const real share = grip * speed > most ? most / speed : grip;
    return twist_madd_or_zero(twist, twist_of_impulse(slip, normal, inertia), -share);
}

// Adds a surface's kick=: the push of a pinball bumper, which follows the impact.
// For an impact that has just been solved, of a ball that came with this twist.
void kick_apply(Impact *impact, ContactSolver *solver, Twist before);

#endif
