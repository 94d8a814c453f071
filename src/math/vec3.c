#include "math/vec3.h"

// Up to 45 degrees, the terms past this power are below 1e-20, or 1e-38.
enum { POWER_MAX = BY_WIDTH(18, 30) };

// (cos, sin, 0) from 0 to 45 degrees, by Taylor's series.
static Vec3 first_octant(real degrees) {
    if (degrees == 45)
        return (Vec3){sqrt(REAL(0.5)), sqrt(REAL(0.5)), 0};
    if (degrees == 30)
        return (Vec3){sqrt(REAL(0.75)), 0.5, 0};
    real x = degrees * RADIANS_PER_DEGREE, cosine = 1, sine = 1;
    for (int n = POWER_MAX; n > 0; n -= 2) {
        cosine = 1 - cosine * x * x / (n * (n - 1));
        sine = 1 - sine * x * x / (n * (n + 1));
    }
    return (Vec3){cosine, x * sine, 0};
}

Vec3 angle_direction(real degrees) {
    real within_turn = fmod(fabs(degrees), 360), within_quarter = fmod(within_turn, 90);
    Vec3 v = first_octant(smaller(within_quarter, 90 - within_quarter));
    if (within_quarter > 45)
        v = (Vec3){v.y, v.x, 0};
    for (int quarters = (int)((within_turn - within_quarter) / 90); quarters > 0; quarters--)
        v = (Vec3){-v.y, v.x, 0};
    return degrees < 0 ? (Vec3){v.x, -v.y, 0} : v;
}

// Adding zero takes the sign off -0, which atan2 would heed.
real angle_of(Vec3 v) {
    return atan2(v.y + 0.0, v.x + 0.0) / RADIANS_PER_DEGREE;
}

real angle_between(Vec3 a, Vec3 b) {
    return atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b)) / RADIANS_PER_DEGREE;
}
