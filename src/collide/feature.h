// The only shapes that contact code knows: a plane, a cylinder or a sphere, fenced in by half-spaces.
// An edge is a cylinder of radius 0 and a corner is a sphere of radius 0.
#ifndef COLLIDE_FEATURE_H
#define COLLIDE_FEATURE_H

#include "math/vec3.h"

typedef enum { FEATURE_PLANE, FEATURE_CYLINDER, FEATURE_SPHERE } FeatureShape;

// A face is bordered by edges and an edge by corners.
typedef enum { RANK_VERTEX, RANK_EDGE, RANK_FACE } FeatureRank;

// The side of a plane that its normal points to.
typedef struct {
    Vec3 origin, normal;
} VoronoiPlane;

// Negative outside it.
static inline real voronoi_depth(const VoronoiPlane *plane, Vec3 point) {
    return vec3_dot(plane->normal, vec3_sub(point, plane->origin));
}

enum { VORONOI_PLANES_MAX = 3 };

typedef struct {
    FeatureShape shape;
    FeatureRank rank;
    bool two_sided; // the ball can be behind it or inside it: any face, until a plane is turned to the ball
    Vec3 origin;
    Vec3 axis;   // the normal of a flat feature, the direction of a cylinder, zero for a sphere
    real radius; // of a round feature
    real length; // of a flat feature: how far apart the points are that gave its normal
    int voronoi_count;
    VoronoiPlane
        voronoi[VORONOI_PLANES_MAX]; // the feature is only the nearest thing to points inside all of them
} Feature;

// A point as a feature sees it, fences aside.
typedef struct {
    real height;    // in front of a flat feature, or outside a round one
    Vec3 normal;    // the direction in which the height grows
    real curvature; // of the surface of that height
} SignedDistance;

SignedDistance feature_distance(const Feature *feature, Vec3 point);

// The side, +1 or -1, from which a point at this height would touch the feature.
static inline real feature_side(const Feature *feature, real height) {
    return feature->two_sided && height < 0 ? -1 : 1;
}

static inline real feature_side_of(const Feature *feature, Vec3 point) {
    return feature_side(feature, feature_distance(feature, point).height);
}

// True if the point is inside all the fences, or outside by no more than the slack, which may be negative.
bool feature_region_contains(const Feature *feature, Vec3 point, real tolerance);

// True of an edge or a corner, which has no surface of its own.
static inline bool feature_is_sharp(const Feature *feature) {
    return feature->shape != FEATURE_PLANE && feature->radius == 0;
}

// True if the two are parts of one surface, given by the same numbers.
bool feature_same_surface(const Feature *a, const Feature *b);

#endif
