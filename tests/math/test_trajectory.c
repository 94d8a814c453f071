#include "harness/check.h"
#include "math/trajectory.h"

Test(trajectory, the_length_of_a_parabola) {
    Trajectory trajectory;
    trajectory_parabola(&trajectory, VEC3_ZERO, (Vec3){1, 0, 0}, (Vec3){0, 2, 0});
    NEAR(trajectory_length(&trajectory, 1), sqrt(5) / 2 + asinh(2) / 4, 1e-14);
}

Test(trajectory, the_length_of_a_throw_straight_up_or_nearly) {
    Trajectory trajectory;
    trajectory_parabola(&trajectory, VEC3_ZERO, (Vec3){0, 10, 0}, (Vec3){0, -10, 0});
    NEAR(trajectory_length(&trajectory, 3), 25, 1e-14);
    trajectory.c[1].x = 1e-3;
    NEAR(trajectory_length(&trajectory, 2), (10 * hypot(10, 1e-3) + 1e-6 * asinh(1e4)) / 10, 1e-13);
}
