#include "collide/feature.h"

// Of a point's distance along an axis: less than any rounding can resolve across it.
#define ON_AXIS (REAL_EPSILON / 16)

SignedDistance feature_distance(const Feature *feature, Vec3 point) {
    Vec3 offset = vec3_sub(point, feature->origin);
    if (feature->shape == FEATURE_PLANE)
        return (SignedDistance){vec3_dot(feature->axis, offset), feature->axis, 0};
    if (feature->shape == FEATURE_PROFILE) {
        const ProfileShape shape = profile_shape(&feature->profile, point);
        return (SignedDistance){shape.distance, shape.normal, shape.curvature};
    }
    // Twice: close to a long axis, the first pass leaves rounding that is not small beside the result.
    // Of a point on the axis it may leave nothing else, and that points along the axis.
    const real residue = ON_AXIS * fabs(vec3_dot(offset, feature->axis));
    offset = vec3_across(vec3_across(offset, feature->axis), feature->axis);
    real distance = vec3_length(offset);
    if (distance > residue)
        return (SignedDistance){distance - feature->radius, vec3_divide(offset, distance), 1 / distance};
    Vec3 any = vec3_across(vec3_axis(fabs(feature->axis.x) > 0.5 ? 1 : 0), feature->axis);
    return (SignedDistance){-feature->radius, vec3_unit(any), 0};
}

Vec3 feature_axis_at(const Feature *feature, Vec3 point) {
    return feature->shape == FEATURE_PROFILE ? profile_shape(&feature->profile, point).axis : feature->axis;
}

VoronoiRegion feature_region_at(const Feature *feature, Vec3 point) {
    VoronoiRegion region;
    region.count = feature->voronoi_count;
    for (int i = 0; i < region.count; i++)
        region.planes[i] = feature->voronoi[i];
    if (feature_is_curve(feature)) {
        const RegionDepth near = profile_region_depth(&feature->profile, point);
        const Vec3 inward = vec3_unit_or_zero(near.inward);
        if (!vec3_is_zero(inward))
            region.planes[region.count++] = (VoronoiPlane){vec3_madd(point, inward, -near.depth), inward};
    }
    return region;
}

bool feature_region_contains(const Feature *feature, Vec3 point, real margin) {
    if (feature_is_curve(feature))
        return profile_region_depth(&feature->profile, point).depth >= -margin;
    for (int i = 0; i < feature->voronoi_count; i++)
        if (voronoi_depth(&feature->voronoi[i], point) < -margin)
            return false;
    return true;
}

bool feature_same_surface(const Feature *a, const Feature *b) {
    return a->shape == b->shape && a->radius == b->radius && vec3_equal(a->origin, b->origin) &&
           vec3_equal(a->axis, b->axis) &&
           (a->shape != FEATURE_PROFILE || profiles_equal(&a->profile, &b->profile));
}

void feature_place(Feature *feature, const Pose *pose) {
    feature->origin = pose_point(pose, feature->origin);
    feature->axis = pose_direction(pose, feature->axis);
    if (feature->shape == FEATURE_PROFILE)
        profile_place(&feature->profile, pose);
    for (VoronoiPlane *plane = feature->voronoi; plane < feature->voronoi + feature->voronoi_count; plane++)
        *plane = (VoronoiPlane){pose_point(pose, plane->origin), pose_direction(pose, plane->normal)};
}

void feature_rebase(Feature *feature, Vec3 point) {
    if (feature->shape == FEATURE_PROFILE) {
        profile_rebase(&feature->profile, point);
        return;
    }
    feature->origin = vec3_sub(feature->origin, point);
    if (feature->shape == FEATURE_CYLINDER)
        feature->origin = vec3_across(vec3_across(feature->origin, feature->axis), feature->axis);
}
