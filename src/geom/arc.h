// A stretch of the ball's path: a polynomial in a parameter s that runs from 0 to `end`.
#ifndef GEOM_ARC_H
#define GEOM_ARC_H

#include "geom/poly.h"
#include "geom/vec3.h"

enum { ARC_DEGREE_MAX = POLY_DEGREE_MAX / 2 };

typedef struct {
    int degree;
    Vec3 c[ARC_DEGREE_MAX + 1];
    double end;  // may be infinite up to degree 2
    double unit; // the time per unit of s. High powers of the time itself would overflow.
} Arc;

// Lowers the degree past leading zeros.
static inline void arc_trim(Arc *arc) {
    while (arc->degree > 0 && vec3_is_zero(arc->c[arc->degree]))
        arc->degree--;
}

// An endless arc of constant acceleration, on which s is the time.
static inline void arc_parabola(Arc *arc, Vec3 position, Vec3 velocity, Vec3 acceleration) {
    arc->degree = 2;
    arc->c[0] = position;
    arc->c[1] = velocity;
    arc->c[2] = vec3_scale(acceleration, 0.5);
    arc->end = INFINITY;
    arc->unit = 1;
    arc_trim(arc);
}

// A straight arc on which s runs from 0 to 1.
void arc_line(Arc *arc, Vec3 from, Vec3 to);

// Only the terms that it has.
static inline void arc_copy(Arc *copy, const Arc *arc) {
    copy->degree = arc->degree;
    for (int k = 0; k <= arc->degree; k++)
        copy->c[k] = arc->c[k];
    copy->end = arc->end;
    copy->unit = arc->unit;
}

static inline Vec3 arc_position(const Arc *arc, double s) {
    Vec3 sum = arc->c[arc->degree];
    for (int k = arc->degree - 1; k >= 0; k--)
        sum = vec3_step(arc->c[k], sum, s);
    return sum;
}

// The derivative by s.
static inline Vec3 arc_slope(const Arc *arc, double s) {
    Vec3 sum = VEC3_ZERO;
    for (int k = arc->degree; k > 0; k--)
        sum = vec3_step(vec3_scale(arc->c[k], k), sum, s);
    return sum;
}

static inline Vec3 arc_velocity(const Arc *arc, double s) {
    return vec3_scale(arc_slope(arc, s), 1 / arc->unit);
}

static inline Vec3 arc_acceleration(const Arc *arc, double s) {
    Vec3 sum = VEC3_ZERO;
    for (int k = arc->degree; k > 1; k--)
        sum = vec3_step(vec3_scale(arc->c[k], k * (k - 1)), sum, s);
    return vec3_scale(sum, 1 / (arc->unit * arc->unit));
}

// The s at which a parabola is slowest, which may be negative. 0 for any other arc.
static inline double arc_apex(const Arc *arc) {
    return arc->degree == 2 ? -vec3_dot(arc->c[1], arc->c[2]) / (2 * vec3_dot(arc->c[2], arc->c[2])) : 0;
}

// Along each axis, a bound on how far the arc gets from its start by s.
static inline Vec3 arc_reach(const Arc *arc, double s) {
    Vec3 sum = VEC3_ZERO;
    for (int k = arc->degree; k > 0; k--)
        sum = vec3_scale(vec3_add(sum, vec3_abs(arc->c[k])), s);
    return sum;
}

// Along each axis, a bound on half the second derivative by s.
static inline Vec3 arc_bend(const Arc *arc) {
    Vec3 bend = VEC3_ZERO;
    for (int k = arc->degree; k >= 2; k--)
        bend = vec3_step(vec3_scale(vec3_abs(arc->c[k]), k * (k - 1) / 2.0), bend,
                         k < arc->degree ? arc->end : 0);
    return bend;
}

// Along each axis, the size of the terms of the position at s, which is what its rounding is relative to.
static inline Vec3 arc_terms(const Arc *arc, double s) {
    return vec3_add(vec3_abs(arc->c[0]), arc_reach(arc, s));
}

// The height of the arc above the plane through `origin`. It is constant if they are parallel to rounding.
void arc_above_plane(const Arc *arc, Vec3 origin, Vec3 normal, Poly *height);

// The stretches up to `end` on which the distance from the origin is monotonic.
void arc_stretches_from_origin(const Arc *arc, double end, Stretches *stretches);

// The length of the path from 0 to s.
double arc_length(const Arc *arc, double s);

#endif
