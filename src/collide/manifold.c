#include "collide/manifold.h"

#include <stdlib.h>

// The curvature of a piece may be zero at one point, yet it changes over no more than the piece's length. So
// it counts as turning by this many radians at least.
#define PIECE_TURN 0.2

static SignedDistance measure_profile(Contact *contact, Vec3 position) {
    const CurvePiece *piece = contact->feature.profile.piece;
    const ProfileShape shape = profile_shape(&contact->feature.profile, position);
    contact->axis = shape.axis;
    contact->axial_curvature = contact->side * shape.axial_curvature;
    contact->curvature_scale = larger(larger(fabs(shape.curvature), fabs(shape.axial_curvature)),
                                      piece && !piece_is_straight(piece) ? PIECE_TURN / piece->chord : 0);
    return (SignedDistance){shape.distance, shape.normal, shape.curvature};
}

static SignedDistance measure_shape(Contact *contact, Vec3 position) {
    if (contact->feature.shape == FEATURE_PROFILE)
        return measure_profile(contact, position);
    const SignedDistance distance = feature_distance(&contact->feature, position);
    contact->axis = contact->feature.axis;
    contact->axial_curvature = 0;
    contact->curvature_scale = distance.curvature;
    return distance;
}

void contact_measure(Contact *contact, const Collider *collider, real size, Vec3 position) {
    const Feature *feature = &contact->feature;
    const SignedDistance distance = measure_shape(contact, position);
    contact->normal = vec3_scale(distance.normal, contact->side);
    contact->gap = contact->side * distance.value - collider->shape.radius;
    contact->curvature = contact->side * distance.curvature;
    contact->tolerance = feature_tolerance(feature, size, position);
    contact->hop_height = HOP_TOLERANCES * (contact->tolerance + collider->shape.hop_margin);
    const real turn_per_length = contact->curvature_scale + 1 / feature->length;
    contact->angle_tolerance =
        ROUNDING + smaller(HOP_TOLERANCES * contact->tolerance * turn_per_length, ANGLE_TOLERANCE_MAX);
    if (contact->turns)
        contact->motion =
            rigid_motion_at(&contact->motion, vec3_madd(position, contact->normal, -contact->radius));
}

static void take_motion(Contact *contact, const Collider *collider, Sum time) {
    const Frame *frame = collider_frame(collider, contact->primitive, time);
    contact->motion = frame_motion(frame, 0);
    contact->time = time;
    contact->rate = frame->rate;
    contact->radius = collider->shape.hop_margin > 0 ? 0 : collider->shape.radius;
    contact->turns = frame_turns(frame);
}

// Fills in all but the feature.
static void complete(Contact *contact, const Collider *collider, const Primitive *primitive, real side,
                     const Place *place) {
    contact->primitive = primitive;
    contact->side = side;
    contact->material = collider_material(collider, primitive);
    contact->motion = (RigidMotion){0};
    contact->rate = 0;
    contact->struck = contact->turns = false;
    if (primitive->mover)
        take_motion(contact, collider, place->time);
    contact_measure(contact, collider, place->size, place->position);
}

void contact_make(Contact *contact, const Collider *collider, const Primitive *primitive,
                  const Feature *feature, real side, const Place *place) {
    contact->feature = *feature;
    complete(contact, collider, primitive, side, place);
}

void contact_from_id(Contact *contact, const Collider *collider, ContactId id, const Place *place) {
    collider_feature(collider, id.primitive, id.feature, &contact->feature);
    if (id.primitive->mover)
        feature_enter_frame(&contact->feature, collider_frame(collider, id.primitive, place->time),
                            place->position);
    complete(contact, collider, id.primitive, id.side, place);
}

bool contact_renew(Contact *contact, const Collider *collider, const Place *place) {
    if (contact_is_fixed(contact))
        contact_measure(contact, collider, place->size, place->position);
    else if (collider_frame(collider, contact->primitive, place->time)->status == FRAME_HOLDS)
        contact_from_id(contact, collider, contact_id(contact), place);
    else
        return false;
    return true;
}

bool contacts_flush(const Contact *a, const Contact *b) {
    return vec3_largest(vec3_sub(a->normal, b->normal)) <= a->angle_tolerance + b->angle_tolerance;
}

static bool are_level(Vec3 normal, Vec3 a, Vec3 b) {
    return fabs(vec3_dot(normal, vec3_sub(a, b))) <=
           ANGLE_TOLERANCE_MAX * (vec3_largest(a) + vec3_largest(b));
}

bool contacts_stay_level(const Contact *a, const Contact *b) {
    return a->primitive->body == b->primitive->body ||
           (are_level(b->normal, a->motion.velocity, b->motion.velocity) &&
            are_level(b->normal, a->motion.acceleration, b->motion.acceleration));
}

static bool is_rougher(const Contact *top, const Contact *below) {
    const Material *a = &top->material, *b = &below->material;
    return a->friction != b->friction             ? a->friction > b->friction
           : a->rolling != b->rolling             ? a->rolling > b->rolling
           : a->spin_friction != b->spin_friction ? a->spin_friction > b->spin_friction
           : a->tangential != b->tangential       ? a->tangential < b->tangential
                                                  : top->primitive->mover > below->primitive->mover;
}

bool contact_overlays(const Contact *top, const Contact *below) {
    return is_rougher(top, below) && contacts_flush(top, below) &&
           (top->feature.shape == below->feature.shape ||
            !(contact_is_curved(top) || contact_is_curved(below))) &&
           fabs(top->curvature - below->curvature) <=
               (top->angle_tolerance + below->angle_tolerance) * fabs(top->curvature) &&
           contacts_stay_level(top, below);
}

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

typedef struct {
    Overlaps *overlaps;
    const Collider *collider;
    Vec3 centre;
    real radius;
} OverlapSearch;

Overlap *overlaps_of(const Overlaps *overlaps, uint32_t surface) {
    for (size_t i = 0; i < overlaps->count; i++)
        if (overlaps->items[i].primitive->surface == surface)
            return &overlaps->items[i];
    return NULL;
}

static void keep_nearest(void *context, const Primitive *primitive, const Feature *feature) {
    OverlapSearch *search = context;
    const SignedDistance distance = feature_distance(feature, search->centre);
    const real side = feature_side(feature, distance.value);
    const Overlap overlap = {primitive, side * distance.value, vec3_scale(distance.normal, side)};
    if (overlap.distance >= search->radius ||
        !feature_region_contains(feature, search->centre, ROUNDING * collider_size(search->collider)))
        return;
    Overlap *known = overlaps_of(search->overlaps, primitive->surface);
    if (!known)
        ARRAY_PUSH(*search->overlaps, overlap);
    else if (overlap.distance < known->distance)
        *known = overlap;
}

static int by_surface(const void *a, const void *b) {
    return primitive_compare(((const Overlap *)a)->primitive, ((const Overlap *)b)->primitive);
}

void overlaps_find(Overlaps *overlaps, const Collider *collider, Vec3 centre, real radius) {
    OverlapSearch search = {overlaps, collider, centre, radius};
    overlaps->count = 0;
    collider_query_point(collider, (Sum){0, 0}, centre, collider->shape.radius, keep_nearest, &search);
    ARRAY_SORT(*overlaps, by_surface);
}
