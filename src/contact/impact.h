// The impact law, for a bounce off any number of surfaces at once. bounce-physics(7) derives it.
#ifndef CONTACT_IMPACT_H
#define CONTACT_IMPACT_H

#include "contact/solver.h"

typedef struct {
    Twist twist;      // afterwards
    real speed;       // into the surfaces, on arrival
    real restitution; // the greatest that took part
    bool struck;      // false if the ball headed into nothing
    int most_head_on; // the contact that it met most squarely
} Impact;

// Marks the contacts that are struck. An inelastic impact takes every restitution as 0.
Impact impact_solve(ContactSolver *solver, Twist twist, bool inelastic);

// What the law comes to for one fixed surface without friction.
static inline Vec3 impact_on_one(Vec3 velocity, Vec3 normal, real restitution) {
    // Twice, or the rounding in the normal's length would change the speed the same way at every bounce.
    const Vec3 along = vec3_across(vec3_across(velocity, normal), normal);
    return vec3_madd_or_zero(along, vec3_sub(along, velocity), restitution);
}

#endif
