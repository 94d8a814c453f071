// A sphere cast: where a ball on a line or a parabola meets a primitive. It only has to recognise a clear
// hit, on one face and at more than a grazing angle. Anything else within the margin is a doubt, which is
// left to time_of_impact.
#ifndef COLLIDE_SPHERE_CAST_H
#define COLLIDE_SPHERE_CAST_H

#include "collide/primitive.h"
#include "math/trajectory.h"

// A hit or a rebound at a smaller angle, in radians, is grazing. It is far above any angle tolerance.
#define GRAZING_ANGLE 0x1p-19

// A ball on a line or a parabola, as it passes a point or a line: when does it come to a given distance?
typedef struct {
    Vec3 offset, velocity, acceleration; // from the point, or at right angles to the line
    real time;
    int steps;
} Passage;

typedef enum { PASSAGE_REACHES, PASSAGE_MISSES, PASSAGE_UNSURE } PassageResult;

// Moves the ball on until it comes within `accuracy` of the distance, if that is before the horizon.
PassageResult passage_advance(Passage *passage, real side, real distance, real accuracy, real horizon);

// A hit on a face.
typedef struct {
    real time;
    real early; // when it comes within the margin
    const Primitive *primitive;
    Vec3 anchor; // a point of a flat face, or the centre of a round one
    real side;   // +1 in front or outside, -1 behind or inside
    real radius; // of a round face; negative for a flat one, or a curve
} CastHit;

// It begins with no primitive, and with `hit.early` and `doubt` infinite.
typedef struct {
    Vec3 origin, velocity, acceleration;
    bool curved; // the acceleration is not zero
    real radius, margin;
    real last_flight;          // how long the cast before this took: a hint for the search
    const Primitive *last_hit; // that the ball has just bounced off, or NULL
    bool last_hit_is_done;     // the ball cannot come back to `last_hit`, or it has been tested
    uint32_t passed_over;      // a surface that the caller tests itself
    CastHit hit;               // the first; while it has no primitive, its time is a finite limit
    real doubt;                // the first time at which anything else may be within the margin
    Vec3 curve_normal;         // if the hit is on a curve: the normal of its front there
} SphereCast;

// The time after which nothing matters to the cast.
static inline real sphere_cast_horizon(const SphereCast *cast) {
    return smaller(cast->hit.time, cast->doubt);
}

// Notes a time from which the cast is in doubt.
static inline void sphere_cast_doubt(SphereCast *cast, real time) {
    cast->doubt = smaller(cast->doubt, time);
}

// Notes a hit. The later of two is a doubt, since they may tie.
static inline void sphere_cast_offer(SphereCast *cast, CastHit hit) {
    const bool first = hit.time < cast->hit.time;
    sphere_cast_doubt(cast, first ? cast->hit.early : hit.early);
    if (first)
        cast->hit = hit;
}

// Notes a hit or a doubt on any primitive but a plane, if it comes before those that the cast has.
void sphere_cast_test(SphereCast *cast, const Primitive *primitive);

// For a ball that has come to this point: the normal towards it, and its gap.
static inline Vec3 cast_hit_normal(const SphereCast *cast, Vec3 point, real radius, real *gap) {
    const CastHit *hit = &cast->hit;
    Vec3 offset = vec3_sub(point, hit->anchor);
    if (hit->radius < 0) {
        const Vec3 normal = vec3_scale(hit->primitive->kind == PRIMITIVE_CURVE ? cast->curve_normal
                                                                               : hit->primitive->flat.normal,
                                       hit->side);
        *gap = vec3_dot(normal, offset) - radius;
        return normal;
    }
    offset.z = primitive_is_planar(hit->primitive) ? 0 : offset.z;
    const real distance = vec3_length(offset);
    *gap = hit->side * (distance - hit->radius) - radius;
    return vec3_divide(offset, hit->side * distance);
}

#endif
