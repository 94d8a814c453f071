#include "collide/feature.h"

#include "math/chebyshev.h"

// Within this share of its chord from a pole, a surface is a sphere to rounding.
#define UMBILIC (1024 * ROUNDING)

// A point is on a cylinder's axis if its distance across it is below this share of that along it.
#define ON_AXIS (REAL_EPSILON / 16)

// The depth in a region is no true distance, but it changes by less than this many times the way.
#define DEPTH_SLOPE_MAX 4

// A point, in the plane of the profile that passes through it.
typedef struct {
    Vec3 offset;  // from the anchor
    Vec3 outward; // the x axis of that plane
    real ring;    // how far it is from the axis
} Meridian;

// The distance r from the axis differs from that of the origin, r0, by (r^2 - r0^2) / (r + r0). That does not
// cancel, so a tiny ball on a wide rim keeps its digits.
static inline Meridian meridian_of(const Profile *profile, Vec3 point) {
    const Vec3 shift = vec3_sub(point, profile->origin);
    const real across = vec3_dot(shift, profile->across), y = profile->base.y + vec3_dot(shift, profile->up);
    if (!profile->revolved)
        return (Meridian){{profile->base.x + across, y, 0}, profile->across, INFINITY};
    const Vec3 sideways = vec3_cross(profile->across, profile->up);
    const real aside = vec3_dot(shift, sideways), along = profile->ring + across;
    const real ring = sqrt(along * along + aside * aside);
    if (ring == 0)
        return (Meridian){{profile->base.x - profile->ring, y, 0}, profile->across, 0};
    const real x =
        profile->base.x == profile->ring
            ? ring
            : profile->base.x + (across * (profile->ring + along) + aside * aside) / (ring + profile->ring);
    return (Meridian){
        {x, y, 0}, vec3_madd(vec3_scale(profile->across, along / ring), sideways, aside / ring), ring};
}

static inline Vec3 in_space(const Profile *profile, const Meridian *meridian, Vec3 direction) {
    return vec3_madd(vec3_scale(meridian->outward, direction.x), profile->up, direction.y);
}

// Within the plane of the profile. At height h over a foot of curvature k, the level curve has -k / (1 - k
// h).
static inline SignedDistance distance_in_plane(const CurvePiece *piece, Vec3 offset) {
    if (piece) {
        const CurveFoot foot = piece_foot(piece, offset);
        return (SignedDistance){foot.height, turn_left(foot.at.tangent),
                                .curvature = -foot.at.curvature / foot.stretch};
    }
    const real distance = vec3_length(offset);
    return distance > 0 ? (SignedDistance){distance, vec3_divide(offset, distance), .curvature = 1 / distance}
                        : (SignedDistance){.normal = vec3_axis(1)};
}

// By Meusnier's theorem, the curvature round the axis is normal.x / ring. At a pole that is 0 / 0.
static SignedDistance profile_distance(const Profile *profile, Vec3 point) {
    const CurvePiece *piece = profile->piece;
    const Meridian meridian = meridian_of(profile, point);
    SignedDistance distance = distance_in_plane(piece, meridian.offset);
    if (piece && piece->has_pole && meridian.ring <= UMBILIC * piece->chord)
        distance.axial_curvature = distance.curvature;
    else if (meridian.ring > 0)
        distance.axial_curvature = distance.normal.x / meridian.ring;
    distance.normal = in_space(profile, &meridian, distance.normal);
    distance.axis = vec3_cross(meridian.outward, profile->up);
    return distance;
}

Vec3 profile_offset(const Profile *profile, Vec3 point) {
    return meridian_of(profile, point).offset;
}

typedef struct {
    real depth;  // negative outside
    Vec3 inward; // about its gradient
} RegionDepth;

// How deep a point is in the Voronoi region of a face. With its foot at d from the nearer end of a span w,
//     depth = d (1 - d / w) x speed x stretch,
// which is a distance near the ends, and smooth between them. A pole is no boundary.
static RegionDepth profile_region_depth(const Profile *profile, Vec3 point) {
    const CurvePiece *piece = profile->piece;
    const Meridian meridian = meridian_of(profile, point);
    const CurveFoot foot = piece_foot(piece, meridian.offset);
    const real width = piece->span.end - piece->span.begin;
    const real after = piece->has_pole && piece->span.begin == 0 ? INFINITY : foot.at.u - piece->span.begin,
               before = piece->has_pole && piece->span.end == 0 ? INFINITY : piece->span.end - foot.at.u;
    const real nearer = smaller(after, before), share = piece->has_pole ? 0 : larger(nearer, 0) / width;
    return (RegionDepth){
        nearer * (1 - share) * foot.at.speed * foot.stretch - fabs(foot.beyond),
        in_space(profile, &meridian,
                 vec3_scale(foot.at.tangent, after < before ? 1 - 2 * share : 2 * share - 1))};
}

