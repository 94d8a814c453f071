#include "scene/curve/vertex.h"

// One is sought at so many points, short of the ends by this share.
enum { VERTEX_SAMPLES = 8 };
#define VERTEX_MARGIN 0x1p-12

// Its sign is that of the derivative of the curvature.
static Evaluation evaluate_curvature_slope(const void *context, real u) {
    Trajectory shape = *(const Trajectory *)context;
    trajectory_start_at(&shape, u);
    const Vec3 tangent = vec3_unit(shape.c[1]), second = vec3_divide(shape.c[2], vec3_length(shape.c[1])),
               third = vec3_divide(shape.c[3], vec3_length(shape.c[1]));
    return (Evaluation){vec3_cross(tangent, third).z -
                            2 * vec3_cross(tangent, second).z * vec3_dot(tangent, second),
                        NAN, REAL_SQRT_EPSILON * (vec3_length(third) + vec3_dot(second, second))};
}

real first_vertex(const Trajectory *shape) {
    Evaluation before = {0, 0, 0};
    real last = 0;
    for (int i = 0; i <= VERTEX_SAMPLES; i++) {
        const real u = (1 - VERTEX_MARGIN) * (2 * i - VERTEX_SAMPLES) / (real)VERTEX_SAMPLES;
        const Evaluation at = evaluate_curvature_slope(shape, u);
        if (fabs(at.value) <= at.noise)
            continue;
        if (before.value * at.value < 0)
            return root_find(evaluate_curvature_slope, shape, 0, (Interval){last, u});
        before = at, last = u;
    }
    return 1;
}
