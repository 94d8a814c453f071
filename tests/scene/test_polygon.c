#include "base/random.h"
#include "harness/check.h"
#include "math/angle.h"
#include "scene/polygon.h"

// Triangles that overlap or stick out would add up to more than the polygon.
static void check_covered(const Vec3 *corners, size_t count, double area) {
    static Triangle triangles[2000];
    cr_assert_eq(polygon_triangulate(corners, count, triangles), POLYGON_SIMPLE);
    double sum = 0;
    for (size_t i = 0; i < count - 2; i++) {
        const uint32_t *corner = triangles[i].corner;
        sum += vec3_length(
                   polygon_area((Vec3[]){corners[corner[0]], corners[corner[1]], corners[corner[2]]}, 3)) /
               2;
    }
    NEAR(sum, area, 1e-12);
}

Test(polygon, jagged_stars_either_way_round) {
    static Vec3 corners[2000];
    Random random = {2};
    for (size_t count = 4; count <= 2000; count += 1 + count / 4) {
        const double step = (count % 2 ? 360.0 : -360.0) / (double)count;
        double area = 0;
        for (size_t i = 0; i < count; i++) {
            const Vec3 flat = vec3_scale(angle_direction(step * (double)i), random_between(&random, 0.2, 2));
            corners[i] = (Vec3){0.6 * flat.x, flat.y, 0.8 * flat.x};
        }
        for (size_t i = 0; i < count; i++)
            area += vec3_length(vec3_cross(corners[i], corners[(i + 1) % count])) / 2;
        check_covered(corners, count, area);
    }
}

Test(polygon, a_hole_reached_by_a_slit_and_corners_in_line) {
    const Vec3 frame[] = {{0, 0, 0}, {2, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}, {0, 0, 0},
                          {1, 1, 0}, {1, 3, 0}, {3, 3, 0}, {3, 1, 0}, {1, 1, 0}};
    check_covered(frame, COUNT_OF(frame), 12);
}

Test(polygon, sides_that_cross_are_told) {
    const Vec3 bow[] = {{0, 0, 0}, {2, 2, 0}, {2, 0, 0}, {0, 1, 0}};
    Vec3 star[5];
    Triangle triangles[3];
    for (int i = 0; i < 5; i++)
        star[i] = angle_direction(144 * i);
    cr_assert_eq(polygon_triangulate(bow, 4, triangles), POLYGON_TANGLED);
    cr_assert_eq(polygon_triangulate(star, 5, triangles), POLYGON_TANGLED);
}

Test(polygon, no_sliver_where_corners_are_almost_in_line) {
    const Vec3 corners[] = {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {1, 1.000001, 0}, {0, 2, 0}, {-1e-6, 1, 0}};
    for (size_t first = 0; first < COUNT_OF(corners); first++) {
        Vec3 turned[COUNT_OF(corners)];
        Triangle triangles[COUNT_OF(corners) - 2];
        for (size_t i = 0; i < COUNT_OF(corners); i++)
            turned[i] = corners[(first + i) % COUNT_OF(corners)];
        cr_assert_eq(polygon_triangulate(turned, COUNT_OF(turned), triangles), POLYGON_SIMPLE);
        for (size_t i = 0; i < COUNT_OF(triangles); i++) {
            const uint32_t *corner = triangles[i].corner;
            cr_assert_gt(polygon_area((Vec3[]){turned[corner[0]], turned[corner[1]], turned[corner[2]]}, 3).z,
                         0.5);
        }
    }
}
