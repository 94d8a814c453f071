// A profile feature: a piece of a plane curve, or one point, that is revolved about an axis or runs on
// straight. The distance to it is the 2D distance in the plane of the profile that passes through the point.
#ifndef COLLIDE_PROFILE_H
#define COLLIDE_PROFILE_H

#include "collide/tolerance.h"
#include "scene/curve/curve.h"

typedef struct {
    const CurvePiece *piece; // NULL for a circular edge
    bool revolved;
    Vec3 origin;
    Vec3 across, up; // the axes of the plane of the profile through the origin
    Vec3 base;       // where the origin lies in that plane, from the anchor
    real ring;       // how far the origin is from the axis
} Profile;

// At a point: the signed distance, its gradient, and how the surface on which it is constant bends.
typedef struct {
    real distance;
    Vec3 normal;
    real curvature;       // in the plane of the profile
    Vec3 axis;            // at right angles to that
    real axial_curvature; // along the axis
} ProfileShape;

ProfileShape profile_shape(const Profile *profile, Vec3 point);

// Where a point lies in the plane of the profile, from the anchor.
Vec3 profile_offset(const Profile *profile, Vec3 point);

typedef struct {
    real depth;  // negative outside
    Vec3 inward; // about its gradient
} RegionDepth;

// How deep a point is in the Voronoi region of a face, where its foot lies on the piece. It is a distance
// near the ends, and smooth between them.
RegionDepth profile_region_depth(const Profile *profile, Vec3 point);

// True if the point is on the axis, to this tolerance, and so equally near to a whole ring of the feature.
bool profile_surrounds(const Profile *profile, Vec3 point, real tolerance);

bool profiles_equal(const Profile *a, const Profile *b);

void profile_place(Profile *profile, const Pose *pose);

// Moves the origin of the coordinates to this point.
void profile_rebase(Profile *profile, Vec3 point);

// A profile feature along a trajectory, on which neither its distance nor its region is a polynomial.

typedef struct {
    const Profile *profile;
    const Trajectory *path;
} ProfilePath;

// A ScalarFunction on a ProfilePath.
Evaluation profile_path_distance(const void *context, real s);

// The monotonic intervals of that, as turning_points gives them, wherever it may be within reach.
void profile_path_partition(const ProfilePath *along, Interval interval, real reach, real tolerance,
                            Partition *partition);

typedef struct {
    real radius, reach; // of the ball; and that, with a margin
    bool face_alone;    // leave out where the ball is past the ends of the piece
    void (*visit)(void *context, Interval near);
    void *context;
} NearQuery;

// Visits, in order, the parts of a finite interval on which the ball may be within reach of a piece. They are
// found by conservative advancement from both ends.
void profile_path_visit_near(const ProfilePath *face, Interval interval, const NearQuery *query);

// Where the path is first this much further outside a face's region than it began; or INFINITY.
real profile_path_exit(const ProfilePath *along, real margin);

// Where a path that begins outside that region comes into it, within a finite interval; or INFINITY.
real profile_path_entry(const ProfilePath *along, Interval interval, real tolerance);

#endif
