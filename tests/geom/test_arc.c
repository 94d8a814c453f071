#include "geom/arc.h"
#include "harness/check.h"

Test(arc, the_length_of_a_parabola) {
    Arc arc;
    arc_parabola(&arc, VEC3_ZERO, (Vec3){1, 0, 0}, (Vec3){0, 2, 0});
    NEAR(arc_length(&arc, 1), sqrt(5) / 2 + asinh(2) / 4, 1e-14);
}

Test(arc, the_length_of_a_throw_straight_up_or_nearly) {
    Arc arc;
    arc_parabola(&arc, VEC3_ZERO, (Vec3){0, 10, 0}, (Vec3){0, -10, 0});
    NEAR(arc_length(&arc, 3), 25, 1e-14);
    arc.c[1].x = 1e-3;
    NEAR(arc_length(&arc, 2), (10 * hypot(10, 1e-3) + 1e-6 * asinh(1e4)) / 10, 1e-13);
}
