#include "contact/kick.h"

#include "contact/active_set_solver.h"
#include "dynamics/kinematics.h"

typedef struct {
    const ContactSolver *solver;
    Vec3 incoming;
    real slow; // a ball that closes no faster only leans on the surface
} Strike;

static real kick_of(const Strike *strike, const Contact *contact) {
    return contact->struck && contact_separating_speed(contact, strike->incoming) < -strike->slow
               ? geometry_surface(strike->solver->model->collider.geometry, contact->primitive)->kick
               : 0;
}

// On a seam the greater kick applies, once.
static bool is_outdone(const Strike *strike, int index) {
    const Manifold *manifold = &strike->solver->manifold;
    const real own = kick_of(strike, &manifold->contacts[index]);
    for (int i = 0; i < manifold->count; i++) {
        const real other = kick_of(strike, &manifold->contacts[i]);
        if ((other > own || (other == own && i < index)) &&
            contacts_flush(&manifold->contacts[i], &manifold->contacts[index]))
            return true;
    }
    return false;
}

// The kick may drive the ball into another surface that it touches. That is one more impact, with no kick.
// Four meridians share the kicks of the two sides of a profile.
void kick_apply(Impact *impact, ContactSolver *solver, Twist before) {
    const Strike strike = {solver, before.linear, unresolved_rebound_bound(solver, before)};
    Twist twist = impact->twist;
    for (int i = 0; i < solver->manifold.count; i++) {
        const Contact *contact = &solver->manifold.contacts[i];
        const real kick = kick_of(&strike, contact);
        if (kick > 0 && !is_outdone(&strike, i))
            twist.linear = vec3_madd(
                twist.linear, contact->normal,
                primitive_is_meridian(contact->primitive, contact->feature.index) ? kick / 2 : kick);
    }
    if (vec3_equal(twist.linear, impact->twist.linear))
        return;
    const Impact next = impact_solve(solver, twist, IMPACT_WHOLE);
    impact->twist = next.twist;
    impact->failed = next.failed;
    impact->failed_speed = next.failed_speed;
}
