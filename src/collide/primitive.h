// The simple shapes that surfaces are decomposed into and stored as. They yield their features on demand.
#ifndef COLLIDE_PRIMITIVE_H
#define COLLIDE_PRIMITIVE_H

#include "collide/feature.h"
#include "math/aabb.h"
#include "math/pose.h"
#include "scene/period.h"
#include "scene/surface.h"

typedef enum {
    PRIMITIVE_PLANE,
    PRIMITIVE_LINE_SEGMENT, // 2D
    PRIMITIVE_CIRCLE,       // 2D
    PRIMITIVE_ARC,          // 2D: up to a quarter of a circle
    PRIMITIVE_TRIANGLE,
    PRIMITIVE_SPHERE,
    PRIMITIVE_CAPSULE,
    PRIMITIVE_CURVE, // a piece of one: 2D, or revolved
} PrimitiveKind;

typedef struct {
    PrimitiveKind kind;
    uint32_t surface; // its place in the scene
    uint32_t index;   // which primitive of that surface
    uint32_t face;    // which line segment, side or triangle, from 1; 0 if the surface is all one
    uint32_t mover;   // 0 if it is fixed; else its place, from 1, among the movers of its layer
    uint32_t body;    // the same for movers that move as one rigid body; 0 if it is fixed
    union {
        struct {
            Vec3 corner[3], normal; // a plane has one corner, a line segment two
        } flat;
        struct {
            real radius;
            Vec3 centre, from, to; // unit directions to the ends of an arc, counter-clockwise
        } round;
        struct {
            Vec3 end[2];
            real radius;
        } capsule;
        struct {
            const CurvePiece *piece;
            bool revolved;
            Vec3 origin, across, up; // where the piece's plane has its origin, and its x and y axes
        } curve;
    };
} Primitive;

typedef ARRAY(Primitive) Primitives;

// False if it has no length, or no area to rounding. The front of a line segment is on its left.
bool primitive_line_segment(Vec3 from, Vec3 to, Primitive *primitive);
bool primitive_triangle(Vec3 a, Vec3 b, Vec3 c, Primitive *primitive);

// True of the 2D kinds, which run without end along z. A plane is not one of them.
static inline bool primitive_is_planar(const Primitive *primitive) {
    const PrimitiveKind kind = primitive->kind;
    return kind == PRIMITIVE_LINE_SEGMENT || kind == PRIMITIVE_CIRCLE || kind == PRIMITIVE_ARC ||
           (kind == PRIMITIVE_CURVE && !primitive->curve.revolved);
}

// True of a primitive that has a `flat` normal and corners.
static inline bool primitive_is_polygon(const Primitive *primitive) {
    return primitive->kind == PRIMITIVE_TRIANGLE || primitive->kind == PRIMITIVE_LINE_SEGMENT;
}

// True if a ball that leaves this side of it in a straight line cannot meet it again.
static inline bool primitive_is_convex_from(const Primitive *primitive, real side) {
    return primitive->kind != PRIMITIVE_ARC && primitive->kind != PRIMITIVE_CURVE &&
           (side > 0 || (primitive->kind != PRIMITIVE_CIRCLE && primitive->kind != PRIMITIVE_SPHERE));
}

static inline Vec3 primitive_arc_end(const Primitive *primitive, Vec3 direction) {
    return vec3_madd(primitive->round.centre, direction, primitive->round.radius);
}

// Where a point of a curve's plane lies, before it is revolved.
static inline Vec3 primitive_curve_point(const Primitive *primitive, Vec3 point) {
    return vec3_madd(vec3_madd(primitive->curve.origin, primitive->curve.across, point.x),
                     primitive->curve.up, point.y);
}

// Negative if the first comes earlier in the scene, positive if later.
static inline int primitive_compare(const Primitive *a, const Primitive *b) {
    return COMPARE_OR(a->surface, b->surface, COMPARE(a->index, b->index));
}

int primitive_feature_count(const Primitive *primitive);

// A meridian: the profile of a revolved feature in one direction from the axis, extruded. Its index holds
// that direction, to about 1e-8 radians.
void primitive_meridian(const Primitive *primitive, int index, Vec3 outward, Feature *feature);

bool primitive_is_meridian(const Primitive *primitive, int index);

// Feature 0 is the main one. Except on a capsule, the others lie on its border. Past their count, a circle or
// a sphere has the sides of the square or the cube round it, and a revolved curve has its meridians.
void primitive_feature(const Primitive *primitive, int index, Feature *feature);

Aabb primitive_aabb(const Primitive *primitive);

// How far a circle of radius 1 about this unit axis reaches along x, y and z: sqrt(1 - axis^2) for each.
static inline Vec3 circle_extent(Vec3 axis) {
    const Vec3 square = vec3_times(axis, axis);
    return (Vec3){sqrt(square.y + square.z), sqrt(square.x + square.z), sqrt(square.x + square.y)};
}

// The pose must not tilt a 2D primitive.
void primitive_place(Primitive *primitive, Pose pose);

// A plane that the whole of a polygon lies on or behind: a cheap proof that it is out of reach. In a fine
// mesh the boxes of hundreds of slivers can overlap the ball, and all but two or three are ruled out so.
// It faces this point, from about the nearest part of a triangle or a line segment. Its normal is zero if
// there is none, so that every point lies on it.
Plane separating_plane(const Primitive *polygon, Vec3 point);

// One of the primitives that a surface is made of. False for a line segment without length or a triangle
// without area, which are left out of the scene. The primitive is in the surface's pose, unless that surface
// has its own frame.
bool decompose_surface(const Surface *surfaces, uint32_t surface, uint32_t index, Primitive *primitive);

// Adds all those of the surface to the list.
void primitives_add(Primitives *list, const Surface *surfaces, uint32_t surface);

// One primitive as it was given, whatever the surface's pose, and without its place in the scene.
bool surface_primitive(const Surface *surface, size_t index, Primitive *primitive);

// The box round all the primitives as they were given: all of space for a plane.
Aabb surface_own_box(const Surface *surface);

// The centre of the surface's box as it was given, or a plane's own point.
Vec3 default_pivot(const Surface *surface);

// A periodic scene is stored as far as this many periods from the origin, and a ball that would reach further
// is moved back by whole periods.
#define STORED_PERIODS 1

#endif
