#include "contact/friction_limit.h"

#include "dynamics/force.h"

static real friction_limit(const Space *space, const Support *support, const Forces *forces) {
    return space_material(space, support->held[0].primitive).friction * forces->normal_forces.x;
}

static real spare_friction(const Space *space, const Support *support, const Forces *forces) {
    return friction_limit(space, support, forces) - vec3_length(forces->friction);
}

// How fast the spare friction grows with this much of the resistance left out, over a very short time.
static real spare_rate(const Space *space, Support support, Twist twist, real relief, real time) {
    Contact *contact = &support.held[0];
    Forces now, soon;
    support.grip.relief = relief;
    if (!forces_at(space, &support, twist, &now))
        return 0;
    contact->normal = vec3_unit(vec3_step(contact->normal, contact_normal_rate(contact, twist.linear), time));
    if (!forces_at(space, &support, twist_step(twist, now.acceleration, time), &soon))
        return 0;
    return (spare_friction(space, &support, &soon) - spare_friction(space, &support, &now)) / time;
}

bool strain_relieve(Support *support, const Space *space, Twist twist) {
    const real speed = vec3_length(twist.linear);
    Forces forces;
    if (speed == 0 || !forces_at(space, support, twist, &forces))
        return false;
    const real band = STEP_TURN * friction_limit(space, support, &forces),
               spare = spare_friction(space, support, &forces);
    if (!(fabs(spare) < band))
        return false;
    const real instant = DIFFERENCE / (forces.pull / speed + speed * fabs(support->held[0].curvature));
    const real resisted = spare_rate(space, *support, twist, 0, instant),
               free = spare_rate(space, *support, twist, 1, instant);
    if (free * instant <= FORCE_ERROR * forces.size || free <= resisted || (resisted >= 0 && spare >= 0))
        return false;
    // What keeps the spare friction as it is, and what takes it back to zero in one step.
    support->grip.relief = smaller(larger(resisted / (resisted - free) - spare / band, 0), 1);
    support->grip.relief_lasts = band / (free - resisted);
    return true;
}
