// A trajectory: a vector that is a polynomial in a parameter s that runs from 0 to `end`.
#ifndef MATH_TRAJECTORY_H
#define MATH_TRAJECTORY_H

#include "base/cpu.h"
#include "math/aabb.h"
#include "math/poly.h"
#include "math/pose.h"

enum { TRAJECTORY_DEGREE_MAX = POLY_DEGREE_MAX / 2 };

typedef struct {
    int degree;
    Vec3 c[TRAJECTORY_DEGREE_MAX + 1];
    real end;  // may be infinite up to degree 2
    real unit; // the time per unit of s. High powers of the time itself would overflow.
} Trajectory;

// The s at this time after the path's start, or that of the nearer end if the time is not on the path.
static inline real trajectory_s_at(const Trajectory *path, real elapsed) {
    return smaller(larger(elapsed, 0) / path->unit, path->end);
}

// Lowers the degree past leading zeros.
static inline void trajectory_trim(Trajectory *trajectory) {
    while (trajectory->degree > 0 && vec3_is_zero(trajectory->c[trajectory->degree]))
        trajectory->degree--;
}

// An endless trajectory of constant acceleration, on which s is the time.
static inline void trajectory_parabola(Trajectory *trajectory, Vec3 position, Vec3 velocity,
                                       Vec3 acceleration) {
    trajectory->degree = 2;
    trajectory->c[0] = position;
    trajectory->c[1] = velocity;
    trajectory->c[2] = vec3_scale(acceleration, 0.5);
    trajectory->end = INFINITY;
    trajectory->unit = 1;
    trajectory_trim(trajectory);
}

// A straight trajectory on which s runs from 0 to 1.
void trajectory_line(Trajectory *trajectory, Vec3 from, Vec3 to);

// Quicker than an assignment, since it copies only the terms up to the degree.
static inline void trajectory_copy(Trajectory *copy, const Trajectory *trajectory) {
    copy->degree = trajectory->degree;
    for (int k = 0; k <= trajectory->degree; k++)
        copy->c[k] = trajectory->c[k];
    copy->end = trajectory->end;
    copy->unit = trajectory->unit;
}

static inline Vec3 trajectory_position(const Trajectory *trajectory, real s) {
    Vec3 sum = trajectory->c[trajectory->degree];
    for (int k = trajectory->degree - 1; k >= 0; k--)
        sum = vec3_madd(trajectory->c[k], sum, s);
    return sum;
}

// position(s) - position(0), without the rounding of the start.
static inline Vec3 trajectory_displacement(const Trajectory *trajectory, real s) {
    Vec3 sum = VEC3_ZERO;
    for (int k = trajectory->degree; k > 0; k--)
        sum = vec3_scale(vec3_add(sum, trajectory->c[k]), s);
    return sum;
}

// The derivative by s.
static inline Vec3 trajectory_derivative(const Trajectory *trajectory, real s) {
    Vec3 sum = VEC3_ZERO;
    for (int k = trajectory->degree; k > 0; k--)
        sum = vec3_madd(vec3_scale(trajectory->c[k], k), sum, s);
    return sum;
}

static inline Vec3 trajectory_velocity(const Trajectory *trajectory, real s) {
    return vec3_scale(trajectory_derivative(trajectory, s), 1 / trajectory->unit);
}

static inline Vec3 trajectory_acceleration(const Trajectory *trajectory, real s) {
    Vec3 sum = VEC3_ZERO;
    for (int k = trajectory->degree; k > 1; k--)
        sum = vec3_madd(vec3_scale(trajectory->c[k], k * (k - 1)), sum, s);
    return vec3_scale(sum, 1 / (trajectory->unit * trajectory->unit));
}

// The s at which a parabola is slowest, which may be negative. 0 for any other trajectory.
static inline real trajectory_apex(const Trajectory *trajectory) {
    return trajectory->degree == 2 ? -vec3_dot(trajectory->c[1], trajectory->c[2]) /
                                         (2 * vec3_dot(trajectory->c[2], trajectory->c[2]))
                                   : 0;
}

