#include "engine/settling.h"

// A force must grow by this factor in one step to count: a slow change was no part of the series either.
#define FORCE_JUMP 2.0

// Of the friction of the last bounces between several surfaces: about the share that a slide gets wrong.
#define SHARED_FRICTION 0.25

void settling_follow_force(Settling *settling, const ContactOnset *onset, bool in_contact) {
    const real force = vec3_length(onset->force);
    if (!in_contact)
        settling->time = 0;
    else if (force > FORCE_JUMP * settling->force)
        settling->time *= settling->force / force;
    settling->force = force;
}

// A geometric series: a rebound u against an acceleration a flies for 2u / a, and each later one for E times
// as long. Damping takes a third of its rate from the speed meanwhile, which matters where E is near 1.
void settling_begin(Settling *settling, const ContactOnset *onset, const Impact *impact, real damping) {
    const Vec3 rebound = onset->rebound;
    const real pressing = vec3_dot(onset->force, rebound);
    if (impact->restitution == 1 ||
        !(pressing > ANGLE_TOLERANCE_MAX * vec3_length(onset->force) * vec3_length(rebound)) ||
        vec3_length(rebound) <= ROUNDING * vec3_length(impact->twist.linear))
        return;
    const real series = 2 * vec3_dot(rebound, rebound) / pressing / (1 - impact->restitution),
               rate = damping / 3;
    settling->time = larger(settling->time, rate > 0 ? log1p(rate * series) / rate : series);
}

// On one surface, friction does to the slide just what it would do to the hops. But those would meet no
// rolling resistance or spin friction, and between several surfaces they would share the friction otherwise.
real settling_speed_error(const Settling *settling, const ContactOnset *onset, const ActiveSet *active) {
    const real impulse = larger(vec3_length(onset->force) * settling->time, vec3_length(onset->rebound));
    real coefficient = 0;
    for (int i = 0; active->friction.present && i < active->count; i++) {
        const Material *material = &active->contacts[i].material;
        coefficient = larger(coefficient, (active->friction.rolls[i] ? material->rolling : 0) +
                                              material->spin_friction +
                                              (active->count > 1 ? SHARED_FRICTION * material->friction : 0));
    }
    return coefficient * impulse;
}