bool profile_surrounds(const Profile *profile, Vec3 point, real tolerance) {
    const Meridian meridian = meridian_of(profile, point);
    return meridian.ring <= tolerance &&
           fabs(distance_in_plane(profile->piece, meridian.offset).normal.x) > ANGLE_TOLERANCE_MAX;
}

SignedDistance feature_distance(const Feature *feature, Vec3 point) {
    Vec3 offset = vec3_sub(point, feature->origin);
    if (feature->shape == FEATURE_PLANE)
        return (SignedDistance){vec3_dot(feature->axis, offset), feature->axis, 0, feature->axis, 0};
    if (feature->shape == FEATURE_PROFILE)
        return profile_distance(&feature->profile, point);
    // It is projected twice: close to a long axis, the first pass leaves rounding that is not small beside
    // the result. Of a point on the axis it may leave nothing but rounding, which points along the axis.
    const real residue = ON_AXIS * fabs(vec3_dot(offset, feature->axis));
    offset = vec3_across(vec3_across(offset, feature->axis), feature->axis);
    real distance = vec3_length(offset);
    if (distance > residue)
        return (SignedDistance){distance - feature->radius, vec3_divide(offset, distance), 1 / distance,
                                feature->axis, 0};
    Vec3 any = vec3_across(vec3_axis(fabs(feature->axis.x) > 0.5 ? 1 : 0), feature->axis);
    return (SignedDistance){-feature->radius, vec3_unit(any), 0, feature->axis, 0};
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
            region.planes[region.count++] = (Plane){vec3_madd(point, inward, -near.depth), inward};
    }
    return region;
}

bool feature_region_contains(const Feature *feature, Vec3 point, real margin) {
    if (feature_is_curve(feature))
        return profile_region_depth(&feature->profile, point).depth >= -margin;
    for (int i = 0; i < feature->voronoi_count; i++)
        if (plane_height(&feature->voronoi[i], point) < -margin)
            return false;
    return true;
}

static bool profiles_equal(const Profile *a, const Profile *b) {
    return a->piece == b->piece && a->revolved == b->revolved && a->ring == b->ring &&
           vec3_equal(a->origin, b->origin) && vec3_equal(a->across, b->across) && vec3_equal(a->up, b->up);
}

bool feature_same_surface(const Feature *a, const Feature *b) {
    return a->shape == b->shape && a->radius == b->radius && vec3_equal(a->origin, b->origin) &&
           vec3_equal(a->axis, b->axis) &&
           (a->shape != FEATURE_PROFILE || profiles_equal(&a->profile, &b->profile));
}

void feature_place(Feature *feature, const Pose *pose) {
    feature->origin = pose_point(pose, feature->origin);
    feature->axis = pose_direction(pose, feature->axis);
    if (feature->shape == FEATURE_PROFILE) {
        feature->profile.origin = pose_point(pose, feature->profile.origin);
        feature->profile.across = pose_direction(pose, feature->profile.across);
        feature->profile.up = pose_direction(pose, feature->profile.up);
    }
    for (Plane *plane = feature->voronoi; plane < feature->voronoi + feature->voronoi_count; plane++)
        *plane = (Plane){pose_point(pose, plane->origin), pose_direction(pose, plane->normal)};
}

void feature_rebase(Feature *feature, Vec3 point) {
    if (feature->shape == FEATURE_PROFILE) {
        const Meridian meridian = meridian_of(&feature->profile, point);
        feature->profile.origin = VEC3_ZERO;
        feature->profile.across = meridian.outward;
        feature->profile.base = meridian.offset;
        feature->profile.ring = meridian.ring;
        return;
    }
    feature->origin = vec3_sub(feature->origin, point);
    if (feature->shape == FEATURE_CYLINDER)
        feature->origin = vec3_across(vec3_across(feature->origin, feature->axis), feature->axis);
}

// A profile along a trajectory.

real profile_path_noise(const ProfilePath *along, real s) {
    return REAL_EPSILON *
           (vec3_largest(trajectory_terms(along->path, s)) + vec3_largest(along->profile->origin));
}

