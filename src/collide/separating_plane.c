#include "collide/separating_plane.h"

#include "base/cpu.h"

static inline Vec3 from_line_segment(Vec3 from, Vec3 to, Vec3 point) {
    const Vec3 edge = vec3_sub(to, from), offset = vec3_sub(point, from);
    return vec3_madd(offset, edge, -smaller(larger(vec3_dot(offset, edge) / vec3_dot(edge, edge), 0), 1));
}

// From the side that the point is furthest outside, or else from the face.
static inline Vec3 from_triangle(const Primitive *triangle, Vec3 point) {
    const Vec3 *corner = triangle->flat.corner, normal = triangle->flat.normal;
    int side = -1;
    real furthest = 0;
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const Vec3 out = vec3_cross(vec3_sub(corner[(i + 1) % 3], corner[i]), normal);
        const real depth = vec3_dot(out, vec3_sub(point, corner[i]));
        if (depth > 0 && depth * depth > furthest * vec3_dot(out, out))
            side = i, furthest = depth * depth / vec3_dot(out, out);
    }
    return side < 0 ? vec3_scale(normal, vec3_dot(normal, vec3_sub(point, corner[0])))
                    : from_line_segment(corner[side], corner[side < 2 ? side + 1 : 0], point);
}

// It goes through the foremost corner, so it separates whatever the rounding in its direction.
IN_LINE static inline SeparatingPlane before_corners(const Vec3 *corner, int count, real radius,
                                                     Vec3 direction) {
    const Vec3 normal = vec3_unit_or_zero(direction);
    int foremost = 0;
    UNROLLED
    for (int i = 1; i < count; i++)
        foremost = vec3_dot(normal, vec3_sub(corner[i], corner[foremost])) > 0 ? i : foremost;
    return (SeparatingPlane){vec3_madd(corner[foremost], normal, radius), normal};
}

SeparatingPlane separating_plane(const Primitive *primitive, Vec3 point) {
    const Vec3 *corner = primitive->flat.corner, *end = primitive->capsule.end,
               *centre = &primitive->round.centre;
    if (primitive_is_planar(primitive) && primitive->kind != PRIMITIVE_CURVE)
        point.z = primitive->kind == PRIMITIVE_LINE_SEGMENT ? corner->z : centre->z;
    switch (primitive->kind) {
    case PRIMITIVE_TRIANGLE:
        return before_corners(corner, 3, 0, from_triangle(primitive, point));
    case PRIMITIVE_LINE_SEGMENT:
        return before_corners(corner, 2, 0, from_line_segment(corner[0], corner[1], point));
    case PRIMITIVE_CAPSULE:
        return before_corners(end, 2, primitive->capsule.radius, from_line_segment(end[0], end[1], point));
    case PRIMITIVE_CIRCLE:
    case PRIMITIVE_ARC:
    case PRIMITIVE_SPHERE:
        return before_corners(centre, 1, primitive->round.radius, vec3_sub(point, *centre));
    case PRIMITIVE_PLANE:
    case PRIMITIVE_CURVE:
        break;
    }
    return (SeparatingPlane){point, VEC3_ZERO};
}
