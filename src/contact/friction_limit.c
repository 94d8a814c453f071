#include "contact/friction_limit.h"

#include "dynamics/force.h"
#include "dynamics/tolerance.h"

// The step of a difference quotient, relative to the time in which things change: about half the digits each.
#define DIFFERENCE_STEP (16 * REAL_SQRT_EPSILON)

static real most_friction(const ActiveSet *active, const Forces *forces) {
    return active->contacts[0].material.friction * forces->normal_forces.x;
}

static real spare_friction(const ActiveSet *active, const Forces *forces) {
    return most_friction(active, forces) - vec3_length(forces->friction);
}

// How fast the spare friction grows with this much of the resistance left out, over a very short time.
static real spare_rate(const Model *model, ActiveSet active, Twist twist, real relief, real time) {
    Contact *contact = &active.contacts[0];
    Forces now, soon;
    active.friction.relief = relief;
    contact_bend_ahead(contact, VEC3_ZERO); // so that both have the same rounding
    if (!forces_at(model, &active, twist, &now))
        return 0;
    const Vec3 surface = contact_surface_acceleration(contact, twist.linear);
    const Vec3 turning = contact_normal_rate(contact, twist.linear);
    contact_bend_ahead(contact, vec3_scale(contact_travel(contact, twist.linear), time));
    contact->normal = vec3_unit(vec3_madd(contact->normal, turning, time));
    contact->motion.velocity = vec3_madd(contact->motion.velocity, surface, time);
    if (!forces_at(model, &active, twist_madd(twist, now.acceleration, time), &soon))
        return 0;
    return (spare_friction(&active, &soon) - spare_friction(&active, &now)) / time;
}

bool friction_limit_relieve(ActiveSet *active, const Model *model, Twist twist) {
    const real speed = vec3_length(contact_travel(active->contacts, twist.linear));
    Forces forces;
    if (speed == 0 || !forces_at(model, active, twist, &forces))
        return false;
    const real band = STEP_TURN * most_friction(active, &forces), spare = spare_friction(active, &forces);
    if (!(fabs(spare) < band))
        return false;
    const real instant =
        DIFFERENCE_STEP / (forces.net_size / speed + speed * active->contacts[0].curvature_scale);
    const real resisted = spare_rate(model, *active, twist, 0, instant),
               relieved = spare_rate(model, *active, twist, 1, instant);
    // A slip that would grow far more slowly than the resistance acts cannot be told from none, so it waits
    // too.
    if ((relieved - resisted) * instant <= FORCE_ERROR * forces.size || relieved <= STEP_TURN * resisted ||
        (resisted >= 0 && spare >= 0))
        return false;
    // What keeps the spare friction as it is, and what takes it back to zero in one step.
    active->friction.relief = smaller(larger(resisted / (resisted - relieved) - spare / band, 0), 1);
    active->friction.relief_time = band / (relieved - resisted);
    return true;
}
