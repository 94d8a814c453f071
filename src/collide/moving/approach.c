#include "collide/moving/approach.h"

#include "math/angle.h"

// A turn moves no point further than the diameter of its circle.
#define CHORD_MAX 2

// How far a point may be from where the middle pose puts it.
typedef struct {
    Vec3 shift; // along each axis
    real turn;
} Slack;

static real approach_plane(const Mover *mover, const Pose *middle, const Trajectory *relative, Slack slack,
                           real reach) {
    const Vec3 normal = mover->plane.flat.normal;
    Poly gap;
    trajectory_above_plane(relative, mover->plane.flat.corner[0], normal, &gap);
    const real side = copysign(1, gap.c[0]);
    for (int k = 0; k <= gap.degree; k++)
        gap.c[k] *= side;
    gap.c[0] -= reach + vec3_dot_terms(pose_direction(middle, normal), slack.shift) +
                slack.turn * vec3_length(vec3_cross(normal, middle->axis));
    return gap.c[0] > 0 ? poly_first_dip(&gap, 0, relative->end).begin : 0;
}

static real note_first(void *first, const Primitive *primitive, Interval interval, const ThickLine *line) {
    (void)primitive, (void)line;
    return *(real *)first = smaller(*(real *)first, interval.begin);
}

static real approach_bvh(const Bvh *bvh, const Trajectory *relative, real reach) {
    const BvhIntervals near = bvh_intervals(bvh, relative, reach);
    real first = INFINITY;
    for (int i = 0; i < near.count && isinf(first); i++)
        bvh_query_trajectory(bvh, relative, near.interval[i], reach, note_first, &first);
    return first;
}

real mover_approach(const Mover *mover, const Trajectory *path, Sum time, Interval interval, real reach) {
    const Movement *movement = mover->surface->movement;
    const Envelope envelope = movement_envelope(movement, (Interval){time.value + interval.begin * path->unit,
                                                                     time.value + interval.end * path->unit});
    const Vec3 centre = aabb_centre(envelope.shifts);
    const real degrees = (envelope.degrees.begin + envelope.degrees.end) / 2;
    if (!envelope.is_known ||
        !(vec3_length(centre) + aabb_extent(envelope.shifts) + fabs(degrees) < RANGE_MAX))
        return interval.begin;
    const Pose middle = movement_pose_with(movement, vec3_add(centre, mover->offset), degrees);
    Trajectory relative;
    trajectory_copy(&relative, path);
    trajectory_start_at(&relative, interval.begin);
    relative.end = interval.end - interval.begin;
    reach += FILLED_TOLERANCES * ROUNDING * (vec3_largest(middle.shift) + vec3_largest(relative.c[0]));
    trajectory_move_back(&relative, &middle);
    Slack slack = {vec3_sub(envelope.shifts.max, centre), 0};
    if (envelope.degrees.end > envelope.degrees.begin) {
        const real arm = vec3_length(vec3_across(vec3_sub(relative.c[0], middle.pivot), middle.axis)) +
                         vec3_length(trajectory_displacement_bound(&relative, relative.end)) +
                         vec3_length(slack.shift) + reach;
        slack.turn = smaller((envelope.degrees.end - degrees) * RADIANS_PER_DEGREE, CHORD_MAX) *
                     smaller(arm, mover->arm);
    }
    return interval.begin +
           (mover_is_plane(mover)
                ? approach_plane(mover, &middle, &relative, slack, reach)
                : approach_bvh(&mover->bvh, &relative, reach + vec3_length(slack.shift) + slack.turn));
}

real mover_approach_in_frame(const Mover *mover, const Trajectory *relative, real reach) {
    return mover_is_plane(mover) ? approach_plane(mover, &(Pose){0}, relative, (Slack){0}, reach)
                                 : approach_bvh(&mover->bvh, relative, reach);
}
