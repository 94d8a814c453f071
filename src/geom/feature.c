#include "geom/feature.h"

Elevation feature_elevation(const Feature *feature, Vec3 point) {
    Vec3 offset = vec3_sub(point, feature->origin);
    if (feature->shape == FEATURE_FLAT)
        return (Elevation){vec3_dot(feature->axis, offset), feature->axis, 0};
    // Twice: close to a long axis, the first pass leaves rounding that is not small beside the result.
    offset = vec3_across(vec3_across(offset, feature->axis), feature->axis);
    double distance = vec3_length(offset);
    if (distance > 0)
        return (Elevation){distance - feature->radius, vec3_divide(offset, distance), 1 / distance};
    Vec3 any = vec3_across(vec3_axis(fabs(feature->axis.x) > 0.5 ? 1 : 0), feature->axis);
    return (Elevation){-feature->radius, vec3_unit(any), 0};
}

bool feature_covers(const Feature *feature, Vec3 point, double slack) {
    for (int i = 0; i < feature->fence_count; i++)
        if (fence_depth(&feature->fences[i], point) < -slack)
            return false;
    return true;
}

bool feature_same_surface(const Feature *a, const Feature *b) {
    return a->shape == b->shape && a->radius == b->radius && vec3_equal(a->origin, b->origin) &&
           vec3_equal(a->axis, b->axis);
}