// Along each axis, a bound on how far the trajectory gets from its start by s.
static inline Vec3 trajectory_displacement_bound(const Trajectory *trajectory, real s) {
    Vec3 sum = VEC3_ZERO;
    for (int k = trajectory->degree; k > 0; k--)
        sum = vec3_scale(vec3_add(sum, vec3_abs(trajectory->c[k])), s);
    return sum;
}

// Along each axis, a bound on half the second derivative by s.
static inline Vec3 trajectory_quadratic_bound(const Trajectory *trajectory) {
    Vec3 bend = VEC3_ZERO;
    for (int k = trajectory->degree; k >= 2; k--)
        bend = vec3_madd(vec3_scale(vec3_abs(trajectory->c[k]), k * (k - 1) / 2.0), bend,
                         k < trajectory->degree ? trajectory->end : 0);
    return bend;
}

// Along each axis, the size of the terms of the position at s, which is what its rounding is relative to.
static inline Vec3 trajectory_terms(const Trajectory *trajectory, real s) {
    return vec3_add(vec3_abs(trajectory->c[0]), trajectory_displacement_bound(trajectory, s));
}

// Drops the part before s, by a Taylor shift.
void trajectory_start_at(Trajectory *trajectory, real s);

// The same path in time, with another unit for s.
void trajectory_set_unit(Trajectory *trajectory, real unit);

// from - other, which have the same unit. It ends where either does, and may be stored over `other`.
void trajectory_subtract(const Trajectory *from, const Trajectory *other, Trajectory *difference);

// Undoes a pose: the path as something that stands in that pose sees it.
void trajectory_move_back(Trajectory *trajectory, const Pose *pose);

// The height of the trajectory above the plane through `origin`. It is constant if they are parallel to
// rounding.
void trajectory_above_plane(const Trajectory *trajectory, Vec3 origin, Vec3 normal, Poly *height);

// The intervals up to `end` on which the distance from the origin is monotonic.
void trajectory_partition_by_distance(const Trajectory *trajectory, real end, Partition *partition);

// The length of the path from 0 to s.
real trajectory_length(const Trajectory *trajectory, real s);

// A cheap bound on a part of a trajectory: the tangent at its middle, padded by the most that it bends away.
// Clipping narrows the interval, and the padding of the next thick line shrinks with its square.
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

// start + velocity t + acceleration t^2 / 2
static inline Vec3 parabola_position(Vec3 start, Vec3 velocity, Vec3 acceleration, real time) {
    return vec3_madd(start, vec3_madd(velocity, acceleration, time / 2), time);
}

// When gap + speed t + acceleration t^2 / 2 falls to zero, given `impact`, the speed at which it then does.
// Infinite if it only grows. Neither formula cancels.
static inline real parabola_fall_time(real gap, real speed, real acceleration, real impact) {
    return speed < 0          ? 2 * gap / (impact - speed)
           : acceleration < 0 ? (speed + impact) / -acceleration
                              : INFINITY;
}

// The square of that impact speed. It is negative if the gap is never zero.
static inline real parabola_impact_squared(real gap, real speed, real acceleration) {
    return speed * speed - 2 * acceleration * gap;
}

// True if the box holds each point, up to this time, at which the parabola turns back along an axis.
static inline bool parabola_turns_within(Aabb box, Vec3 start, Vec3 velocity, Vec3 acceleration, real time) {
    for (int axis = 0; axis < 3; axis++) {
        const real pull = vec3_get(acceleration, axis),
                   turn = pull != 0 ? -vec3_get(velocity, axis) / pull : 0;
        if (turn > 0 && turn < time &&
            !aabb_contains(box, parabola_position(start, velocity, acceleration, turn)))
            return false;
    }
    return true;
}

#endif
