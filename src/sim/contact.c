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

bool contact_overlays(const Contact *top, const Contact *below, const Space *space) {
    const Material a = space_material(space, top->piece), b = space_material(space, below->piece);
    return (a.friction != b.friction ? a.friction > b.friction : a.rolling > b.rolling) &&
           contacts_flush(top, below) && top->feature.shape == below->feature.shape &&
           fabs(top->curvature - below->curvature) <= (top->blur + below->blur) * fabs(top->curvature);
}

const Contact *contacts_roughest(const Contacts *contacts, int index, const Space *space) {
    const Contact *at = contacts->at, *best = &at[index];
    // They are in the order of their normals' x, so flush ones are close by.
    for (int step = -1; step <= 1; step += 2)
        for (int i = index + step;
             i >= 0 && i < contacts->count && fabs(at[i].normal.x - at[index].normal.x) <= 4 * BLUR_MAX;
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

Limit contact_speed_limit(const Contact *contact, double speed) {
    return (Limit){contact->normal, 0, contact->blur * speed, contact->blur};
}

Limit contact_acceleration_limit(const Contact *contact, Vec3 velocity, Vec3 free) {
    const Vec3 round = part_going_round(contact, velocity);
    const double opening = contact->curvature * vec3_dot(round, round);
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
