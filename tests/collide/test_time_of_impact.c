#include "collide/primitive.h"
#include "collide/time_of_impact.h"
#include "harness/check.h"

static bool fly_at(Primitive primitive, int index, Vec3 from, Vec3 velocity, Vec3 acceleration, double radius,
                   TimeOfImpact *impact) {
    Trajectory trajectory;
    Feature feature;
    trajectory_parabola(&trajectory, from, velocity, acceleration);
    primitive_feature(&primitive, index, &feature);
    return time_of_impact(&feature, &(ToiQuery){&trajectory, radius, ROUNDING, 100, 100, false, 0}, impact);
}

static Primitive floor_line(void) {
    Primitive line;
    cr_assert(primitive_line_segment((Vec3){-1, 0, 0}, (Vec3){1, 0, 0}, &line));
    return line;
}

Test(time_of_impact, a_face_from_either_side_but_only_within_its_region) {
    TimeOfImpact impact;
    cr_assert(fly_at(floor_line(), 0, (Vec3){0, -3, 0}, (Vec3){0, 1, 0}, VEC3_ZERO, 0.5, &impact));
    cr_assert(impact.s == 2.5 && impact.side == -1);
    cr_assert(!fly_at(floor_line(), 0, (Vec3){1.1, 3, 0}, (Vec3){0, -1, 0}, VEC3_ZERO, 0.5, &impact));
}

Test(time_of_impact, a_hair_inside_and_moving_out_is_no_event) {
    TimeOfImpact impact;
    cr_assert(
        !fly_at(floor_line(), 0, (Vec3){0, 0.5 - 1e-16, 0}, (Vec3){0, 1e-9, 0}, VEC3_ZERO, 0.5, &impact));
}

Test(time_of_impact, penetrating_from_the_start_takes_time) {
    TimeOfImpact impact;
    cr_assert(fly_at(floor_line(), 0, (Vec3){0, 0.5, 0}, VEC3_ZERO, (Vec3){0, -1, 0}, 0.5, &impact));
    cr_assert(impact.penetrating && impact.s > 0 && impact.s < 1e-6);
}

Test(time_of_impact, a_tiny_sphere_that_tops_out_on_a_corner) {
    TimeOfImpact impact;
    const double radius = 1e-11, speed = sqrt(40);
    cr_assert(fly_at(floor_line(), 2, (Vec3){1, radius - 2, 0}, (Vec3){0, speed, 0}, (Vec3){0, -10, 0},
                     radius, &impact));
    NEAR(impact.s, speed / 10 - sqrt(4 * radius / 10), 1e-9);
}

Test(primitive, the_plane_of_a_sliver_holds_its_corners) {
    const Vec3 a = {0.1, 0.2, 0.3}, b = {1.7, 2.9, -1.3}, c = {0.9 + 1e-11, 1.55, -0.5};
    Primitive primitive;
    cr_assert(primitive_triangle(c, a, b, &primitive));
    NEAR(vec3_dot(primitive.flat.normal, vec3_sub(b, a)), 0, 1e-15);
    NEAR(vec3_dot(primitive.flat.normal, vec3_sub(c, a)), 0, 1e-15);
    cr_assert(!primitive_triangle(a, b, (Vec3){0.9, 1.55, -0.5}, &primitive));
}
