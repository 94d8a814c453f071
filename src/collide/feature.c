#include "collide/feature.h"

SignedDistance feature_distance(const Feature *feature, Vec3 point) {
    Vec3 offset = vec3_sub(point, feature->origin);
    if (feature->shape == FEATURE_PLANE)
        return (SignedDistance){vec3_dot(feature->axis, offset), feature->axis, 0};
    // Twice: close to a long axis, the first pass leaves rounding that is not small beside the result.
    offset = vec3_across(vec3_across(offset, feature->axis), feature->axis);
    real distance = vec3_length(offset);
    if (distance > 0)
        return (SignedDistance){distance - feature->radius, vec3_divide(offset, distance), 1 / distance};
    Vec3 any = vec3_across(vec3_axis(fabs(feature->axis.x) > 0.5 ? 1 : 0), feature->axis);
    return (SignedDistance){-feature->radius, vec3_unit(any), 0};
}

bool feature_region_contains(const Feature *feature, Vec3 point, real margin) {
    for (int i = 0; i < feature->voronoi_count; i++)
        if (voronoi_depth(&feature->voronoi[i], point) < -margin)
            return false;
    return true;
}

bool feature_same_surface(const Feature *a, const Feature *b) {
    return a->shape == b->shape && a->radius == b->radius && vec3_equal(a->origin, b->origin) &&
           vec3_equal(a->axis, b->axis);
}

void feature_place(Feature *feature, const Pose *pose) {
    feature->origin = pose_point(pose, feature->origin);
    feature->axis = pose_direction(pose, feature->axis);
    for (VoronoiPlane *plane = feature->voronoi; plane < feature->voronoi + feature->voronoi_count; plane++)
        *plane = (VoronoiPlane){pose_point(pose, plane->origin), pose_direction(pose, plane->normal)};
}
