// The only shapes that contact code knows: a plane, a cylinder, a sphere or a profile, each with the Voronoi
// region in which it is the nearest part of its primitive. An edge is a cylinder of radius 0, and a vertex a
// sphere. The tolerances of the distance to them come first.
#ifndef COLLIDE_FEATURE_H
#define COLLIDE_FEATURE_H

#include "scene/curve.h"

// Lengths, as multiples of the length tolerance.
#define TOUCH_TOLERANCES 2 // a gap this small is a touch: the errors of both the arrival and the gap
#define AXIS_TOLERANCES 4  // a ball this near the axis of a revolved surface touches it all round, if at all
#define HOP_TOLERANCES 8   // a lower hop cannot be told from touching, so searches also reach this far
#define CORRECTION_TOLERANCES 32  // the largest correction of a position: far short of crossing a thin wall
#define PENETRATION_TOLERANCES 64 // half the RESOLUTION: the solver has failed if the ball is deeper in
#define FILLED_TOLERANCES 256     // a shell with less room than this round the ball gives no usable normal

// A position is corrected to within this share of the length tolerance, so that it then tests as touching.
#define CORRECTION_ACCURACY 0.25

// A reversal of a distance by less than this share of the length tolerance is rounding.
#define TURN_SHARE 0.25

// The widest angle, in radians, by which a normal counts as uncertain, however small its feature.
#define ANGLE_TOLERANCE_MAX (REAL_SQRT_EPSILON / 16)

// How many times the size of the scene a trajectory's terms may be before their rounding exceeds the length
// tolerance.
#define FAR_AWAY (ROUNDING / REAL_EPSILON)

// A profile feature: a piece of a plane curve, or one point, that is revolved about an axis or extruded. The
// distance to it is the 2D distance in the plane of the profile that passes through the point.
typedef struct {
    const CurvePiece *piece; // NULL for a circular edge
    bool revolved;
    Vec3 origin;
    Vec3 across, up; // the axes of the plane of the profile through the origin
    Vec3 base;       // where the origin lies in that plane, from the piece's anchor
    real ring;       // how far the origin is from the axis
} Profile;

typedef enum { FEATURE_PLANE, FEATURE_CYLINDER, FEATURE_SPHERE, FEATURE_PROFILE } FeatureShape;

// A face is bordered by edges and an edge by vertices.
typedef enum { RANK_VERTEX, RANK_EDGE, RANK_FACE } FeatureRank;

typedef struct {
    Vec3 origin, normal;
} Plane;

// How far the point is in front of the plane; negative behind.
static inline real plane_height(const Plane *plane, Vec3 point) {
    return vec3_dot(plane->normal, vec3_sub(point, plane->origin));
}

// The planes that bound a Voronoi region face in.
enum { VORONOI_PLANES_MAX = 3 };

typedef struct {
    FeatureShape shape;
    FeatureRank rank;
    int index;      // among those of its primitive
    bool two_sided; // the ball can be behind it or inside it: any face, until a plane is turned to the ball
    Vec3 origin;
    Vec3 axis;   // the normal of a plane, the direction of a cylinder, else zero
    real radius; // of a cylinder or a sphere
    real length; // of a plane or a curve: how far apart the points are that gave its normal
    real terms;  // of a moving feature, what the rounding in its pose is relative to; else 0
    int voronoi_count;
    union {
        Plane voronoi[VORONOI_PLANES_MAX];
        Profile profile; // which has no such planes, and an origin of its own
    };
} Feature;

// The signed distance from a feature to a point, whatever the Voronoi region, and the principal curvatures of
// its level surface there, positive where that is convex.
typedef struct {
    real value;           // positive in front of a plane, or outside a round feature
    Vec3 normal;          // its gradient
    real curvature;       // across the axis
    Vec3 axis;            // the direction in which a cylinder or a profile runs there
    real axial_curvature; // along that; 0 except on a revolved profile
} SignedDistance;

SignedDistance feature_distance(const Feature *feature, Vec3 point);

