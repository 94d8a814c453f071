#include "sim/contact.h"

void contact_measure(Contact *contact, const Space *space, Vec3 position) {
    const Feature *feature = &contact->feature;
    Elevation elevation = feature_elevation(feature, position);
    contact->normal = vec3_scale(elevation.normal, contact->side);
    contact->gap = contact->side * elevation.height - space->radius;
    contact->curvature = contact->side * elevation.curvature;
    contact->slack = space_slack(space, feature, position);
    contact->hop = HOP_SLACKS * (contact->slack + (space->padding > 0 ? GHOST_RADIUS * space->size : 0));
    double turn_per_length = feature->shape == FEATURE_FLAT ? 1 / feature->length : elevation.curvature;
    contact->blur = ROUNDING + smaller(HOP_SLACKS * contact->slack * turn_per_length, BLUR_MAX);
}

Meeting contact_meeting(const Contact *contact, const Space *space, Vec3 centre) {
    Vec3 point = vec3_step_or_zero(centre, contact->normal, -space->true_radius);
    return (Meeting){.normal = contact->normal, .point = point, .face = contact->piece->face};
}

bool contacts_flush(const Contact *a, const Contact *b) {
    return vec3_largest(vec3_sub(a->normal, b->normal)) <= a->blur + b->blur;
}

Limit contact_speed_limit(const Contact *contact, double speed) {
    return (Limit){contact->normal, 0, contact->blur * speed, contact->blur};
}

Limit contact_acceleration_limit(const Contact *contact, Vec3 velocity, Vec3 free) {
    Vec3 round_it = vec3_across(vec3_across(velocity, contact->feature.axis), contact->normal);
    double opening = contact->curvature * vec3_dot(round_it, round_it);
    return (Limit){contact->normal, -opening, contact->blur * (vec3_largest(free) + fabs(opening)),
                   contact->blur};
}

void contacts_name(const Contacts *contacts, bool only_struck, SurfaceSet *surfaces) {
    surfaces->count = 0;
    for (int i = 0; i < contacts->count; i++)
        if (contacts->at[i].struck || !only_struck)
            surface_set_add(surfaces, contacts->at[i].piece->surface);
}

// In a thin wedge the exact cure for a tiny error is a long way off. It is better left undone.
static bool is_rounding(Vec3 shift, const Contact *contact, double margin) {
    return vec3_length(shift) <= SHIFT_SLACKS * contact->slack + 2 * margin;
}

Vec3 contacts_seat(const Contact *exact, int exact_count, const Contacts *others, Vec3 position,
                   double margin) {
    Limit limits[3];
    Nearest shift;
    for (int i = 0; i < exact_count; i++)
        limits[i] = (Limit){exact[i].normal, -exact[i].gap, 0, exact[i].blur};
    if (!limits_meet(VEC3_ZERO, limits, exact_count, &shift) ||
        (exact_count > 1 && !is_rounding(shift.point, exact, margin)))
        shift.point = VEC3_ZERO;
    if (others && others->count > 0) {
        for (int i = 0; i < others->count; i++)
            others->limit[i] = (Limit){others->at[i].normal, -others->at[i].gap, others->at[i].slack / 4,
                                       others->at[i].blur};
        Nearest clear = limits_nearest(shift.point, others->limit, others->count);
        if (is_rounding(clear.point, others->at, margin))
            shift = clear;
    }
    return vec3_step_or_zero(position, shift.point, 1);
}
