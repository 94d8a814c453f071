#include "collide/curve/profile.h"

// Within this share of its chord from a pole, a surface is a sphere to rounding.
#define UMBILIC (1024 * ROUNDING)

// A point, in the plane of the profile that passes through it.
typedef struct {
    Vec3 offset;  // from the anchor
    Vec3 outward; // the x axis of that plane
    real ring;    // how far it is from the axis
} Meridian;

// The change of the distance from the axis is found without cancellation, so a tiny ball on a wide rim keeps
// its digits.
static inline Meridian meridian_of(const Feature *feature, Vec3 point) {
    const Profile *profile = &feature->profile;
    const Vec3 shift = vec3_sub(point, feature->origin);
    const real across = vec3_dot(shift, profile->across),
               y = profile->base.y + vec3_dot(shift, feature->axis);
    if (!profile->revolved)
        return (Meridian){{profile->base.x + across, y, 0}, profile->across, INFINITY};
    const Vec3 sideways = vec3_cross(profile->across, feature->axis);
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

static inline Vec3 in_space(const Feature *feature, const Meridian *meridian, Vec3 direction) {
    return vec3_madd(vec3_scale(meridian->outward, direction.x), feature->axis, direction.y);
}

// Its normal is in the plane of the profile.
static inline SignedDistance distance_in_plane(const CurvePiece *piece, Vec3 offset) {
    if (piece) {
        const CurveFoot foot = piece_foot(piece, offset);
        return (SignedDistance){foot.height, turn_left(foot.at.tangent), -foot.at.curvature / foot.stretch};
    }
    const real distance = vec3_length(offset);
    return distance > 0 ? (SignedDistance){distance, vec3_divide(offset, distance), 1 / distance}
                        : (SignedDistance){0, vec3_axis(1), 0};
}

ProfileShape profile_shape(const Feature *feature, Vec3 point) {
    const CurvePiece *piece = feature->profile.piece;
    const Meridian meridian = meridian_of(feature, point);
    const SignedDistance flat = distance_in_plane(piece, meridian.offset);
    const bool is_at_pole = piece && piece->has_pole && meridian.ring <= UMBILIC * piece->chord;
    return (ProfileShape){{flat.value, in_space(feature, &meridian, flat.normal), flat.curvature},
                          vec3_cross(meridian.outward, feature->axis),
                          is_at_pole          ? flat.curvature
                          : meridian.ring > 0 ? flat.normal.x / meridian.ring
                                              : 0};
}

Vec3 profile_offset(const Feature *feature, Vec3 point) {
    return meridian_of(feature, point).offset;
}

// A pole is no boundary.
RegionDepth profile_region_depth(const Feature *feature, Vec3 point) {
    const CurvePiece *piece = feature->profile.piece;
    const Meridian meridian = meridian_of(feature, point);
    const CurveFoot foot = piece_foot(piece, meridian.offset);
    const real width = piece->span.end - piece->span.begin;
    const real after = piece->has_pole && piece->span.begin == 0 ? INFINITY : foot.at.u - piece->span.begin,
               before = piece->has_pole && piece->span.end == 0 ? INFINITY : piece->span.end - foot.at.u;
    const real nearer = smaller(after, before), share = piece->has_pole ? 0 : larger(nearer, 0) / width;
    return (RegionDepth){
        nearer * (1 - share) * foot.at.speed * foot.stretch - fabs(foot.beyond),
        in_space(feature, &meridian,
                 vec3_scale(foot.at.tangent, after < before ? 1 - 2 * share : 2 * share - 1))};
}

bool profile_surrounds(const Feature *feature, Vec3 point, real tolerance) {
    const Meridian meridian = meridian_of(feature, point);
    return meridian.ring <= tolerance &&
           fabs(distance_in_plane(feature->profile.piece, meridian.offset).normal.x) > ANGLE_TOLERANCE_MAX;
}

void profile_rebase(Feature *feature, Vec3 point) {
    const Meridian meridian = meridian_of(feature, point);
    feature->origin = VEC3_ZERO;
    feature->profile.across = meridian.outward;
    feature->profile.base = meridian.offset;
    feature->profile.ring = meridian.ring;
}
