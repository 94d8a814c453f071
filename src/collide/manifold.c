#include "collide/manifold.h"

#include <stdlib.h>

// No component of two flush normals differs by more: twice the sum of their angle tolerances.
#define FLUSH_SPREAD (4 * ANGLE_TOLERANCE_MAX)

// An edge that is touched beside a curve's face has a normal that differs by an angle a, where radius x a^2
// is of the order of their gaps. At this many times that, a ball that is too big for the bend touches twice.
#define SECOND_TOUCH 0x1p14

typedef struct {
    Manifold *manifold;
    const Collider *collider;
    const ManifoldQuery *query;
} Gathering;

// An internal edge or vertex is one that lies on a touched face, or a vertex on a touched edge. It is
// dropped, since its own normal would make a bump of a seam. A stop is kept, as it must still end the run.
static bool is_internal(const Gathering *gathering, const Contact *border, const Contact *face) {
    const Collider *collider = gathering->collider;
    if (face->feature.rank <= border->feature.rank || vec3_dot(face->normal, border->normal) <= 0 ||
        !contacts_stay_level(border, face))
        return false;
    if (geometry_is_stop(collider->geometry, border->primitive) &&
        !geometry_is_stop(collider->geometry, face->primitive))
        return false;
    const Vec3 point =
        vec3_madd(gathering->query->place.position, border->normal, -(collider->shape.radius + border->gap));
    const real tolerance = larger(face->tolerance, border->tolerance);
    const Vec3 turn = vec3_sub(face->normal, border->normal);
    if (feature_is_curve(&face->feature) && collider->shape.radius * vec3_dot(turn, turn) >
                                                SECOND_TOUCH * (tolerance + fabs(border->gap - face->gap)))
        return false;
    return face->side * feature_distance(&face->feature, point).value <= tolerance &&
           feature_region_contains(&face->feature, point, tolerance);
}

static int by_normal(const void *first, const void *second) {
    const Contact *a = first, *b = second;
    const Vec3 m = a->normal, n = b->normal;
    const int place = a->primitive != b->primitive ? primitive_compare(a->primitive, b->primitive)
                                                   : COMPARE(a->feature.rank, b->feature.rank);
    return COMPARE_OR(
        m.x, n.x, COMPARE_OR(m.y, n.y, COMPARE_OR(m.z, n.z, COMPARE_OR(a->curvature, b->curvature, place))));
}

static int by_rank(const void *a, const void *b) {
    return (int)((const Contact *)b)->feature.rank - (int)((const Contact *)a)->feature.rank;
}

static void drop_internal(const Gathering *gathering) {
    Manifold *manifold = gathering->manifold;
    Contact *contacts = manifold->contacts;
    int kept = 0;
    qsort(contacts, (size_t)manifold->count, sizeof *contacts, by_rank);
    for (int i = 0; i < manifold->count; i++) {
        bool internal = false;
        for (int j = 0; !internal && j < kept && contacts[j].feature.rank > contacts[i].feature.rank; j++)
            internal = is_internal(gathering, &contacts[i], &contacts[j]);
        if (!internal)
            contacts[kept++] = contacts[i];
    }
    manifold->count = kept;
}

static void add(Gathering *gathering, const Contact *contact) {
    Manifold *manifold = gathering->manifold;
    // Most internal edges lie on their own face, which has just been added.
    if (manifold->count > 0 && is_internal(gathering, contact, &manifold->contacts[manifold->count - 1]))
        return;
    manifold->moves |= !contact_is_fixed(contact);
    array_reserve(&manifold->contacts, &manifold->capacity, (size_t)manifold->count + 1, sizeof *contact);
    manifold->contacts[manifold->count++] = *contact;
}

