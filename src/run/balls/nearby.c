#include "run/balls/nearby.h"

#include "scene/period.h"

static Nearby nearby_of(const System *system, uint32_t ball, Vec3 velocity, uint32_t other, Vec3 offset,
                        Vec3 other_velocity) {
    const Particle *a = &system->particles[ball], *b = &system->particles[other];
    return (Nearby){other, offset, other_velocity, vec3_length(offset) - (a->radius + b->radius),
                    gap_tolerance(system, a, b, vec3_sub(velocity, other_velocity))};
}

// Any other pair that closed now would be due for one of its balls, or would have tied in a search.
bool nearby_is_lone_partner(const System *system, uint32_t ball, Kinematics state, Nearby *partner) {
    const BallRecord *record = &system->records[ball];
    const uint32_t other = record->hit.partner;
    const Kinematics far = system_state(system, other, system->now);
    Vec3 offset = vec3_sub(state.position, far.position);
    if (vec3_largest(offset) > system->reach)
        offset = period_wrap(system->period, offset);
    *partner = nearby_of(system, ball, state.twist.linear, other, offset, far.twist.linear);
    const real closing = vec3_dot(offset, vec3_sub(far.twist.linear, state.twist.linear)) / system->reach;
    return !record->hit_may_tie && !system->records[other].hit_may_tie && closing > 0 &&
           fabs(partner->gap) <= partner->tolerance &&
           calendar_next(&system->calendar).time - system->now >
               tie_window(system, &system->particles[ball], 0, closing);
}

void nearby_find(const System *system, uint32_t ball, Vec3 position, uint32_t partner, Nearbys *found) {
    const Particle *own = &system->particles[ball];
    const Vec3 velocity = system_state(system, ball, system->now).twist.linear;
    const size_t count = system_neighbours(system, ball);
    found->count = 0;
    for (const Neighbour *other = system->cells.found; other < system->cells.found + count; other++) {
        const Particle *particle = &system->particles[other->ball];
        const Kinematics state = system_state(system, other->ball, system->now);
        const Vec3 offset = vec3_sub(vec3_sub(position, system->cells.shifts[other->image]), state.position);
        const real touch = own->radius + particle->radius, near = REACH_DIAMETERS * touch;
        if (vec3_dot(offset, offset) > near * near || other->ball == ball || touch == 0)
            continue;
        const Nearby nearby = nearby_of(system, ball, velocity, other->ball, offset, state.twist.linear);
        if (nearby.gap <= TOUCH_TOLERANCES * nearby.tolerance || other->ball == partner)
            ARRAY_PUSH(*found, nearby);
    }
}
