// A scene that repeats. Its period is a vector, with 0 for each axis along which it does not. The copy that
// is centred on the origin is the unit cell.
#ifndef SCENE_PERIOD_H
#define SCENE_PERIOD_H

#include "math/aabb.h"

static inline real period_shift_along(real period, real coordinate) {
    return period > 0 ? period * round(coordinate / period) : 0;
}

// The centre of the copy that this point is in.
static inline Vec3 period_shift(Vec3 period, Vec3 point) {
    return (Vec3){period_shift_along(period.x, point.x), period_shift_along(period.y, point.y),
                  period_shift_along(period.z, point.z)};
}

// The image of the point in the unit cell.
static inline Vec3 period_wrap(Vec3 period, Vec3 point) {
    return vec3_sub(point, period_shift(period, point));
}

// The box that reaches so many periods from the origin each way, and has no end along the other axes.
static inline Aabb period_box(Vec3 period, real periods) {
    const Vec3 reach = {period.x > 0 ? periods * period.x : INFINITY,
                        period.y > 0 ? periods * period.y : INFINITY,
                        period.z > 0 ? periods * period.z : INFINITY};
    return (Aabb){vec3_scale(reach, -1), reach};
}

// The copies of a box that overlap a region: along each axis, so many, from this multiple of the period on.
typedef struct {
    Vec3 period, first, count;
} Tiling;

static inline Tiling tiling_of(Vec3 period, Aabb box, Aabb region) {
    Tiling tiling = {period, VEC3_ZERO, {1, 1, 1}};
    for (int axis = 0; axis < 3; axis++) {
        const real length = vec3_get(period, axis);
        if (length == 0 || isinf(vec3_get(box.max, axis)))
            continue;
        const real first = ceil((vec3_get(region.min, axis) - vec3_get(box.max, axis)) / length),
                   last = floor((vec3_get(region.max, axis) - vec3_get(box.min, axis)) / length);
        tiling.first = vec3_with(tiling.first, axis, first);
        tiling.count = vec3_with(tiling.count, axis, last - first + 1);
    }
    return tiling;
}

static inline real tiling_count(const Tiling *tiling) {
    return tiling->count.x * tiling->count.y * tiling->count.z;
}

// By how much this one of them is moved.
static inline Vec3 tiling_shift(const Tiling *tiling, real copy) {
    const Vec3 count = tiling->count;
    const Vec3 place = {fmod(copy, count.x), fmod(floor(copy / count.x), count.y),
                        floor(copy / (count.x * count.y))};
    return vec3_times(vec3_add(tiling->first, place), tiling->period);
}

#endif
