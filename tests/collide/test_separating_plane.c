#include "collide/primitive.h"
#include "harness/check.h"

static double height_above(Plane plane, Vec3 point) {
    return vec3_dot(plane.normal, vec3_sub(point, plane.origin));
}

Test(separating_plane, is_as_far_as_the_face_a_side_or_a_corner) {
    Primitive triangle;
    cr_assert(primitive_triangle(VEC3_ZERO, (Vec3){4, 0, 0}, (Vec3){0, 4, 0}, &triangle));
    const Vec3 points[] = {{1, 1, -5}, {2, -3, 4}, {-3, -4, 0}};
    for (size_t i = 0; i < COUNT_OF(points); i++)
        NEAR(height_above(separating_plane(&triangle, points[i]), points[i]), 5, 1e-15);
}

Test(separating_plane, has_every_corner_of_a_sliver_behind_it) {
    Primitive sliver;
    cr_assert(primitive_triangle(VEC3_ZERO, (Vec3){3, 1, 2}, (Vec3){1.5, 0.5, 1.000001}, &sliver));
    for (int i = 0; i < 1000; i++) {
        const Plane plane = separating_plane(&sliver, (Vec3){4 * sin(i), 2 * cos(3 * i), 3 * sin(7 * i)});
        for (int k = 0; k < 3; k++)
            cr_assert_leq(height_above(plane, sliver.flat.corner[k]), 1e-15);
    }
}
