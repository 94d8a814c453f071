// The primitives that each kind of surface is made of.
#ifndef COLLIDE_DECOMPOSE_H
#define COLLIDE_DECOMPOSE_H

#include "collide/primitive.h"
#include "scene/period.h"
#include "scene/surface.h"

// False for a line segment without length or a triangle without area, which are left out of the scene.
// The primitive is in the surface's pose, unless that surface has its own frame.
bool decompose_surface(const Surface *surfaces, uint32_t surface, uint32_t index, Primitive *primitive);

// The same as it was given, whatever the surface's pose, and without its place in the scene.
bool surface_primitive(const Surface *surface, size_t index, Primitive *primitive);

// Round all of those: all of space for a plane.
Aabb surface_own_box(const Surface *surface);

// The centre of the surface's box as it was given, or a plane's own point.
Vec3 default_pivot(const Surface *surface);

// A periodic scene is stored as far as this many periods from the origin, and a ball that would reach further
// is moved back by whole periods.
#define STORED_PERIODS 1

// The copies of the primitive that are stored: just itself, if the scene does not repeat.
static inline Tiling primitive_tiling(const Primitive *primitive, Vec3 period) {
    return tiling_of(period, primitive_aabb(primitive), period_box(period, STORED_PERIODS));
}

static inline real primitive_copies(const Primitive *primitive, Vec3 period) {
    if (vec3_is_zero(period))
        return 1;
    const Tiling tiling = primitive_tiling(primitive, period);
    return tiling_count(&tiling);
}

#endif
