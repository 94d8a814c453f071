#include "collide/contact.h"

void contact_measure(Contact *contact, const Collider *collider, real size, Vec3 position) {
    const Feature *feature = &contact->feature;
    const SignedDistance distance = feature_distance(feature, position);
    contact->normal = vec3_scale(distance.normal, contact->side);
    contact->gap = contact->side * distance.value - collider->shape.radius;
    contact->curvature = contact->side * distance.curvature;
    contact->tolerance = feature_tolerance(feature, size, position);
    contact->hop_height = HOP_TOLERANCES * (contact->tolerance + collider->shape.hop_margin);
    const real turn_per_length = feature->shape == FEATURE_PLANE ? 1 / feature->length : distance.curvature;
    contact->angle_tolerance =
        ROUNDING + smaller(HOP_TOLERANCES * contact->tolerance * turn_per_length, ANGLE_TOLERANCE_MAX);
}

// Fills in all but the feature.
static void complete(Contact *contact, const Collider *collider, const Primitive *primitive, real side,
                     real size, Vec3 position) {
    contact->primitive = primitive;
    contact->side = side;
    contact->material = collider_material(collider, primitive);
    contact->velocity = contact->acceleration = VEC3_ZERO;
    contact->struck = false;
    contact_measure(contact, collider, size, position);
}

void contact_make(Contact *contact, const Collider *collider, const Primitive *primitive,
                  const Feature *feature, real side, real size, Vec3 position) {
    contact->feature = *feature;
    complete(contact, collider, primitive, side, size, position);
}

void contact_from_id(Contact *contact, const Collider *collider, ContactId id, real size, Vec3 position) {
    collider_feature(collider, id.primitive, id.feature, &contact->feature);
    complete(contact, collider, id.primitive, id.side, size, position);
}

bool contacts_flush(const Contact *a, const Contact *b) {
    return vec3_largest(vec3_sub(a->normal, b->normal)) <= a->angle_tolerance + b->angle_tolerance;
}

static bool is_rougher(const Material *a, const Material *b) {
    return a->friction != b->friction             ? a->friction > b->friction
           : a->rolling != b->rolling             ? a->rolling > b->rolling
           : a->spin_friction != b->spin_friction ? a->spin_friction > b->spin_friction
                                                  : a->tangential < b->tangential;
}

bool contact_overlays(const Contact *top, const Contact *below) {
    return is_rougher(&top->material, &below->material) && contacts_flush(top, below) &&
           top->feature.shape == below->feature.shape &&
           fabs(top->curvature - below->curvature) <=
               (top->angle_tolerance + below->angle_tolerance) * fabs(top->curvature);
}
