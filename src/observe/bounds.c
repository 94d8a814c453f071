#include "observe/bounds.h"

#include "collide/tolerance.h"

BoundsExit bounds_exit(Aabb bounds, const Trajectory *path, real margin) {
    BoundsExit first = {INFINITY, 0, 0};
    for (int side = 0; side < 6 && !aabb_is_everywhere(bounds); side++) {
        const int axis = side / 2;
        const real coordinate = vec3_get(side % 2 ? bounds.max : bounds.min, axis);
        if (isinf(coordinate))
            continue;
        const real size = larger(fabs(vec3_get(bounds.min, axis)), fabs(vec3_get(bounds.max, axis)));
        Poly inside;
        trajectory_above_plane(path, vec3_scale(vec3_axis(axis), coordinate),
                               vec3_scale(vec3_axis(axis), side % 2 ? -1 : 1), &inside);
        real s = poly_first_dip(&inside, margin + TOUCH_TOLERANCES * ROUNDING * size, path->end).begin;
        if (s < first.s)
            first = (BoundsExit){s, axis, coordinate};
    }
    return first;
}
