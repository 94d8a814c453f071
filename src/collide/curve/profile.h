// A profile feature: a piece of a plane curve, or one point, that is revolved about an axis or runs on
// straight. The distance to it is the 2D distance in the plane of the profile that passes through the point.
#ifndef COLLIDE_CURVE_PROFILE_H
#define COLLIDE_CURVE_PROFILE_H

#include "collide/feature.h"

// How the surface on which the distance is constant bends, besides the curvature in the plane of the profile.
typedef struct {
    SignedDistance distance;
    Vec3 axis;            // at right angles to that plane
    real axial_curvature; // along it
} ProfileShape;

ProfileShape profile_shape(const Feature *feature, Vec3 point);

// Where a point lies in the plane of the profile, from the anchor.
Vec3 profile_offset(const Feature *feature, Vec3 point);

typedef struct {
    real depth;  // negative outside
    Vec3 inward; // about its gradient
} RegionDepth;

// How deep a point is in the Voronoi region of a face, where its foot lies on the piece. It is a distance
// near the ends, and smooth between them.
RegionDepth profile_region_depth(const Feature *feature, Vec3 point);

// True if the point is on the axis, to this tolerance, and so equally near to a whole ring of the feature.
bool profile_surrounds(const Feature *feature, Vec3 point, real tolerance);

// Moves the origin of the coordinates to this point.
void profile_rebase(Feature *feature, Vec3 point);

#endif
