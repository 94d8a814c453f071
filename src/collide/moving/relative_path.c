#include "collide/moving/relative_path.h"

#include "math/angle.h"

// A turn moves no point further than the diameter of its circle.
#define CHORD_MAX 2

// A cheap proof that a moving surface keeps clear of a path. The surface is held still in the middle of its
// envelope, and the ball's reach grows by as much as the surface can stray from there.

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

// The first s of a finite interval at which it may be within reach; infinite if there is none. `time` is that
// of the start of the path.
static real mover_approach(const Mover *mover, const Trajectory *path, Sum time, Interval interval,
                           real reach) {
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
                : bvh_approach(&mover->bvh, &relative, reach + vec3_length(slack.shift) + slack.turn));
}

// Where the pieces begin depends on the path and the surface alone. The end of the search only cuts them off,
// so that a longer time limit does not change a run's rounding.

// The first stretch that is ruled out at once is so many pieces long, and the factor itself grows by as much.
#define STRETCH_GROWTH 8

// With no time limit, what has not happened by then never does.
#define HORIZON 1e50

typedef struct {
    const Movers *movers;
    const RelativeQuery *query;
    const Bvh *bvh; // that is being searched
    real until;
    RelativeEnd end;
} Walk;

// The first s from which the surface may be near, in ever longer stretches. Infinite if there is none.
static real skip_ahead(const Walk *walk, const Mover *mover, Interval left, real stretch) {
    const RelativeQuery *query = walk->query;
    for (real growth = STRETCH_GROWTH; left.begin <= walk->until && left.begin * query->path->unit < HORIZON;
         growth *= STRETCH_GROWTH) {
        stretch *= growth;
        const Interval part = {left.begin, smaller(left.begin + stretch, left.end)};
        const real near = mover_approach(mover, query->path, query->time, part, query->reach);
        if (isfinite(near) || part.end == left.end)
            return near;
        left.begin = part.end;
    }
    return INFINITY;
}

static void give_up(Walk *walk, real s, MoverFault fault) {
    walk->until = walk->end.s = s;
    walk->end.fault = fault;
}

static bool make_piece(Walk *walk, const Mover *mover, real s, real end, RelativePath *piece) {
    const RelativeQuery *query = walk->query;
    const real unit = query->path->unit;
    const Sum time = s > 0 ? sum_plus(query->time, s * unit) : query->time;
    const Frame *frame = mover_frame(mover, time, query->frames);
    if (frame->status != FRAME_HOLDS) {
        give_up(walk, s, (MoverFault){mover, frame->status});
        return false;
    }
    Trajectory rest;
    trajectory_copy(&rest, query->path);
    if (s > 0)
        trajectory_start_at(&rest, s);
    rest.end = end - s;
    frame_carry(frame, &rest, &piece->path);
    piece->frame = *frame;
    piece->mover = mover;
    piece->begin = s;
    piece->pace = piece->path.unit / unit;
    piece->terms = frame_terms(frame, trajectory_position(query->path, s));
    return true;
}

static void note_piece(Walk *walk, const RelativePath *piece) {
    const RelativeQuery *query = walk->query;
    walk->end.pieces++;
    if (piece->frame.end < walk->end.shortest)
        walk->end.shortest = piece->frame.end, walk->end.fastest = piece->mover;
    if (query->visit)
        walk->until = smaller(walk->until, query->visit(query->context, piece));
}

static real follow_mover(Walk *walk, const Mover *mover, Interval interval) {
    const RelativeQuery *query = walk->query;
    RelativePath piece;
    real s = interval.begin;
    if (breakage_is_gone(query->breakage, mover->plane.surface))
        return walk->until;
    if (isfinite(interval.end))
        s = mover_approach(mover, query->path, query->time, interval, query->reach);
    for (int pieces = 0; s <= smaller(interval.end, walk->until) && isfinite(s); pieces++) {
        if (pieces == query->pieces_max && pieces > 0) {
            give_up(walk, s, (MoverFault){0});
            break;
        }
        if (!make_piece(walk, mover, s, interval.end, &piece))
            break;
        note_piece(walk, &piece);
        const real length = piece.path.end * piece.pace, end = smaller(interval.end, walk->until);
        if (!(s + length < end * (1 - RESIDUE)))
            break;
        // A piece up to a corner may be shorter than the rounding of s.
        s = larger(s + length, s * (1 + RESIDUE));
        s = skip_ahead(walk, mover, (Interval){s, interval.end}, larger(length, ROUNDING * s));
    }
    return walk->until;
}

static real follow_diagonal(void *context, const Primitive *diagonal, Interval interval,
                            const ThickLine *line) {
    (void)line;
    Walk *walk = context;
    const Trajectory *path = walk->query->path;
    const Mover *mover = movers_owner(walk->movers, diagonal);
    // A path that does not move along the axes of the box is near it for good.
    if (mover->drifts || path->degree == 0 || (primitive_is_planar(diagonal) && trajectory_is_along_z(path)))
        return follow_mover(walk, mover, (Interval){0, path->end});
    Bvh own = *walk->bvh;
    own.box = mover->swept;
    const BvhIntervals near = bvh_intervals(&own, path, walk->query->reach);
    for (int i = 0; i < near.count; i++)
        if (near.interval[i].begin < interval.end && interval.begin < near.interval[i].end &&
            near.interval[i].begin <= walk->until)
            follow_mover(walk, mover, near.interval[i]);
    return walk->until;
}

RelativeEnd relative_paths_visit(const Movers *movers, const RelativeQuery *query) {
    Walk walk = {movers, query, NULL, query->until, {INFINITY, .shortest = INFINITY}};
    for (const Bvh *bvh = movers->swept; bvh < movers->swept + LAYER_BVHS; bvh++) {
        const BvhIntervals near = bvh_intervals(walk.bvh = bvh, query->path, query->reach);
        for (int i = 0; i < near.count && near.interval[i].begin <= walk.until; i++)
            bvh_query_trajectory(bvh, query->path, near.interval[i], query->reach, follow_diagonal, &walk);
    }
    for (size_t i = 0; i < movers->unbounded.count; i++)
        follow_mover(&walk, &movers->list.items[movers->unbounded.items[i]], (Interval){0, query->path->end});
    return walk.end;
}

typedef struct {
    const Trajectory *path;
    Sum time;
    real reach;
    bool is_clear;
} Clearing;

static void note_if_near(void *context, const Mover *mover) {
    Clearing *clearing = context;
    clearing->is_clear =
        clearing->is_clear && isinf(mover_approach(mover, clearing->path, clearing->time,
                                                   (Interval){0, clearing->path->end}, clearing->reach));
}

bool movers_keep_clear(const Movers *movers, const Trajectory *path, Sum time, real reach) {
    const real around = reach + vec3_largest(trajectory_displacement_bound(path, path->end));
    Clearing clearing = {path, time, reach, true};
    if (aabb_contains(aabb_grown(movers->box, around), path->c[0]))
        movers_query_point(movers, path->c[0], around, note_if_near, &clearing);
    return clearing.is_clear;
}
