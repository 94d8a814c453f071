#include "contact/wedging.h"

// The share that is left of the friction that would just wedge. The forces grow with 1 / (1 - this).
#define WEDGING_SHARE 0.875

static bool is_along(Vec3 chord, Vec3 a, Vec3 b) {
    return vec3_dot(chord, vec3_sub(a, b)) > ANGLE_TOLERANCE_MAX * (vec3_largest(a) + vec3_largest(b));
}

bool contacts_close_in(const Contact *a, const Contact *b) {
    const Vec3 chord = vec3_sub(a->normal, b->normal);
    if (a->primitive->mover == b->primitive->mover)
        return false;
    return is_along(chord, a->motion.velocity, b->motion.velocity) ||
           (!a->turns && !b->turns && vec3_equal(a->motion.velocity, b->motion.velocity) &&
            is_along(chord, a->motion.acceleration, b->motion.acceleration));
}

void wedging_release(Manifold *manifold) {
    Contact *const end = manifold->contacts + manifold->count;
    for (Contact *a = manifold->contacts; a < end; a++)
        for (Contact *b = a + 1; b < end; b++) {
            if (!contacts_close_in(a, b))
                continue;
            // Of the angle between either normal and the line.
            const real tangent =
                vec3_length(vec3_add(a->normal, b->normal)) / vec3_distance(a->normal, b->normal);
            if (smaller(a->material.friction, b->material.friction) > WEDGING_SHARE * tangent)
                a->material.friction = b->material.friction = WEDGING_SHARE * tangent;
        }
}
