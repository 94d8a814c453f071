// Axis-aligned boxes. One that belongs to a 2D thing is infinite along z.
#ifndef GEOM_BOX_H
#define GEOM_BOX_H

#include "geom/vec3.h"

typedef struct {
    Vec3 min, max;
} Box;

#define BOX_EMPTY ((Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})
#define BOX_EVERYWHERE ((Box){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}})

static inline Box box_including(Box box, Vec3 p) {
    return (Box){vec3_smaller(box.min, p), vec3_larger(box.max, p)};
}

static inline Box box_between(Vec3 a, Vec3 b) {
    return box_including((Box){a, a}, b);
}

static inline Box box_joined(Box a, Box b) {
    return (Box){vec3_smaller(a.min, b.min), vec3_larger(a.max, b.max)};
}

// The longest side; negative for an empty box.
static inline double box_extent(Box box) {
    return larger(larger(box.max.x - box.min.x, box.max.y - box.min.y), box.max.z - box.min.z);
}

static inline Vec3 box_centre(Box box) {
    return vec3_scale(vec3_add(box.min, box.max), 0.5);
}

static inline Box box_grown(Box box, double margin) {
    Vec3 pad = {margin, margin, margin};
    return (Box){vec3_sub(box.min, pad), vec3_add(box.max, pad)};
}

static inline Box box_along_z(Box box) {
    return (Box){{box.min.x, box.min.y, -INFINITY}, {box.max.x, box.max.y, INFINITY}};
}

static inline bool box_is_everywhere(Box box) {
    return isinf(box.max.x);
}

static inline bool box_contains(Box box, Vec3 p) {
    return p.x >= box.min.x && p.x <= box.max.x && p.y >= box.min.y && p.y <= box.max.y && p.z >= box.min.z &&
           p.z <= box.max.z;
}

static inline bool boxes_overlap(Box a, Box b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) & (b.min.y <= a.max.y) &
           (a.min.z <= b.max.z) & (b.min.z <= a.max.z);
}

// The largest finite coordinate.
static inline double box_size(Box box) {
    if (isinf(box.max.z))
        box.min.z = box.max.z = 0;
    return larger(vec3_largest(box.min), vec3_largest(box.max));
}

#endif
