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

// Without the axis, and with a normal that is in the plane of the profile.
static inline ProfileShape shape_in_plane(const CurvePiece *piece, Vec3 offset) {
    if (piece) {
        const CurveFoot foot = piece_foot(piece, offset);
        return (ProfileShape){foot.height, turn_left(foot.at.tangent),
                              .curvature = -foot.at.curvature / foot.stretch};
    }
    const real distance = vec3_length(offset);
    return distance > 0 ? (ProfileShape){distance, vec3_divide(offset, distance), .curvature = 1 / distance}
                        : (ProfileShape){.normal = vec3_axis(1)};
}

ProfileShape profile_shape(const Profile *profile, Vec3 point) {
    const CurvePiece *piece = profile->piece;
    const Meridian meridian = meridian_of(profile, point);
    ProfileShape shape = shape_in_plane(piece, meridian.offset);
    if (piece && piece->has_pole && meridian.ring <= UMBILIC * piece->chord)
        shape.axial_curvature = shape.curvature;
    else if (meridian.ring > 0)
        shape.axial_curvature = shape.normal.x / meridian.ring;
    shape.normal = in_space(profile, &meridian, shape.normal);
    shape.axis = vec3_cross(meridian.outward, profile->up);
    return shape;
}

Vec3 profile_offset(const Profile *profile, Vec3 point) {
    return meridian_of(profile, point).offset;
}

// A pole is no boundary.
RegionDepth profile_region_depth(const Profile *profile, Vec3 point) {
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
           fabs(shape_in_plane(profile->piece, meridian.offset).normal.x) > ANGLE_TOLERANCE_MAX;
}

bool profiles_equal(const Profile *a, const Profile *b) {
    return a->piece == b->piece && a->revolved == b->revolved && a->ring == b->ring &&
           vec3_equal(a->origin, b->origin) && vec3_equal(a->across, b->across) && vec3_equal(a->up, b->up);
}

void profile_place(Profile *profile, const Pose *pose) {
    profile->origin = pose_point(pose, profile->origin);
    profile->across = pose_direction(pose, profile->across);
    profile->up = pose_direction(pose, profile->up);
}

void profile_rebase(Profile *profile, Vec3 point) {
    const Meridian meridian = meridian_of(profile, point);
    profile->origin = VEC3_ZERO;
    profile->across = meridian.outward;
    profile->base = meridian.offset;
    profile->ring = meridian.ring;
}
