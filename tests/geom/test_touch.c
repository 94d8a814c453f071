#include "geom/piece.h"
#include "geom/touch.h"
#include "harness/check.h"

static bool fly_at(Piece piece, int index, Vec3 from, Vec3 velocity, Vec3 acceleration, double radius,
                   Touch *touch) {
    Arc arc;
    Feature feature;
    arc_parabola(&arc, from, velocity, acceleration);
    piece_feature(&piece, index, &feature);
    return touch_first(&feature, &(Probe){&arc, radius, ROUNDING, 100, 100, false}, touch);
}

static Piece floor_piece(void) {
    return piece_segment((Vec3){-1, 0, 0}, (Vec3){1, 0, 0});
}

Test(touch, a_face_from_either_side_but_only_within_its_fences) {
    Touch touch;
    cr_assert(fly_at(floor_piece(), 0, (Vec3){0, -3, 0}, (Vec3){0, 1, 0}, VEC3_ZERO, 0.5, &touch));
    cr_assert(touch.s == 2.5 && touch.side == -1);
    cr_assert(!fly_at(floor_piece(), 0, (Vec3){1.1, 3, 0}, (Vec3){0, -1, 0}, VEC3_ZERO, 0.5, &touch));
}

Test(touch, a_hair_inside_and_moving_out_is_no_event) {
    Touch touch;
    cr_assert(
        !fly_at(floor_piece(), 0, (Vec3){0, 0.5 - 1e-16, 0}, (Vec3){0, 1e-9, 0}, VEC3_ZERO, 0.5, &touch));
}

Test(touch, sinking_from_the_start_takes_time) {
    Touch touch;
    cr_assert(fly_at(floor_piece(), 0, (Vec3){0, 0.5, 0}, VEC3_ZERO, (Vec3){0, -1, 0}, 0.5, &touch));
    cr_assert(touch.sinking && touch.s > 0 && touch.s < 1e-6);
}

Test(touch, a_ghost_that_tops_out_on_a_corner) {
    Touch touch;
    const double ghost = 1e-11, speed = sqrt(40);
    cr_assert(fly_at(floor_piece(), 2, (Vec3){1, ghost - 2, 0}, (Vec3){0, speed, 0}, (Vec3){0, -10, 0}, ghost,
                     &touch));
    NEAR(touch.s, speed / 10 - sqrt(4 * ghost / 10), 1e-9);
}

Test(piece, the_plane_of_a_sliver_holds_its_corners) {
    const Vec3 a = {0.1, 0.2, 0.3}, b = {1.7, 2.9, -1.3}, c = {0.9 + 1e-11, 1.55, -0.5};
    Piece piece;
    cr_assert(piece_triangle(c, a, b, &piece));
    NEAR(vec3_dot(piece.flat.normal, vec3_sub(b, a)), 0, 1e-15);
    NEAR(vec3_dot(piece.flat.normal, vec3_sub(c, a)), 0, 1e-15);
    cr_assert(!piece_triangle(a, b, (Vec3){0.9, 1.55, -0.5}, &piece));
}