// The side, +1 or -1, from which a point at this signed distance would touch the feature.
static inline real feature_side(const Feature *feature, real distance) {
    return feature->two_sided && distance < 0 ? -1 : 1;
}

static inline real feature_side_of(const Feature *feature, Vec3 point) {
    return feature_side(feature, feature_distance(feature, point).value);
}

// True of the face of a curve, whose region is not bounded by planes.
static inline bool feature_is_curve(const Feature *feature) {
    return feature->shape == FEATURE_PROFILE && feature->profile.piece;
}

static inline bool feature_is_revolved(const Feature *feature) {
    return feature->shape == FEATURE_PROFILE && feature->profile.revolved;
}

// False if its Voronoi region is all of space.
static inline bool feature_is_bounded(const Feature *feature) {
    return feature->voronoi_count > 0 || feature_is_curve(feature);
}

typedef struct {
    int count;
    Plane planes[VORONOI_PLANES_MAX];
} VoronoiRegion;

// The planes that bound its region about this point.
VoronoiRegion feature_region_at(const Feature *feature, Vec3 point);

// True if the point is in the Voronoi region, or outside by no more than the margin, which may be negative.
bool feature_region_contains(const Feature *feature, Vec3 point, real margin);

// The length tolerance of a gap to the feature, in a scene of this size. Only an endless plane can be touched
// far outside the scene, where the coordinates are larger.
static inline real feature_tolerance(const Feature *feature, real size, Vec3 position) {
    const bool endless = feature->shape == FEATURE_PLANE && feature->voronoi_count == 0;
    size = larger(size, feature->terms);
    return ROUNDING * (endless ? larger(size, vec3_dot_terms(feature->axis, position)) : size);
}

// True of an edge or a vertex, which has no surface of its own.
static inline bool feature_is_sharp(const Feature *feature) {
    return feature->rank != RANK_FACE && feature->radius == 0;
}

// True if this side is hollow, and too tight for a ball of this radius to move in.
static inline bool feature_is_filled(const Feature *feature, real side, real radius, real tolerance) {
    const real room = radius + FILLED_TOLERANCES * tolerance;
    if (feature->shape != FEATURE_PROFILE)
        return side < 0 && feature->shape != FEATURE_PLANE && feature->radius < room;
    const CurvePiece *piece = feature->profile.piece;
    return piece && smaller(side * piece->curvatures[0], side * piece->curvatures[1]) * room > 1;
}

// True if the two are parts of one surface, given by the same numbers.
bool feature_same_surface(const Feature *a, const Feature *b);

void feature_place(Feature *feature, const Pose *pose);

// Moves the origin of the coordinates to this point, for distances alone.
void feature_rebase(Feature *feature, Vec3 point);

// Where a point lies in the plane of the profile, from the piece's anchor.
Vec3 profile_offset(const Profile *profile, Vec3 point);

// True if the point is on the axis, to this tolerance, and so equally near to a whole ring of the feature.
bool profile_surrounds(const Profile *profile, Vec3 point, real tolerance);

// A profile feature along a trajectory, on which neither its distance nor its region is a polynomial.
typedef struct {
    const Profile *profile;
    const Trajectory *path;
} ProfilePath;

// The distance, as a ScalarFunction on a ProfilePath; its rounding at s; and a bound on its slope.
Evaluation profile_path_distance(const void *context, real s);
real profile_path_noise(const ProfilePath *along, real s);
real profile_path_slope_bound(const ProfilePath *along, Interval interval);

// The same for a face, but on its hollow side the distance is to the piece between its ends. Where the path
// crosses the evolute, a foot comes or goes and the height over it jumps. This distance does not.
Evaluation profile_path_clamped_distance(const void *context, real s);

// Where the path is first this much further outside a face's region than it began; or INFINITY.
real profile_path_exit(const ProfilePath *along, real margin);

// Where a path that begins outside that region comes into it, within a finite interval; or INFINITY.
real profile_path_entry(const ProfilePath *along, Interval interval, real tolerance);

#endif
