#include "contact/stabilization.h"

// Three normals whose cosines are all below this are far from lying in one plane.
#define APART_COSINE 0.4

// An error of one margin off each face of a square corner adds up to less than this many.
#define MARGIN_SUM_MAX 2

// Relative to the scale of speeds. A greater change is no rounding, but a corner in the motion of a surface.
#define VELOCITY_CORRECTION_MAX (16 * ANGLE_TOLERANCE_MAX)

// In a thin wedge the exact correction of a tiny error is a long way off, and is better left out.
static bool is_small(Vec3 correction, const Contact *contact, real margin) {
    return vec3_length(correction) <= CORRECTION_TOLERANCES * contact->tolerance + MARGIN_SUM_MAX * margin;
}

static HalfSpace closing_gap(const Contact *contact) {
    return (HalfSpace){contact->normal, -contact->gap, CORRECTION_ACCURACY * contact->tolerance,
                       contact->angle_tolerance};
}

static Vec3 correction_onto(const Contact *contacts, int count, real margin) {
    HalfSpace bounds[ACTIVE_MAX];
    Projection correction;
    for (int i = 0; i < count; i++)
        bounds[i] = closing_gap(&contacts[i]);
    return half_spaces_project_on_boundaries(VEC3_ZERO, bounds, count, &correction) &&
                   (count <= 1 || is_small(correction.point, contacts, margin))
               ? correction.point
               : VEC3_ZERO;
}

Vec3 stabilize_position(ContactSolver *solver, const Contact *exact, int count, Vec3 position, real margin) {
    const Manifold *manifold = &solver->manifold;
    Vec3 correction = correction_onto(exact, count, margin);
    if (manifold->count > 0) {
        for (int i = 0; i < manifold->count; i++)
            solver->bounds.items[i] = closing_gap(&manifold->contacts[i]);
        const Vec3 clear = half_spaces_project(correction, solver->bounds.items, manifold->count).point;
        if (is_small(clear, manifold->contacts, margin))
            correction = clear;
    }
    return vec3_madd_or_zero(position, correction, 1);
}

// Solving for surfaces that meet at a shallow angle would magnify the rounding that it is meant to undo.
static bool stands_apart(const Contact *contact, const Contact *others, int count) {
    for (int i = 0; i < count; i++)
        if (fabs(vec3_dot(contact->normal, others[i].normal)) > APART_COSINE)
            return false;
    return true;
}

// A meridian that was struck would push the ball off the axis, to its own side.
int stabilization_contacts(const Manifold *manifold, const ActiveSet *active, Contact exact[ACTIVE_MAX]) {
    int count = 0;
    for (; count < active->count; count++)
        exact[count] = active->contacts[count];
    for (int i = 0; i < manifold->count && count < ACTIVE_MAX; i++)
        if (manifold->contacts[i].struck &&
            !primitive_is_meridian(manifold->contacts[i].primitive, manifold->contacts[i].feature.index) &&
            stands_apart(&manifold->contacts[i], exact, count))
            exact[count++] = manifold->contacts[i];
    return count;
}

// A segment ends a little outside a Voronoi region, but the ball left the curve in the direction that it had
// on the boundary.
static Vec3 within_region(const Feature *feature, Vec3 point) {
    const VoronoiRegion region = feature_region_at(feature, point);
    for (const VoronoiPlane *plane = region.planes; plane < region.planes + region.count; plane++)
        point = vec3_madd(point, plane->normal, -smaller(voronoi_depth(plane, point), 0));
    return point;
}

void stabilize_on_active_set(const ActiveSet *active, const Collider *collider, Scale scale, Sum time,
                             Vec3 *position, Vec3 *velocity) {
    if (active->count == 0)
        return;
    ActiveSet there = *active;
    Contact *const end = there.contacts + there.count;
    for (Contact *contact = there.contacts; contact < end; contact++)
        if (!contact_renew(contact, collider, &(Place){*position, time, scale.size}))
            return;
    *position = vec3_madd_or_zero(*position, correction_onto(there.contacts, there.count, 0), 1);
    for (Contact *contact = there.contacts; contact < end; contact++)
        contact_measure(contact, collider, scale.size, within_region(&contact->feature, *position));
    const Vec3 along = active_set_velocity_along(&there, *velocity);
    if (active_set_is_fixed(active) ||
        vec3_distance(along, *velocity) <= VELOCITY_CORRECTION_MAX * larger(scale.speed, vec3_length(along)))
        *velocity = along;
}
