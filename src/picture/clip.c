#include "picture/clip.h"

// Rounding must not leave it outside.
static Vec3 between(Vec3 from, Vec3 to, real share, Aabb box) {
    const Vec3 point = share == 1 ? to : vec3_madd(from, vec3_sub(to, from), share);
    return vec3_larger(box.min, vec3_smaller(box.max, point));
}

// Liang and Barsky's method.
bool clip_chord(Vec3 from, Vec3 to, Aabb box, Chord *part) {
    if (!aabb_overlaps(aabb_between(from, to), box))
        return false;
    real enter = 0, leave = 1;
    for (int axis = 0; axis < 3; axis++) {
        const real start = vec3_get(from, axis), way = vec3_get(to, axis) - start;
        if (way == 0)
            continue;
        const real low = (vec3_get(box.min, axis) - start) / way,
                   high = (vec3_get(box.max, axis) - start) / way;
        enter = larger(enter, smaller(low, high));
        leave = smaller(leave, larger(low, high));
    }
    *part = (Chord){between(from, to, enter, box), between(from, to, leave, box), enter, leave};
    return enter <= leave;
}

// Keeps the part where sign times the coordinate is at most the limit.
static void cut_by(const Points *polygon, Points *kept, int axis, real sign, real limit) {
    kept->count = 0;
    ARRAY_RESERVE(*kept, 2 * polygon->count);
    for (size_t i = 0; i < polygon->count; i++) {
        const Vec3 from = polygon->items[i], to = polygon->items[(i + 1) % polygon->count];
        const real a = sign * vec3_get(from, axis) - limit, b = sign * vec3_get(to, axis) - limit;
        if (a <= 0)
            kept->items[kept->count++] = from;
        if ((a < 0 && b > 0) || (a > 0 && b < 0))
            kept->items[kept->count++] =
                vec3_with(vec3_madd(from, vec3_sub(to, from), a / (a - b)), axis, sign * limit);
    }
}

// Sutherland and Hodgman's method.
void clip_polygon(Points *polygon, Points *spare, Aabb box) {
    for (int axis = 0; axis < 3; axis++) {
        cut_by(polygon, spare, axis, 1, vec3_get(box.max, axis));
        cut_by(spare, polygon, axis, -1, -vec3_get(box.min, axis));
    }
}
