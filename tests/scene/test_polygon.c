#include "base/random.h"
#include "harness/check.h"
#include "math/vec3.h"
#include "scene/mesh.h"

// The caller frees it.
static Mesh *mesh_of(const Vec3 *corners, size_t count) {
    static uint32_t face[2000];
    Mesh *mesh = memory_new(1, sizeof *mesh);
    Problem problem;
    for (uint32_t i = 0; i < count; i++) {
        face[i] = i;
        cr_assert(mesh_add_vertex(mesh, corners[i], &problem));
    }
    cr_assert(mesh_add_face(mesh, face, count, &problem));
    cr_assert_eq(mesh->triangles.count, count - 2);
    return mesh;
}

static bool is_tangled(const Vec3 *corners, size_t count) {
    Mesh *mesh = mesh_of(corners, count);
    const bool tangled = mesh->tangled;
    mesh_free(mesh);
    return tangled;
}

// Triangles that overlap or stick out would add up to more than the polygon.
static void check_covered(const Vec3 *corners, size_t count, double area) {
    Mesh *mesh = mesh_of(corners, count);
    cr_assert_not(mesh->tangled);
    double sum = 0;
    for (size_t i = 0; i < count - 2; i++) {
        const uint32_t *corner = mesh->triangles.items[i].corner;
        sum += vec3_length(
                   polygon_area((Vec3[]){corners[corner[0]], corners[corner[1]], corners[corner[2]]}, 3)) /
               2;
    }
    NEAR(sum, area, 1e-12);
    mesh_free(mesh);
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
    for (int i = 0; i < 5; i++)
        star[i] = angle_direction(144 * i);
    cr_assert(is_tangled(bow, 4));
    cr_assert(is_tangled(star, 5));
}

Test(polygon, no_sliver_where_corners_are_almost_in_line) {
    const Vec3 corners[] = {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {1, 1.000001, 0}, {0, 2, 0}, {-1e-6, 1, 0}};
    for (size_t first = 0; first < COUNT_OF(corners); first++) {
        Vec3 turned[COUNT_OF(corners)];
        for (size_t i = 0; i < COUNT_OF(corners); i++)
            turned[i] = corners[(first + i) % COUNT_OF(corners)];
        Mesh *mesh = mesh_of(turned, COUNT_OF(turned));
        cr_assert_not(mesh->tangled);
        for (size_t i = 0; i < mesh->triangles.count; i++) {
            const uint32_t *corner = mesh->triangles.items[i].corner;
            cr_assert_gt(polygon_area((Vec3[]){turned[corner[0]], turned[corner[1]], turned[corner[2]]}, 3).z,
                         0.5);
        }
        mesh_free(mesh);
    }
}
