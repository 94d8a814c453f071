// Axis-aligned boxes. One that belongs to a 2D thing is infinite along z.
#ifndef MATH_AABB_H
#define MATH_AABB_H

#include "math/vec3.h"

typedef struct {
    Vec3 min, max;
} Aabb;

#define AABB_EMPTY ((Aabb){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})
#define AABB_EVERYWHERE ((Aabb){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}})

static inline Aabb aabb_including(Aabb box, Vec3 p) {
    return (Aabb){vec3_smaller(box.min, p), vec3_larger(box.max, p)};
}

static inline Aabb aabb_between(Vec3 a, Vec3 b) {
    return aabb_including((Aabb){a, a}, b);
}

static inline Aabb aabb_union(Aabb a, Aabb b) {
    return (Aabb){vec3_smaller(a.min, b.min), vec3_larger(a.max, b.max)};
}

static inline Aabb aabb_intersection(Aabb a, Aabb b) {
    return (Aabb){vec3_larger(a.min, b.min), vec3_smaller(a.max, b.max)};
}

// Bits 0, 1 and 2 choose the greater x, y and z.
enum { AABB_CORNERS = 8 };
static inline Vec3 aabb_corner(Aabb box, int bits) {
    return (Vec3){bits & 1 ? box.max.x : box.min.x, bits & 2 ? box.max.y : box.min.y,
                  bits & 4 ? box.max.z : box.min.z};
}

// The longest side; negative for an empty box.
static inline real aabb_extent(Aabb box) {
    return larger(larger(box.max.x - box.min.x, box.max.y - box.min.y), box.max.z - box.min.z);
}

static inline Vec3 aabb_centre(Aabb box) {
    return vec3_scale(vec3_add(box.min, box.max), 0.5);
}

static inline Aabb aabb_grown(Aabb box, real margin) {
    Vec3 pad = {margin, margin, margin};
    return (Aabb){vec3_sub(box.min, pad), vec3_add(box.max, pad)};
}

static inline Aabb aabb_along_z(Aabb box) {
    return (Aabb){{box.min.x, box.min.y, -INFINITY}, {box.max.x, box.max.y, INFINITY}};
}

static inline bool aabb_is_everywhere(Aabb box) {
    return isinf(box.min.x) && isinf(box.min.y) && isinf(box.min.z);
}

static inline bool aabb_contains(Aabb box, Vec3 p) {
    return p.x >= box.min.x && p.x <= box.max.x && p.y >= box.min.y && p.y <= box.max.y && p.z >= box.min.z &&
           p.z <= box.max.z;
}

static inline bool aabb_overlaps(Aabb a, Aabb b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) & (b.min.y <= a.max.y) &
           (a.min.z <= b.max.z) & (b.min.z <= a.max.z);
}

// The largest finite coordinate.
static inline real aabb_largest(Aabb box) {
    if (isinf(box.max.z))
        box.min.z = box.max.z = 0;
    return larger(vec3_largest(box.min), vec3_largest(box.max));
}

#endif
