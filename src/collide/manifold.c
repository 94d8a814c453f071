#include "collide/manifold.h"

// One contact.

// The curvature of a piece may be zero at one point, yet it changes over no more than the piece's length. So
// it counts as turning by this many radians at least.
#define PIECE_TURN 0.2

// A curve has tiny tight pieces near a cusp. Round the outside of one, the centre goes further than its foot
// by the stretch, which is 1 / (1 - curvature x distance).
static real least_curvature(const CurvePiece *piece, const SignedDistance *distance) {
    const real share = smaller(1 - distance->curvature * distance->value, 1);
    return share * PIECE_TURN / piece->chord;
}

// The gap is side x distance - radius. The normal is uncertain by the angle that it turns through within a
// few length tolerances.
void contact_measure(Contact *contact, const Collider *collider, real size, Vec3 position) {
    const Feature *feature = &contact->feature;
    const SignedDistance distance = feature_distance(feature, position);
    contact->normal = vec3_scale(distance.normal, contact->side);
    contact->gap = contact->side * distance.value - collider->shape.radius;
    contact->curvature = contact->side * distance.curvature;
    contact->axis = distance.axis;
    contact->axial_curvature =
        feature->shape == FEATURE_PROFILE ? contact->side * distance.axial_curvature : 0;
    contact->curvature_scale = larger(fabs(distance.curvature), fabs(distance.axial_curvature));
    if (feature_is_curve(feature) && !piece_is_straight(feature->profile.piece))
        contact->curvature_scale =
            larger(contact->curvature_scale, least_curvature(feature->profile.piece, &distance));
    contact->tolerance = feature_tolerance(feature, size, position);
    contact->hop_height = HOP_TOLERANCES * (contact->tolerance + collider->shape.hop_margin);
    const real turn_per_length = contact->curvature_scale + 1 / feature->length;
    contact->angle_tolerance =
        ROUNDING + smaller(HOP_TOLERANCES * contact->tolerance * turn_per_length, ANGLE_TOLERANCE_MAX);
    if (contact->turns)
        contact->motion =
            rigid_motion_at(&contact->motion, vec3_madd(position, contact->normal, -contact->radius));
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
    if (primitive->mover) {
        const Frame *frame = collider_frame(collider, primitive, place->time);
        contact->motion = frame_motion(frame, 0);
        contact->time = place->time;
        contact->rate = frame->rate;
        contact->radius = collider->shape.hop_margin > 0 ? 0 : collider->shape.radius;
        contact->turns = frame_turns(frame);
    }
    contact_measure(contact, collider, place->size, place->position);
}

// Puts a feature where its frame starts, for a ball at this position.
static void feature_enter_frame(Feature *feature, const Frame *frame, Vec3 position) {
    feature_place(feature, &frame->pose);
    feature->terms = frame_terms(frame, position);
}

