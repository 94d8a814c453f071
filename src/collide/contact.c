#include "collide/contact.h"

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
