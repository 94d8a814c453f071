#include "harness/check.h"
#include "math/vec3.h"

Test(angle, quarter_turns_are_exact) {
    NEAR_VECTOR(angle_direction(90), 0, 1, 0, 0);
    NEAR_VECTOR(angle_direction(-90), 0, -1, 0, 0);
    NEAR_VECTOR(angle_direction(900), -1, 0, 0, 0);
    NEAR(angle_direction(135).x, -angle_direction(135).y, 0);
}

Test(angle, agrees_with_the_library_in_long_double) {
    for (int step = -3000; step < 3000; step++) {
        const double degrees = step * 0.37;
        const long double radians = degrees * acosl(-1) / 180;
        NEAR_VECTOR(angle_direction(degrees), (double)cosl(radians), (double)sinl(radians), 0, 3e-16);
    }
}
