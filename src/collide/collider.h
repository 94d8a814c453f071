// The geometry as one ball meets it. Only the breakage and the cache change in a run.
#ifndef COLLIDE_COLLIDER_H
#define COLLIDE_COLLIDER_H

#include "collide/geometry.h"
#include "scene/breakage.h"
#include "scene/shot.h"

// The sphere that collides.
typedef struct {
    real radius;
    real hop_margin; // a length that is added to the tolerance, to tell a hop from a touch
} BallShape;

typedef struct {
    const Geometry *geometry;
    BallShape shape;
    Feature *planes;    // the solid ones, each turned to face the ball, which never gets to its other side;
                        // fixed ones first
    Material material;  // where a surface has none of its own
    bool has_friction;  // on some solid surface
    real time_limit;    // past which moving surfaces are not searched
    Breakage breakage;  // which the driver sets
    FrameCache *frames; // NULL without movers
} Collider;

void collider_open(Collider *collider, const Geometry *geometry, const Shot *shot, BallShape shape);
void collider_close(Collider *collider);

// The size of the scene, which the length tolerance is relative to, at the start of a run.
static inline real collider_size(const Collider *collider) {
    return larger(collider->geometry->solids.size, collider->shape.radius);
}

// Planes alone give a scene no size. It is then the largest term, along the normal, of any position at which
// the ball has touched one.
static inline bool collider_size_grows(const Collider *collider) {
    return collider->geometry->solids.size == 0;
}

static inline real collider_grown_size(const Collider *collider, real size, real terms) {
    return collider_size_grows(collider) ? larger(size, terms) : size;
}

static inline Material collider_material(const Collider *collider, const Primitive *primitive) {
    return surface_material(geometry_surface(collider->geometry, primitive), &collider->material);
}

static inline bool collider_is_gone(const Collider *collider, const Primitive *primitive) {
    return breakage_is_gone(&collider->breakage, primitive->surface);
}

// As primitive_feature, but a plane is turned to face the ball.
void collider_feature(const Collider *collider, const Primitive *primitive, int index, Feature *feature);

// Of a primitive that is not fixed. It is valid until the next call.
static inline const Frame *collider_frame(const Collider *collider, const Primitive *primitive, Sum time) {
    return mover_frame(geometry_mover(collider->geometry, primitive), time, collider->frames);
}

// Puts a feature where its frame starts, for a ball at this position.
static inline void feature_enter_frame(Feature *feature, const Frame *frame, Vec3 position) {
    feature_place(feature, &frame->pose);
    feature->terms = frame_terms(frame, position);
}

// Of a point that moves with the primitive: its velocity, and where it gets to.
Vec3 collider_velocity(const Collider *collider, const Primitive *primitive, Sum time, Vec3 point);
Vec3 collider_carry(const Collider *collider, const Primitive *primitive, Vec3 point, Sum from, Sum to);

// The s on a path that starts at this time, from which nothing matters.
static inline real collider_horizon(const Collider *collider, const Trajectory *path, Sum time) {
    return larger(collider->time_limit * (1 + 2 * SAME_TIME) - time.value, 0) / path->unit;
}

// How close to a surface the ball may start and be touching it.
real collider_start_margin(const Collider *collider, real size, Vec3 position);

// The part of a margin that applies to this primitive. A coordinate far outside the scene, such as z in 2D,
// swells the margin, yet makes only the gap to a plane less certain. The tiny pieces at a cusp get less, or a
// ball that starts on the tip would stand on the ends of those below it.
static inline real margin_for(const Primitive *primitive, real size, real margin) {
    if (primitive->kind == PRIMITIVE_PLANE)
        return margin;
    const real length = primitive->kind == PRIMITIVE_CURVE ? primitive->curve.piece->chord
                        : primitive->kind == PRIMITIVE_LINE_SEGMENT
                            ? vec3_largest(vec3_sub(primitive->flat.corner[1], primitive->flat.corner[0]))
                            : INFINITY;
    return smaller(margin, smaller(MARGIN_MAX * size, MARGIN_SHARE_MAX * length));
}

// The side, +1 or -1, on which a point that starts on a feature of this primitive is taken to be.
// `velocity` is the primitive's own there.
real side_at_start(const Primitive *primitive, const Feature *feature, const Ball *ball, Vec3 gravity,
                   Vec3 velocity);

// Visits each solid feature that may be within reach of the point, as it stands at that time.
typedef void (*FeatureVisitor)(void *context, const Primitive *primitive, const Feature *feature);
// On the axis of a revolved surface it visits four meridians, which face along the velocity and across it.
// Within `axis_reach` of the axis, they face the point and across that.
void collider_query_ball(const Collider *collider, Sum time, Vec3 point, Vec3 velocity, real reach,
                         real axis_reach, FeatureVisitor visit, void *context);

static inline void collider_query_point(const Collider *collider, Sum time, Vec3 point, real reach,
                                        FeatureVisitor visit, void *context) {
    collider_query_ball(collider, time, point, VEC3_ZERO, reach, 0, visit, context);
}

#endif
