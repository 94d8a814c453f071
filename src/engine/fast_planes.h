// The planes of a scene as the fast path meets them, and the sides of the box that the ball is in.
#ifndef ENGINE_FAST_PLANES_H
#define ENGINE_FAST_PLANES_H

#include "base/cpu.h"
#include "dynamics/model.h"
#include "math/parabola.h"

typedef struct {
    Vec3 normal;
    real level;        // of the centre along the normal, when the ball touches
    real gravity;      // along the normal
    Material material; // see fast_material
    bool mirrors;      // the normal lies along an axis, and the restitution is constant
    Vec3 keep, mirror; // what a bounce then multiplies the position and the velocity by
    const Primitive *primitive;
} FastPlane;

typedef struct {
    FastPlane *items, *end;
    uint32_t enclosure; // the surface whose sides are among them, or UINT32_MAX
    bool are_all;       // there is nothing else to meet
} FastPlanes;

// For a ball that starts at this position. The caller frees the items.
void fast_planes_make(FastPlanes *planes, const Model *model, Vec3 position);

// A restitution of 0 rules the bounce out, as it does at a stop, a bumper or a brick. So does a formula
// without a value.
static inline Material fast_material(const Collider *collider, const Primitive *primitive) {
    Material material = collider_material(collider, primitive);
    const Surface *surface = geometry_surface(collider->geometry, primitive);
    if (surface->stop || surface->kick > 0 || surface->breaks > 0)
        material.restitution.value = 0;
    return material;
}

// The planes, as seen from a point of the path.
typedef struct {
    const FastPlane *first; // that the ball will meet, or NULL
    real time;              // until then
    int touched;            // how many are within the margin
} PlanesAhead;

// For a plane that gravity pulls along the normal. A hop ends at the distance where it began, and a pass
// within the margin counts, as a hit at no speed.
static inline real time_to_plane(const FastPlane *plane, real gap, real speed, real margin) {
    gap = gap > margin ? gap : 0;
    const real square = parabola_impact_squared(gap, speed, plane->gravity);
    if (plane->gravity > 0 && (speed >= 0 || square < -2 * plane->gravity * margin))
        return INFINITY;
    return parabola_fall_time(gap, speed, plane->gravity, sqrt(larger(square, 0)));
}

// `plain` is true if there is no gravity.
IN_LINE static inline PlanesAhead planes_ahead(const FastPlanes *planes, Vec3 position, Vec3 velocity,
                                               real margin, bool plain) {
    const Vec3 back = vec3_scale(velocity, -1);
    PlanesAhead ahead = {NULL, INFINITY, 0};
    for (const FastPlane *plane = planes->items; plane < planes->end; plane++) {
        const real gap = vec3_dot(plane->normal, position) - plane->level,
                   closing = vec3_dot(plane->normal, back);
        ahead.touched += gap <= margin;
        if (!plain && plane->gravity != 0) {
            const real time = time_to_plane(plane, gap, -closing, margin);
            ahead.first = time < ahead.time ? plane : ahead.first;
            ahead.time = smaller(time, ahead.time);
        } else if (closing > 0 && gap < closing * ahead.time) {
            ahead.first = plane;
            ahead.time = gap / closing;
        }
    }
    return ahead;
}

#endif