// The bound is the path's speed by s, without its motion along an extruded surface.
real profile_path_slope_bound(const ProfilePath *along, Interval interval) {
    const Profile *profile = along->profile;
    const real half = (interval.end - interval.begin) / 2;
    Vec3 slope = trajectory_derivative(along->path, interval.begin + half);
    if (!profile->revolved)
        slope = vec3_across(slope, vec3_cross(profile->across, profile->up));
    return vec3_length(slope) + 2 * half * vec3_length(trajectory_quadratic_bound(along->path));
}

Evaluation profile_path_distance(const void *context, real s) {
    const ProfilePath *along = context;
    const SignedDistance distance = profile_distance(along->profile, trajectory_position(along->path, s));
    return (Evaluation){distance.value, vec3_dot(distance.normal, trajectory_derivative(along->path, s)),
                        profile_path_noise(along, s)};
}

Evaluation profile_path_clamped_distance(const void *context, real s) {
    const ProfilePath *along = context;
    const CurvePiece *piece = along->profile->piece;
    const Meridian meridian = meridian_of(along->profile, trajectory_position(along->path, s));
    const CurveFoot foot = piece_foot(piece, meridian.offset);
    const bool is_hollow = foot.height * piece->curvatures[0] > 0 || foot.height * piece->curvatures[1] > 0;
    real distance =
        is_hollow && (foot.at.u < piece->span.begin || foot.at.u > piece->span.end) ? INFINITY : foot.height;
    Vec3 normal = turn_left(foot.at.tangent);
    for (int end = 0; is_hollow && end < 2; end++) {
        const Vec3 way = vec3_sub(meridian.offset, end ? piece_last(piece) : piece->first);
        if (vec3_length(way) < fabs(distance)) {
            distance = copysign(vec3_length(way), foot.height);
            normal = vec3_scale(vec3_unit_or_zero(way), copysign(1, distance));
        }
    }
    return (Evaluation){
        distance,
        vec3_dot(in_space(along->profile, &meridian, normal), trajectory_derivative(along->path, s)),
        profile_path_noise(along, s)};
}

static Evaluation evaluate_depth(const void *context, real s) {
    const ProfilePath *along = context;
    const RegionDepth region = profile_region_depth(along->profile, trajectory_position(along->path, s));
    return (Evaluation){region.depth, vec3_dot(region.inward, trajectory_derivative(along->path, s)),
                        profile_path_noise(along, s)};
}

// `sense` is +1 for where the depth first rises above the level, and -1 for where it falls below.
static real first_passing(const ProfilePath *along, Interval interval, real level, real sense,
                          real tolerance) {
    const real slope_bound = DEPTH_SLOPE_MAX * profile_path_slope_bound(along, interval);
    while (interval.begin < interval.end) {
        Partition partition;
        turning_points(&(TurningQuery){evaluate_depth, along, interval, TURN_SHARE * tolerance, slope_bound,
                                       fabs(level)},
                       &partition);
        for (int i = 0; i < partition.count; interval.begin = partition.end[i++])
            if (sense * (evaluate_depth(along, partition.end[i]).value - level) > 0)
                return root_find(evaluate_depth, along, level, (Interval){interval.begin, partition.end[i]});
    }
    return INFINITY;
}

// An s by which an endless parabola is below this depth, or 0 if it never is.
static real endless_horizon(const ProfilePath *along, real level) {
    const Trajectory *path = along->path;
    const real chord = along->profile->piece->chord;
    if (profile_path_slope_bound(along, (Interval){0, 1}) == 0)
        return 0;
    real s =
        chord / (vec3_length(path->c[1]) + (path->degree > 1 ? sqrt(chord * vec3_length(path->c[2])) : 0));
    while (s < RANGE_MAX && evaluate_depth(along, s).value >= level)
        s *= 2;
    return s < RANGE_MAX ? s : 0;
}

real profile_path_exit(const ProfilePath *along, real margin) {
    if (along->path->degree == 0)
        return INFINITY;
    const real level = smaller(evaluate_depth(along, 0).value, 0) - margin;
    const real end = isinf(along->path->end) ? endless_horizon(along, level) : along->path->end;
    return first_passing(along, (Interval){0, end}, level, -1, margin);
}

real profile_path_entry(const ProfilePath *along, Interval interval, real tolerance) {
    return evaluate_depth(along, interval.begin).value < -tolerance
               ? first_passing(along, interval, 0, 1, tolerance)
               : INFINITY;
}