// A ball that fills a circle or a sphere is held as by a square or a cube round it. In an arc or a piece of a
// curve, the two ends hold it already.
static void add_filled_shell(Gathering *gathering, const Primitive *shell) {
    for (int i = 1; i <= primitive_tangent_count(shell); i++) {
        Contact contact;
        contact_from_id(&contact, gathering->collider, (ContactId){shell, i, 1}, &gathering->query->place);
        add(gathering, &contact);
    }
}

static void make_head_on(Contact *contact, Vec3 heading) {
    const Vec3 across = vec3_across(contact_relative_velocity(contact, heading), contact->axis);
    if (vec3_dot(across, contact->normal) >= 0)
        return;
    const Vec3 head_on = vec3_scale(vec3_unit(across), -1);
    if (vec3_distance(contact->normal, head_on) <= contact->tolerance * contact->curvature)
        contact->normal = head_on;
}

static void consider(void *context, const Primitive *primitive, const Feature *feature) {
    Gathering *gathering = context;
    const ManifoldQuery *query = gathering->query;
    const real radius = gathering->collider->shape.radius;
    const real distance = feature_distance(feature, query->place.position).value,
               tolerance = feature_tolerance(feature, query->place.size, query->place.position),
               side = feature_side(feature, distance);
    const bool filled = feature_is_filled(feature, side, radius, tolerance);
    // A ball that counts as on the axis touches all the meridians, if any.
    const int off_axis = primitive_is_meridian(primitive, feature->index) ? 2 * AXIS_TOLERANCES : 0;
    const real touch = (filled ? FILLED_TOLERANCES : TOUCH_TOLERANCES + off_axis) * tolerance;
    if (side * distance - radius >
            larger(margin_for(primitive, query->place.size, query->margin), touch) + query->reach ||
        !feature_region_contains(feature, query->place.position, tolerance))
        return;
    if (filled) {
        add_filled_shell(gathering, primitive);
        return;
    }
    Contact contact;
    contact_make(&contact, gathering->collider, primitive, feature, side, &query->place);
    if (query->heading && feature_is_sharp(feature))
        make_head_on(&contact, *query->heading);
    add(gathering, &contact);
}

void manifold_find(Manifold *manifold, const Collider *collider, const ManifoldQuery *query) {
    Gathering gathering = {manifold, collider, query};
    const real reach = collider->shape.radius + query->margin + query->reach +
                       FILLED_TOLERANCES * ROUNDING * query->place.size;
    manifold->count = 0;
    manifold->moves = false;
    collider_query_ball(collider, query->place.time, query->place.position, query->velocity, reach,
                        query->reach, consider, &gathering);
    if (manifold->count > 1) {
        drop_internal(&gathering);
        qsort(manifold->contacts, (size_t)manifold->count, sizeof *manifold->contacts, by_normal);
    }
}

void manifold_free(Manifold *manifold) {
    free(manifold->contacts);
}

void manifold_drop_broken(Manifold *manifold, const Collider *collider) {
    int kept = 0;
    for (int i = 0; i < manifold->count; i++)
        if (!collider_is_gone(collider, manifold->contacts[i].primitive))
            manifold->contacts[kept++] = manifold->contacts[i];
    manifold->count = kept;
}

const Contact *manifold_roughest(const Manifold *manifold, int index) {
    const Contact *contacts = manifold->contacts, *best = &contacts[index];
    const real x = best->normal.x; // which they are sorted by, so flush ones are close by
    for (int step = -1; step <= 1; step += 2)
        for (int i = index + step;
             i >= 0 && i < manifold->count && fabs(contacts[i].normal.x - x) <= FLUSH_SPREAD; i += step)
            if (contact_overlays(&contacts[i], best))
                best = &contacts[i];
    return best;
}

void manifold_surfaces(const Manifold *manifold, bool only_struck, SurfaceSet *surfaces) {
    surfaces->count = 0;
    for (int i = 0; i < manifold->count; i++)
        if (manifold->contacts[i].struck || !only_struck)
            surface_set_add(surfaces, manifold->contacts[i].primitive->surface);
}
