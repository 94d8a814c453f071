#include "collide/contact.h"

void contact_measure(Contact *contact, const Space *space, Vec3 position) {
    const Feature *feature = &contact->feature;
    SignedDistance distance = feature_distance(feature, position);
    contact->normal = vec3_scale(distance.normal, contact->side);
    contact->gap = contact->side * distance.height - space->radius;
    contact->curvature = contact->side * distance.curvature;
    contact->tolerance = space_slack(space, feature, position);
    contact->hop =
        HOP_TOLERANCES * (contact->tolerance + (space->padding > 0 ? PROXY_RADIUS * space->size : 0));
    real turn_per_length = feature->shape == FEATURE_PLANE ? 1 / feature->length : distance.curvature;
    contact->angle_tolerance =
        ROUNDING + smaller(HOP_TOLERANCES * contact->tolerance * turn_per_length, ANGLE_TOLERANCE_MAX);
}

ContactPoint contact_meeting(const Contact *contact, const Space *space, Vec3 centre) {
    Vec3 point = vec3_step_or_zero(centre, contact->normal, -space->true_radius);
    return (ContactPoint){.normal = contact->normal, .point = point, .face = contact->primitive->face};
}

bool contacts_flush(const Contact *a, const Contact *b) {
    return vec3_largest(vec3_sub(a->normal, b->normal)) <= a->angle_tolerance + b->angle_tolerance;
}

bool contact_overlays(const Contact *top, const Contact *below, const Space *space) {
    const Material a = space_material(space, top->primitive), b = space_material(space, below->primitive);
    return (a.friction != b.friction ? a.friction > b.friction : a.rolling > b.rolling) &&
           contacts_flush(top, below) && top->feature.shape == below->feature.shape &&
           fabs(top->curvature - below->curvature) <=
               (top->angle_tolerance + below->angle_tolerance) * fabs(top->curvature);
}

const Contact *contacts_roughest(const Contacts *contacts, int index, const Space *space) {
    const Contact *at = contacts->at, *best = &at[index];
    // They are in the order of their normals' x, so flush ones are close by.
    for (int step = -1; step <= 1; step += 2)
        for (int i = index + step; i >= 0 && i < contacts->count &&
                                   fabs(at[i].normal.x - at[index].normal.x) <= 4 * ANGLE_TOLERANCE_MAX;
             i += step)
            if (contact_overlays(&at[i], best, space))
                best = &at[i];
    return best;
}

static Vec3 part_going_round(const Contact *contact, Vec3 velocity) {
    return vec3_across(vec3_across(velocity, contact->feature.axis), contact->normal);
}

Vec3 contact_normal_rate(const Contact *contact, Vec3 velocity) {
    return vec3_scale(part_going_round(contact, velocity), contact->curvature);
}

HalfSpace contact_speed_limit(const Contact *contact, real speed) {
    return (HalfSpace){contact->normal, 0, contact->angle_tolerance * speed, contact->angle_tolerance};
}

HalfSpace contact_acceleration_limit(const Contact *contact, Vec3 velocity, Vec3 free) {
    const Vec3 round = part_going_round(contact, velocity);
    const real opening = contact->curvature * vec3_dot(round, round);
    return (HalfSpace){contact->normal, -opening,
                       contact->angle_tolerance * (vec3_largest(free) + fabs(opening)),
                       contact->angle_tolerance};
}

void contacts_name(const Contacts *contacts, bool only_struck, SurfaceSet *surfaces) {
    surfaces->count = 0;
    for (int i = 0; i < contacts->count; i++)
        if (contacts->at[i].struck || !only_struck)
            surface_set_add(surfaces, contacts->at[i].primitive->surface);
}

// In a thin wedge the exact cure for a tiny error is a long way off. It is better left undone.
static bool is_rounding(Vec3 shift, const Contact *contact, real margin) {
    return vec3_length(shift) <= CORRECTION_TOLERANCES * contact->tolerance + 2 * margin;
}

Vec3 contacts_seat(const Contact *exact, int exact_count, const Contacts *others, Vec3 position,
                   real margin) {
    HalfSpace limits[3];
    Projection shift;
    for (int i = 0; i < exact_count; i++)
        limits[i] = (HalfSpace){exact[i].normal, -exact[i].gap, 0, exact[i].angle_tolerance};
    if (!half_spaces_project_on_boundaries(VEC3_ZERO, limits, exact_count, &shift) ||
        (exact_count > 1 && !is_rounding(shift.point, exact, margin)))
        shift.point = VEC3_ZERO;
    if (others && others->count > 0) {
        for (int i = 0; i < others->count; i++)
            others->limit[i] = (HalfSpace){others->at[i].normal, -others->at[i].gap,
                                           others->at[i].tolerance / 4, others->at[i].angle_tolerance};
        Projection clear = half_spaces_project(shift.point, others->limit, others->count);
        if (is_rounding(clear.point, others->at, margin))
            shift = clear;
    }
    return vec3_step_or_zero(position, shift.point, 1);
}
