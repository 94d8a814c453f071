// A cheap bound on a part of a trajectory: the tangent at its middle, padded by the most that it bends away.
// Clipping narrows the interval, and the padding of the next thick line shrinks with its square.
#ifndef MATH_THICK_LINE_H
#define MATH_THICK_LINE_H

#include "base/cpu.h"
#include "math/aabb.h"
#include "math/trajectory.h"

typedef struct {
    real middle; // the s of `point`
    Vec3 point, slope;
    Vec3 inverse; // of each component of the slope
    Vec3 padding; // along each axis
} ThickLine;

// The interval is finite. `bound` is the trajectory's quadratic bound.
IN_LINE static inline ThickLine thick_line_along(const Trajectory *path, Vec3 bound, Interval interval) {
    const real half = (interval.end - interval.begin) / 2, middle = interval.begin + half;
    const Vec3 slope = trajectory_derivative(path, middle);
    return (ThickLine){
        middle,
        trajectory_position(path, middle),
        slope,
        {1 / slope.x, 1 / slope.y, 1 / slope.z},
        vec3_madd(vec3_scale(trajectory_terms(path, interval.end), ROUNDING), vec3_scale(bound, half), half)};
}

// A box that holds all that is within reach of the line on an interval.
static inline Aabb thick_line_aabb(const ThickLine *line, real reach, Interval interval) {
    const Vec3 padding = vec3_add((Vec3){reach, reach, reach}, line->padding);
    const Aabb ends = aabb_between(vec3_madd(line->point, line->slope, interval.begin - line->middle),
                                   vec3_madd(line->point, line->slope, interval.end - line->middle));
    return (Aabb){vec3_sub(ends.min, padding), vec3_add(ends.max, padding)};
}

// The part of the interval on which the line is within reach of the box.
static inline Interval thick_line_clip_to_aabb(const ThickLine *line, Aabb box, real reach,
                                               Interval interval) {
    const Vec3 padding = vec3_add((Vec3){reach, reach, reach}, line->padding);
    // With a slope of zero these are infinite, or NaN on the very edge, which the comparisons pass over.
    const Vec3 low = vec3_times(vec3_sub(vec3_sub(box.min, line->point), padding), line->inverse),
               high = vec3_times(vec3_add(vec3_sub(box.max, line->point), padding), line->inverse);
    const Vec3 enter = vec3_smaller(low, high), leave = vec3_larger(low, high);
    const real begin = larger(enter.z, larger(enter.y, larger(enter.x, -INFINITY))),
               end = smaller(leave.z, smaller(leave.y, smaller(leave.x, INFINITY)));
    return (Interval){larger(line->middle + begin, interval.begin),
                      smaller(line->middle + end, interval.end)};
}

// The part on which it is within reach of the side of a plane that the normal points to.
static inline Interval thick_line_clip_to_side(const ThickLine *line, Vec3 origin, Vec3 normal, real reach,
                                               Interval interval) {
    const real depth =
        vec3_dot(normal, vec3_sub(line->point, origin)) + reach + vec3_dot_terms(normal, line->padding);
    const real rate = vec3_dot(normal, line->slope);
    if (rate > 0)
        interval.begin = larger(line->middle - depth / rate, interval.begin);
    else if (rate < 0)
        interval.end = smaller(line->middle - depth / rate, interval.end);
    else if (depth < 0)
        interval.end = -INFINITY;
    return interval;
}

#endif