void contact_from_id(Contact *contact, const Collider *collider, ContactId id, const Place *place) {
    if (id.primitive->kind == PRIMITIVE_PLANE)
        contact->feature = *collider_plane(collider, id.primitive);
    else
        primitive_feature(id.primitive, id.feature, &contact->feature);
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

// The search for the features near a point.

typedef struct {
    const Collider *collider;
    const ManifoldQuery *query;
    Manifold *manifold;
    FeatureVisitor visit;
    void *context;
    real reach;         // from the centre
    Vec3 point;         // the centre, as the surface that is being searched sees it
    const Frame *frame; // of that surface; NULL if it is fixed
} PointSearch;

static void visit_feature(const PointSearch *search, const Primitive *primitive, const Feature *feature) {
    Feature placed;
    if (search->frame) {
        placed = *feature;
        feature_enter_frame(&placed, search->frame, search->query->place.position);
    }
    search->visit(search->context, primitive, search->frame ? &placed : feature);
}

static bool is_out_of_reach(const Primitive *polygon, const PointSearch *search) {
    if (fabs(vec3_dot(polygon->flat.normal, vec3_sub(search->point, polygon->flat.corner[0]))) >
        search->reach)
        return true;
    const Plane plane = separating_plane(polygon, search->point);
    return plane_height(&plane, search->point) > search->reach;
}

// The ball's velocity, as the surface sees it.
static Vec3 relative_velocity(const PointSearch *search) {
    if (!search->frame)
        return search->query->velocity;
    const RigidMotion motion = frame_motion(search->frame, 0);
    return pose_direction_back(
        &search->frame->pose,
        vec3_sub(search->query->velocity, rigid_velocity(&motion, search->query->place.position)));
}

// This many meridians hold a ball on the axis of a revolved surface, where it would touch a whole ring.
enum { AXIS_MERIDIANS = 4 };

// The first faces along the travel, and each next one a quarter of a turn on. Visits those from `first`.
static void visit_meridians(const PointSearch *search, const Primitive *primitive, int index, Vec3 travel,
                            int first) {
    const Vec3 up = primitive->curve.up;
    const Vec3 aside = vec3_across(vec3_across(travel, up), up);
    Vec3 outward =
        vec3_largest(aside) > ROUNDING * vec3_largest(travel) ? vec3_unit(aside) : primitive->curve.across;
    for (int i = 0; i < AXIS_MERIDIANS; i++, outward = vec3_cross(outward, up)) {
        Feature meridian;
        primitive_meridian(primitive, index, outward, &meridian);
        if (i >= first)
            visit_feature(search, primitive, &meridian);
    }
}

static void visit_curve(const PointSearch *search, const Primitive *primitive) {
    const real size = larger(collider_size(search->collider),
                             search->frame ? frame_terms(search->frame, search->query->place.position) : 0);
    for (int i = 0; i < primitive_feature_count(primitive); i++) {
        Feature feature;
        primitive_feature(primitive, i, &feature);
        if (i == 0 && piece_least_distance(primitive->curve.piece,
                                           profile_offset(&feature.profile, search->point)) > search->reach)
            return;
        if (feature_is_revolved(&feature) &&
            profile_surrounds(&feature.profile, search->point, AXIS_TOLERANCES * ROUNDING * size))
            visit_meridians(search, primitive, i, relative_velocity(search), 0);
        else
            visit_feature(search, primitive, &feature);
        if (search->query->reach > 0 && feature_is_revolved(&feature) &&
            profile_surrounds(&feature.profile, search->point, search->query->reach))
            visit_meridians(search, primitive, i, vec3_sub(search->point, primitive->curve.origin), 1);
    }
}

// The other features lie on the border of the main one, and a capsule's caps lie inside its cylinder. So the
// main one tells whether they can be within reach.
static void visit_features(void *context, const Primitive *primitive) {
    const PointSearch *search = context;
    if ((primitive_is_polygon(primitive) && is_out_of_reach(primitive, search)) ||
        collider_is_gone(search->collider, primitive))
        return;
    if (primitive->kind == PRIMITIVE_CURVE) {
        visit_curve(search, primitive);
        return;
    }
    Feature feature;
    primitive_feature(primitive, 0, &feature);
    const real distance = feature_distance(&feature, search->point).value;
    if (feature_side(&feature, distance) * distance > search->reach)
        return;
    if (feature.two_sided && !feature_region_contains(&feature, search->point, search->reach))
        return;
    visit_feature(search, primitive, &feature);
    if (feature.two_sided && feature_region_contains(&feature, search->point, -search->reach))
        return;
    for (int i = 1; i < primitive_feature_count(primitive); i++) {
        primitive_feature(primitive, i, &feature);
        visit_feature(search, primitive, &feature);
    }
}

// A mover whose frame does not hold is left to the search along the next path, which fails on it.
static void visit_mover(void *context, const Mover *mover) {
    PointSearch search = *(const PointSearch *)context;
    const Place *place = &search.query->place;
    if (collider_is_gone(search.collider, &mover->plane))
        return;
    const Frame frame = *mover_frame(mover, place->time, search.collider->frames);
    if (frame.status != FRAME_HOLDS)
        return;
    search.frame = &frame;
    search.point = pose_point_back(&frame.pose, place->position);
    search.reach += FILLED_TOLERANCES * ROUNDING * frame_terms(&frame, place->position);
    if (mover_is_plane(mover))
        visit_feature(&search, &mover->plane, collider_plane(search.collider, &mover->plane));
    else
        bvh_query_point(&mover->bvh, search.point, search.reach, visit_features, &search);
}

static void search_near(PointSearch *search) {
    const Collider *collider = search->collider;
    const Layer *solids = &collider->geometry->solids;
    for (size_t i = 0; i < solids->planes.count; i++)
        if (!collider_is_gone(collider, &solids->planes.items[i]))
            search->visit(search->context, &solids->planes.items[i], &collider->planes[i]);
    for (int i = 0; i < solids->bvh_count; i++)
        if (solids->bvhs[i].cells)
            bvh_query_point(&solids->bvhs[i], search->point, search->reach, visit_features, search);
    if (layer_has_movers(solids))
        movers_query_point(&solids->movers, search->point, search->reach, visit_mover, search);
}

void collider_query_point(const Collider *collider, Sum time, Vec3 point, real reach, FeatureVisitor visit,
                          void *context) {
    const ManifoldQuery query = {.place = {point, time, 0}};
    search_near(&(PointSearch){collider, &query, NULL, visit, context, reach, point, NULL});
}

// The manifold, from those features.

// No component of two flush normals differs by more: twice the sum of their angle tolerances.
#define FLUSH_SPREAD (4 * ANGLE_TOLERANCE_MAX)

// An edge on a curve's face has a normal that differs from the face's by an angle a, where radius x a^2 is of
// the order of their gaps. At this many times more, the ball is too big for the bend and touches twice.
#define SECOND_TOUCH 0x1p14

// An internal edge or vertex is one that lies on a touched face, or a vertex on a touched edge. It is
// dropped, since its own normal would make a bump of a seam. A stop is kept, as it must still end the run.
static bool is_internal(const PointSearch *search, const Contact *border, const Contact *face) {
    const Collider *collider = search->collider;
    if (face->feature.rank <= border->feature.rank || vec3_dot(face->normal, border->normal) <= 0 ||
        !contacts_stay_level(border, face))
        return false;
    if (geometry_is_stop(collider->geometry, border->primitive) &&
        !geometry_is_stop(collider->geometry, face->primitive))
        return false;
    const Vec3 point =
        vec3_madd(search->query->place.position, border->normal, -(collider->shape.radius + border->gap));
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

static void drop_internal(const PointSearch *search) {
    Manifold *manifold = search->manifold;
    Contact *contacts = manifold->contacts;
    int kept = 0;
    qsort(contacts, (size_t)manifold->count, sizeof *contacts, by_rank);
    for (int i = 0; i < manifold->count; i++) {
        bool internal = false;
        for (int j = 0; !internal && j < kept && contacts[j].feature.rank > contacts[i].feature.rank; j++)
            internal = is_internal(search, &contacts[i], &contacts[j]);
        if (!internal)
            contacts[kept++] = contacts[i];
    }
    manifold->count = kept;
}

static void add(PointSearch *search, const Contact *contact) {
    Manifold *manifold = search->manifold;
    manifold->moves |= !contact_is_fixed(contact);
    array_reserve(&manifold->contacts, &manifold->capacity, (size_t)manifold->count + 1, sizeof *contact);
    manifold->contacts[manifold->count++] = *contact;
}

// A ball that fills a circle or a sphere is held as by a square or a cube round it. In an arc or a piece of a
// curve, the two ends hold it already.
static void add_filled_shell(PointSearch *search, const Primitive *shell) {
    const int sides = shell->kind == PRIMITIVE_SPHERE ? 6 : shell->kind == PRIMITIVE_CIRCLE ? 4 : 0;
    for (int i = 1; i <= sides; i++) {
        Contact contact;
        contact_from_id(&contact, search->collider, (ContactId){shell, i, 1}, &search->query->place);
        add(search, &contact);
    }
}

// See ManifoldQuery. Rounding turns the normal by up to tolerance x curvature.
static void make_head_on(Contact *contact, Vec3 heading) {
    const Vec3 across = vec3_across(contact_relative_velocity(contact, heading), contact->axis);
    if (vec3_dot(across, contact->normal) >= 0)
        return;
    const Vec3 head_on = vec3_scale(vec3_unit(across), -1);
    if (vec3_distance(contact->normal, head_on) <= contact->tolerance * contact->curvature)
        contact->normal = head_on;
}

static void consider(void *context, const Primitive *primitive, const Feature *feature) {
    PointSearch *search = context;
    const ManifoldQuery *query = search->query;
    const real radius = search->collider->shape.radius;
    const real distance = feature_distance(feature, query->place.position).value,
               tolerance = feature_tolerance(feature, query->place.size, query->place.position),
               side = feature_side(feature, distance);
    const bool filled = feature_is_filled(feature, side, radius, tolerance);
    // A ball that counts as on the axis touches all the meridians, if any.
    const int off_axis = primitive_is_meridian(primitive, feature->index) ? 2 * AXIS_TOLERANCES : 0;
    const real touch = (filled ? FILLED_TOLERANCES : TOUCH_TOLERANCES + off_axis) * tolerance;
    const real margin = larger(margin_for(primitive, query->place.size, query->margin), touch);
    if (side * distance - radius > margin + query->reach ||
        !feature_region_contains(feature, query->place.position, tolerance))
        return;
    if (filled) {
        add_filled_shell(search, primitive);
        return;
    }
    Contact contact;
    contact.feature = *feature;
    complete(&contact, search->collider, primitive, side, &query->place);
    if (query->heading && feature_is_sharp(feature))
        make_head_on(&contact, *query->heading);
    add(search, &contact);
}

void manifold_find(Manifold *manifold, const Collider *collider, const ManifoldQuery *query) {
    const real reach = collider->shape.radius + query->margin + query->reach +
                       FILLED_TOLERANCES * ROUNDING * query->place.size;
    PointSearch search = {collider, query, manifold, consider, &search, reach, query->place.position, NULL};
    manifold->count = 0;
    manifold->moves = false;
    search_near(&search);
    if (manifold->count > 1) {
        drop_internal(&search);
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

// Overlaps.

Overlap *overlaps_of(const Overlaps *overlaps, uint32_t surface) {
    for (size_t i = 0; i < overlaps->count; i++)
        if (overlaps->items[i].primitive->surface == surface)
            return &overlaps->items[i];
    return NULL;
}

static int by_surface(const void *a, const void *b) {
    return primitive_compare(((const Overlap *)a)->primitive, ((const Overlap *)b)->primitive);
}

typedef struct {
    Overlaps *overlaps;
    Vec3 centre;
    real radius, tolerance;
} OverlapSearch;

static void keep_nearest(void *context, const Primitive *primitive, const Feature *feature) {
    const OverlapSearch *search = context;
    const SignedDistance distance = feature_distance(feature, search->centre);
    const real side = feature_side(feature, distance.value);
    if (side * distance.value >= search->radius ||
        !feature_region_contains(feature, search->centre, search->tolerance))
        return;
    const Overlap overlap = {primitive, side * distance.value, vec3_scale(distance.normal, side)};
    Overlap *known = overlaps_of(search->overlaps, primitive->surface);
    if (!known)
        ARRAY_PUSH(*search->overlaps, overlap);
    else if (overlap.distance < known->distance)
        *known = overlap;
}

// A frame of --stepped does little else, so this makes no contacts.
void overlaps_find(Overlaps *overlaps, const Collider *collider, Vec3 centre, real radius) {
    OverlapSearch search = {overlaps, centre, radius, ROUNDING * collider_size(collider)};
    overlaps->count = 0;
    collider_query_point(collider, (Sum){0, 0}, centre, collider->shape.radius, keep_nearest, &search);
    ARRAY_SORT(*overlaps, by_surface);
}
