#include "dynamics/active_set.h"

void active_set_pack(const ActiveSet *set, PackedActiveSet *packed) {
    packed->count = set->count;
    packed->friction = set->friction;
    for (int i = 0; i < set->count; i++) {
        packed->ids[i] = contact_id(&set->contacts[i]);
        packed->normals[i] = set->contacts[i].normal;
    }
}

void active_set_unpack(ActiveSet *set, const PackedActiveSet *packed, const Collider *collider,
                       const Place *place) {
    set->count = packed->count;
    set->friction = packed->friction;
    for (int i = 0; i < packed->count; i++) {
        contact_from_id(&set->contacts[i], collider, packed->ids[i], place);
        set->contacts[i].normal = packed->normals[i];
    }
}

real active_set_angle_tolerance(const ActiveSet *set) {
    real sum = 0;
    for (int i = 0; i < set->count; i++)
        sum += set->contacts[i].angle_tolerance;
    return sum;
}

bool active_set_is_flush_with(const ActiveSet *set, const Contact *contact) {
    for (int i = 0; i < set->count; i++)
        if (contacts_flush(&set->contacts[i], contact))
            return true;
    return false;
}

bool active_set_rolls(const ActiveSet *set) {
    const Resistance *kinetic = set->friction.resistances;
    const bool *sticks = set->friction.sticks;
    return (sticks[0] || sticks[1] || sticks[2]) && !kinetic[0].on && !kinetic[1].on && !kinetic[2].on;
}

bool active_set_has_spin_friction(const ActiveSet *set, Inertia inertia) {
    for (int i = 0; i < set->count; i++)
        if (set->contacts[i].material.spin_friction > 0)
            return inertia.arm > 0;
    return false;
}

real active_set_rolling_resistance(const ActiveSet *set, Vec3 normal_forces) {
    real force = 0;
    for (int i = 0; i < set->count; i++)
        force += set->friction.rolls[i] ? set->contacts[i].material.rolling * vec3_get(normal_forces, i) : 0;
    return force;
}

Vec3 active_set_velocity_along(const ActiveSet *set, Vec3 velocity) {
    HalfSpace bounds[ACTIVE_MAX];
    for (int i = 0; i < set->count; i++)
        bounds[i] = contact_velocity_bound(&set->contacts[i], 0);
    Projection along;
    return half_spaces_project_on_boundaries(velocity, bounds, set->count, &along) ? along.point : velocity;
}
