// Vectors, by value, and their angles, in degrees.
#ifndef MATH_VEC3_H
#define MATH_VEC3_H

#include "math/real.h"

typedef struct {
    real x, y, z;
} Vec3;

#define VEC3_ZERO ((Vec3){0, 0, 0})

static inline real vec3_get(Vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}
static inline Vec3 vec3_axis(int axis) {
    return (Vec3){axis == 0, axis == 1, axis == 2};
}
static inline Vec3 vec3_with(Vec3 v, int axis, real value) {
    return (Vec3){axis == 0 ? value : v.x, axis == 1 ? value : v.y, axis == 2 ? value : v.z};
}
static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline Vec3 vec3_scale(Vec3 v, real k) {
    return (Vec3){v.x * k, v.y * k, v.z * k};
}
static inline Vec3 vec3_divide(Vec3 v, real k) {
    return (Vec3){v.x / k, v.y / k, v.z / k};
}
static inline Vec3 vec3_times(Vec3 a, Vec3 b) {
    return (Vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}
static inline Vec3 vec3_abs(Vec3 v) {
    return (Vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline Vec3 vec3_smaller(Vec3 a, Vec3 b) {
    return (Vec3){smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z)};
}
static inline Vec3 vec3_larger(Vec3 a, Vec3 b) {
    return (Vec3){larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z)};
}

// Multiply and add: from + k direction.
static inline Vec3 vec3_madd(Vec3 from, Vec3 direction, real k) {
    return vec3_add(from, vec3_scale(direction, k));
}

// The same, with zero for each component that cancels.
static inline Vec3 vec3_madd_or_zero(Vec3 from, Vec3 direction, real k) {
    return (Vec3){sum_or_zero(from.x, k * direction.x), sum_or_zero(from.y, k * direction.y),
                  sum_or_zero(from.z, k * direction.z)};
}

static inline real vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// The size of the terms of a dot product, which is what its rounding is relative to.
static inline real vec3_dot_terms(Vec3 a, Vec3 b) {
    return vec3_dot(vec3_abs(a), vec3_abs(b));
}

// Exactly zero for vectors that are at right angles to rounding.
static inline real vec3_dot_or_zero(Vec3 a, Vec3 b) {
    real dot = vec3_dot(a, b);
    return fabs(dot) <= ROUNDING * vec3_dot_terms(a, b) ? 0 : dot;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline real vec3_length(Vec3 v) {
    return sqrt(vec3_dot(v, v));
}
static inline real vec3_distance(Vec3 a, Vec3 b) {
    return vec3_length(vec3_sub(a, b));
}
static inline real vec3_largest(Vec3 v) {
    return larger(larger(fabs(v.x), fabs(v.y)), fabs(v.z));
}
static inline bool vec3_is_zero(Vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}
static inline int vec3_zeros(Vec3 v) {
    return (v.x == 0) + (v.y == 0) + (v.z == 0);
}
static inline bool vec3_equal(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// A square below the first is near to underflow, and an exact scaling by the second makes it safe.
#define TINY_SQUARE 0x1p-900
#define TINY_SCALING 0x1p600

// The vector must not be zero.
static inline Vec3 vec3_unit(Vec3 v) {
    if (vec3_dot(v, v) < TINY_SQUARE)
        v = vec3_scale(v, TINY_SCALING);
    return vec3_divide(v, vec3_length(v));
}

static inline Vec3 vec3_unit_or_zero(Vec3 v) {
    return vec3_is_zero(v) ? v : vec3_unit(v);
}

// The part of v at right angles to a unit vector.
static inline Vec3 vec3_across(Vec3 v, Vec3 unit) {
    return vec3_madd(v, unit, -vec3_dot(v, unit));
}

// Some unit vector at right angles to a unit vector; an axis, if that is one.
static inline Vec3 vec3_any_across(Vec3 unit) {
    return vec3_unit(vec3_across(vec3_axis(fabs(unit.x) > fabs(unit.y)), unit));
}

#define RADIANS_PER_DEGREE REAL(0.0174532925199432957692369076848861271344)

// (cos, sin, 0). Exact at multiples of 90, and the same bits with every C library.
Vec3 angle_direction(real degrees);

// The angle from +x to the vector's xy part: above -180, and up to 180.
real angle_of(Vec3 v);

// From 0 to 180.
real angle_between(Vec3 a, Vec3 b);

#endif
