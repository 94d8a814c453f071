#include "collide/mover.h"

// The frame of one surface.

// The factor by which turn_back shortens a path.
#define SHORTENING 0.75

// About how far, in radians, the series of a sine holds.
#define FRAME_TURN (REAL(1.0) / 3)

static void expand(Coefficient coefficient, Sum time, Series *series, Span *span) {
    if (coefficient_varies(coefficient))
        formula_expand(coefficient.formula, time, series, span);
    else
        series_constant(series, coefficient.value);
}

// Makes a trajectory of three series, without their constant terms. False if any term is not finite.
static bool join(const Series parts[3], Trajectory *change) {
    const Poly *x = &parts[0].poly, *y = &parts[1].poly, *z = &parts[2].poly;
    real sum = 0;
    change->degree = x->degree > y->degree ? x->degree : y->degree;
    change->degree = z->degree > change->degree ? z->degree : change->degree;
    change->c[0] = VEC3_ZERO;
    change->unit = 1;
    for (int k = 1; k <= change->degree; k++) {
        change->c[k] =
            (Vec3){k <= x->degree ? x->c[k] : 0, k <= y->degree ? y->c[k] : 0, k <= z->degree ? z->c[k] : 0};
        sum += change->c[k].x + change->c[k].y + change->c[k].z;
    }
    return isfinite(sum);
}

static void expand_turn(const Series *degrees, Series parts[3], Span *span) {
    Series *angle = &parts[2];
    series_constant(angle, 0);
    for (int k = 1; k <= degrees->poly.degree; k++)
        angle->poly.c[angle->poly.degree = k] = degrees->poly.c[k] * RADIANS_PER_DEGREE;
    if (angle->poly.degree == 0) {
        series_constant(&parts[0], 0);
        series_constant(&parts[1], 0);
        return;
    }
    series_sin_cos(angle, &parts[0], &parts[1], span);
    series_negate(&parts[1]);
}

// True if all its points have one acceleration, which is constant.
static bool frame_is_uniform(const Frame *frame) {
    return !frame_turns(frame) && frame->shift.degree <= 2;
}

void frame_make(Frame *frame, const Movement *movement, Sum time) {
    Span span = {INFINITY, INFINITY, larger(time.value, 1)};
    Series shift[3], degrees, turn[3];
    for (int axis = 0; axis < 3; axis++)
        expand(movement->shift[axis], time, &shift[axis], &span);
    expand(movement->turn, time, &degrees, &span);
    expand_turn(&degrees, turn, &span);
    const Vec3 start = {shift[0].poly.c[0], shift[1].poly.c[0], shift[2].poly.c[0]};
    const real angle = degrees.poly.c[0] != 0 ? fmod(degrees.poly.c[0], 360) + degrees.dropped : 0;
    frame->pose = movement_pose_with(movement, start, angle);
    const bool shift_holds = join(shift, &frame->shift), turn_holds = join(turn, &frame->turn);
    const bool has_terms = shift_holds && turn_holds;
    frame->end = frame_is_uniform(frame) ? span_end(&span) : smaller(span_end(&span), span.longest);
    frame->shift.end = frame->turn.end = frame->end;
    frame->rate = frame_is_uniform(frame) ? 0 : FRAME_TURN / smaller(span.convergence, span.longest);
    frame->shift_terms = vec3_largest(start) + shift[0].terms + shift[1].terms + shift[2].terms;
    frame->turn_terms = coefficient_is_zero(movement->turn) ? 0 : 1 + RADIANS_PER_DEGREE * degrees.terms;
    frame->status = !(vec3_dot_terms(start, (Vec3){1, 1, 1}) + fabs(angle) < RANGE_MAX) ? FRAME_NOT_FINITE
                    : !has_terms || !(span.convergence > SAME_TIME * time.value)        ? FRAME_TOO_FAST
                                                                                        : FRAME_HOLDS;
}

static Vec3 centre_of(const Frame *frame) {
    return vec3_add(frame->pose.pivot, frame->pose.shift);
}

Pose frame_change(const Frame *frame, real elapsed) {
    const Vec3 turn = trajectory_displacement(&frame->turn, elapsed);
    return (Pose){centre_of(frame), frame->pose.axis, turn.x, turn.y,
                  trajectory_displacement(&frame->shift, elapsed)};
}

// With v = 1 - cos,
//     sin(a + b) = sin a (1 - v_b) + (1 - v_a) sin b,    v_(a + b) = v_a + (1 - v_a) v_b + sin a sin b.
Pose frame_pose(const Frame *frame, real elapsed) {
    const Pose *first = &frame->pose, change = frame_change(frame, elapsed);
    return (Pose){first->pivot, first->axis,
                  first->sine * (1 - change.versine) + (1 - first->versine) * change.sine,
                  first->versine + (1 - first->versine) * change.versine + first->sine * change.sine,
                  vec3_add(first->shift, change.shift)};
}

RigidMotion frame_motion(const Frame *frame, real elapsed) {
    if (elapsed == 0 && !frame_turns(frame)) { // the usual case, with no sums to do
        const Trajectory *shift = &frame->shift;
        return (RigidMotion){centre_of(frame), shift->degree > 0 ? shift->c[1] : VEC3_ZERO,
                             .acceleration = shift->degree > 1 ? vec3_scale(shift->c[2], 2) : VEC3_ZERO};
    }
    return (RigidMotion){vec3_add(centre_of(frame), trajectory_displacement(&frame->shift, elapsed)),
                         trajectory_derivative(&frame->shift, elapsed),
                         trajectory_acceleration(&frame->shift, elapsed),
                         vec3_scale(frame->pose.axis, trajectory_derivative(&frame->turn, elapsed).z),
                         vec3_scale(frame->pose.axis, trajectory_acceleration(&frame->turn, elapsed).z)};
}

void frame_rebase(Frame *frame, Vec3 origin) {
    frame->pose = (Pose){.pivot = vec3_sub(centre_of(frame), origin), .axis = frame->pose.axis};
}

real frame_terms(const Frame *frame, Vec3 point) {
    if (frame->turn_terms == 0)
        return frame->shift_terms;
    const Vec3 arm = vec3_across(vec3_sub(point, centre_of(frame)), frame->pose.axis);
    return frame->shift_terms + frame->turn_terms * (vec3_largest(arm) + vec3_largest(frame->pose.pivot));
}

// Undoes the turn, by Rodrigues' formula on series. With r the path from the pivot, across the axis,
//     path -= sine (axis x r) + versine r.
// The path is then shortened until the terms past its degree are only rounding.
static void turn_back(Trajectory *path, const Trajectory *turn, Vec3 pivot, Vec3 axis) {
    Vec3 added[POLY_DEGREE_MAX + 1] = {0};
    const int degree = path->degree + turn->degree;
    for (int i = 0; i <= path->degree; i++) {
        const Vec3 across = vec3_across(i == 0 ? vec3_sub(path->c[0], pivot) : path->c[i], axis),
                   aside = vec3_cross(axis, across);
        for (int j = 1; j <= turn->degree; j++)
            added[i + j] = vec3_madd(vec3_madd(added[i + j], aside, -turn->c[j].x), across, -turn->c[j].y);
    }
    const real rounding = RESIDUE * (vec3_largest(trajectory_terms(path, path->end)) + vec3_largest(pivot));
    for (;; path->end *= SHORTENING) {
        real left_out = 0;
        for (int k = degree; k > 0; k--)
            left_out = (left_out + (k > TRAJECTORY_DEGREE_MAX ? vec3_largest(added[k]) : 0)) * path->end;
        if (!(left_out > rounding))
            break;
    }
    const int kept = degree < TRAJECTORY_DEGREE_MAX ? degree : TRAJECTORY_DEGREE_MAX;
    for (int k = 1; k <= kept; k++)
        path->c[k] = vec3_madd_or_zero(k <= path->degree ? path->c[k] : VEC3_ZERO, added[k], 1);
    path->degree = kept;
    trajectory_trim(path);
}

// A polynomial of high degree has its duration for a unit, so that its terms stay in range.
void frame_carry(const Frame *frame, const Trajectory *path, Trajectory *relative) {
    const real duration = smaller(frame->end, path->end * path->unit);
    const real unit = (frame_is_uniform(frame) && path->degree <= 2) || duration == 0 ? 1 : duration;
    Trajectory other;
    trajectory_copy(relative, path);
    trajectory_copy(&other, &frame->shift);
    if (duration == 0)
        relative->degree = 0;
    trajectory_set_unit(relative, unit);
    trajectory_set_unit(&other, unit);
    trajectory_subtract(relative, &other, relative);
    relative->end = duration / unit;
    if (frame_turns(frame)) {
        trajectory_copy(&other, &frame->turn);
        trajectory_set_unit(&other, unit);
        turn_back(relative, &other, centre_of(frame), frame->pose.axis);
    }
    trajectory_move_back(relative, &frame->pose);
}

// The movers of a layer, and the boxes that they sweep.

// The most copies of moving surfaces that a periodic scene may need.
enum { COPIES_MAX = 1000000 };

// A 2D box has its corners at z = 0.
static Vec3 corner_of(Aabb box, int bits) {
    const Vec3 corner = aabb_corner(box, bits);
    return isinf(corner.z) ? vec3_with(corner, 2, 0) : corner;
}

static real arm_of(Aabb box, const Movement *movement) {
    real arm = 0;
    for (int bits = 0; bits < AABB_CORNERS; bits++)
        arm = larger(arm, vec3_length(vec3_across(vec3_sub(corner_of(box, bits), movement->pivot),
                                                  vec3_unit(movement->axis))));
    return arm;
}

// The box that a box sweeps as it turns. Each corner keeps to its circle, and within arm x half the angle of
// where the middle of the turn puts it.
static Aabb turned_box(Aabb box, const Movement *movement, Interval degrees) {
    const real spread = smaller((degrees.end - degrees.begin) / 2 * RADIANS_PER_DEGREE, 2);
    const Pose middle =
        movement_pose_with(movement, VEC3_ZERO, spread < 2 ? (degrees.begin + degrees.end) / 2 : 0);
    const Vec3 axis = middle.axis, width = circle_extent(axis);
    Aabb all = AABB_EMPTY;
    for (int bits = 0; bits < AABB_CORNERS; bits++) {
        const Vec3 corner = corner_of(box, bits), arm = vec3_across(vec3_sub(corner, middle.pivot), axis);
        const Vec3 centre = vec3_sub(corner, arm), reach = vec3_scale(width, vec3_length(arm)),
                   turned = pose_point(&middle, corner);
        all =
            aabb_union(all, (Aabb){vec3_larger(vec3_sub(centre, reach), vec3_madd(turned, reach, -spread)),
                                   vec3_smaller(vec3_add(centre, reach), vec3_madd(turned, reach, spread))});
    }
    return all;
}

static Aabb swept_box(const Surface *surface, Aabb box, Interval times) {
    const Envelope envelope = movement_envelope(surface->movement, times);
    if (!envelope.is_known || surface->kind == SURFACE_PLANE ||
        (surface->planar && movement_tilts(surface->movement)))
        return AABB_EVERYWHERE;
    box = turned_box(box, surface->movement, envelope.degrees);
    box = aabb_grown(box, START_TOUCH * aabb_largest(box));
    box =
        (Aabb){vec3_madd(vec3_add(box.min, envelope.shifts.min), vec3_abs(envelope.shifts.min), -START_TOUCH),
               vec3_madd(vec3_add(box.max, envelope.shifts.max), vec3_abs(envelope.shifts.max), START_TOUCH)};
    return surface->planar ? aabb_along_z(box) : box;
}

static bool is_bounded(const Mover *mover) {
    return aabb_largest(mover->swept) < FLOAT_RANGE &&
           (mover->surface->planar || isfinite(aabb_extent(mover->swept)));
}

// The parts of one body are sought among so many movers before, which keeps the search linear.
enum { BODY_SEARCH = 256 };

static uint32_t body_of(const Movers *movers, const Movement *movement, Vec3 offset) {
    for (size_t i = movers->list.count; i-- > 0 && movers->list.count - i <= BODY_SEARCH;) {
        const Mover *other = &movers->list.items[i];
        if (vec3_equal(other->offset, offset) && movements_equal(other->surface->movement, movement))
            return other->plane.body;
    }
    return (uint32_t)movers->list.count + 1;
}

static void add_copy(Movers *movers, Mover mover, Primitives *primitives, Vec3 offset) {
    const uint32_t body = body_of(movers, mover.surface->movement, offset);
    ARRAY_EACH(Primitive, primitive, *primitives) {
        primitive->mover = (uint32_t)movers->list.count + 1;
        primitive->body = body;
    }
    mover.offset = offset;
    mover.plane = primitives->items[0];
    mover.slot = (uint32_t)movers->unbounded.count;
    mover.swept = (Aabb){vec3_add(mover.swept.min, offset), vec3_add(mover.swept.max, offset)};
    movers->box = aabb_union(movers->box, mover.swept);
    if (!is_bounded(&mover))
        ARRAY_PUSH(movers->unbounded, (uint32_t)movers->list.count);
    if (mover.surface->kind != SURFACE_PLANE)
        mover.bvh = bvh_build(primitives->items, primitives->count);
    ARRAY_PUSH(movers->list, mover);
}

// A 2D surface is endless along z, so one that tilts as time goes may be touched at any distance. Its travel
// counts as so many of its sizes.
#define TILT_SIZES 4

static void measure(Movers *movers, Mover *mover, real duration) {
    const Surface *surface = mover->surface;
    const Aabb box = surface_own_box(surface);
    const Movement *movement = surface->movement;
    const bool is_plane = surface->kind == SURFACE_PLANE, tilts = movement_tilts(movement);
    mover->arm = is_plane || (surface->planar && tilts) ? INFINITY : arm_of(box, movement);
    mover->swept = swept_box(surface, box, (Interval){0, INFINITY});
    mover->drifts = !is_bounded(mover);
    if (mover->drifts)
        mover->swept = swept_box(surface, box, (Interval){0, duration});
    movers->is_deep |= tilts || !coefficient_is_zero(movement->shift[2]) ||
                       (is_plane ? surface->points[0].z != 0 : !surface->planar);
    if (is_plane)
        return;
    const Aabb start = swept_box(surface, box, (Interval){0, 0});
    movers->size =
        larger(larger(movers->size, aabb_largest(box)), aabb_is_everywhere(start) ? 0 : aabb_largest(start));
    const Envelope envelope = movement_envelope(movement, (Interval){0, duration});
    const Aabb shifts = envelope.shifts;
    movers->travel = larger(
        movers->travel,
        envelope.is_known ? vec3_largest(vec3_larger(vec3_abs(shifts.min), vec3_abs(shifts.max))) : INFINITY);
    if (isinf(mover->arm) && coefficient_varies(movement->turn))
        movers->travel = larger(movers->travel, TILT_SIZES * aabb_largest(box));
}

// True if a periodic scene would need copies of the mover without end.
static bool sweeps_endless_copies(const Mover *mover, Vec3 period) {
    const Vec3 extent = vec3_sub(mover->swept.max, mover->swept.min);
    for (int axis = 0; axis < (mover->surface->planar && !aabb_is_everywhere(mover->swept) ? 2 : 3); axis++)
        if (vec3_get(period, axis) > 0 && isinf(vec3_get(extent, axis)))
            return true;
    return false;
}

// Adds it with the copies that a periodic scene needs. A plane is its own copy.
static bool add_surface(Movers *movers, const Surfaces *surfaces, uint32_t index, Problem *problem) {
    Mover mover = {.surface = &surfaces->list.items[index]};
    measure(movers, &mover, surfaces->duration > 0 ? surfaces->duration : INFINITY);
    const Vec3 period = mover.surface->kind == SURFACE_PLANE ? VEC3_ZERO : surfaces->period;
    const Tiling tiling = tiling_of(period, mover.swept, period_box(period, STORED_PERIODS));
    if (!vec3_is_zero(period) && (sweeps_endless_copies(&mover, period) ||
                                  !((real)movers->list.count + tiling_count(&tiling) <= (real)COPIES_MAX)))
        return REFUSE(
            problem,
            "--periodic: %s may pass through more than %d copies of the scene; keep its move= within bounds, or give a shorter --time",
            surface_name(mover.surface, &(NameBuffer){0}), COPIES_MAX);
    Primitives primitives = {0};
    primitives_add(&primitives, surfaces->list.items, index);
    for (int copy = 0; primitives.count > 0 && copy < (int)tiling_count(&tiling); copy++)
        add_copy(movers, mover, &primitives, tiling_shift(&tiling, copy));
    free(primitives.items);
    return true;
}

// A BVH holds primitives, so each swept box is stored as its diagonal, which has just that box.
static Bvh swept_bvh(const Movers *movers, bool planar) {
    Primitives diagonals = {0};
    ARRAY_EACH(const Mover, mover, movers->list) {
        const Vec3 low = corner_of(mover->swept, 0), high = corner_of(mover->swept, AABB_CORNERS - 1);
        Primitive diagonal = planar ? (Primitive){PRIMITIVE_LINE_SEGMENT, .flat.corner = {low, high}}
                                    : (Primitive){PRIMITIVE_CAPSULE, .capsule.end = {low, high}};
        diagonal.mover = mover->plane.mover;
        if (is_bounded(mover) && mover->surface->planar == planar)
            ARRAY_PUSH(diagonals, diagonal);
    }
    const Bvh bvh = bvh_build(diagonals.items, diagonals.count);
    free(diagonals.items);
    return bvh;
}

bool movers_build(Movers *movers, const Surfaces *surfaces, bool sensors, Problem *problem) {
    const Surface *list = surfaces->list.items;
    *movers = (Movers){.box = AABB_EMPTY};
    for (uint32_t i = 0; i < surfaces->list.count; i++)
        if (list[i].sensor == sensors && surface_has_own_frame(&list[i]) &&
            !add_surface(movers, surfaces, i, problem))
            return false;
    for (int i = 0; i < LAYER_BVHS; i++)
        movers->swept[i] = swept_bvh(movers, i == BVH_2D);
    return true;
}

void movers_free(Movers *movers) {
    for (size_t i = 0; i < movers->list.count; i++)
        free(movers->list.items[i].bvh.cells);
    for (int i = 0; i < LAYER_BVHS; i++)
        free(movers->swept[i].cells);
    free(movers->list.items);
    free(movers->unbounded.items);
}

typedef struct {
    const Movers *movers;
    MoverVisitor visit;
    void *context;
} MoverQuery;

static void visit_owner(void *context, const Primitive *diagonal) {
    const MoverQuery *query = context;
    query->visit(query->context, movers_owner(query->movers, diagonal));
}

void movers_query_point(const Movers *movers, Vec3 point, real reach, MoverVisitor visit, void *context) {
    for (size_t i = 0; i < movers->unbounded.count; i++) {
        const Mover *mover = &movers->list.items[movers->unbounded.items[i]];
        if (aabb_contains(aabb_grown(mover->swept, reach), point))
            visit(context, mover);
    }
    for (int i = 0; i < LAYER_BVHS; i++)
        bvh_query_point(&movers->swept[i], point, reach, visit_owner, &(MoverQuery){movers, visit, context});
}

const Frame *mover_frame(const Mover *mover, Sum time, FrameCache *cache) {
    for (int i = 0; i < CACHED_FRAMES; i++)
        if (cache->keys[i].mover == mover && cache->keys[i].time.value == time.value &&
            cache->keys[i].time.dropped == time.dropped)
            return &cache->frames[i];
    const unsigned place = cache->made++ % CACHED_FRAMES;
    Frame *frame = &cache->frames[place];
    cache->keys[place].mover = mover;
    cache->keys[place].time = time;
    frame_make(frame, mover->surface->movement, time);
    frame->pose.shift = vec3_add(frame->pose.shift, mover->offset);
    frame->shift_terms += vec3_largest(mover->offset);
    return frame;
}

bool mover_fail(MoverFault fault, Problem *problem) {
    return FAIL(problem,
                fault.status == FRAME_NOT_FINITE ? "the move= or turn= of %s has no finite value or speed"
                                                 : "the move= or turn= of %s changes too fast to follow",
                surface_name(fault.mover->surface, &(NameBuffer){0}));
}

// A turn moves no point further than the diameter of its circle.
#define CHORD_MAX 2

// A cheap proof that a moving surface keeps clear of a path. The surface is held still in the middle of its
// envelope, and the ball's reach grows by as much as the surface can stray from there.

static real approach_plane(const Mover *mover, const Trajectory *relative, real reach) {
    Poly gap;
    trajectory_above_plane(relative, mover->plane.flat.corner[0], mover->plane.flat.normal, &gap);
    const real side = copysign(1, gap.c[0]);
    for (int k = 0; k <= gap.degree; k++)
        gap.c[k] *= side;
    gap.c[0] -= reach;
    return gap.c[0] > 0 ? poly_first_dip(&gap, 0, relative->end).begin : 0;
}

// The part of a path on an interval, with an s that starts at 0.
static void cut_out(Trajectory *part, const Trajectory *path, Interval interval) {
    trajectory_copy(part, path);
    if (interval.begin > 0)
        trajectory_start_at(part, interval.begin);
    part->end = interval.end - interval.begin;
}

// The first s of a finite interval at which the mover may be within reach; infinite if there is none. `time`
// is that of the start of the path.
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
    cut_out(&relative, path, interval);
    reach += FILLED_TOLERANCES * ROUNDING * (vec3_largest(middle.shift) + vec3_largest(relative.c[0]));
    trajectory_move_back(&relative, &middle);
    const Vec3 shift = vec3_sub(envelope.shifts.max, centre);
    real turn = 0;
    if (envelope.degrees.end > envelope.degrees.begin) {
        const real arm = vec3_length(vec3_across(vec3_sub(relative.c[0], middle.pivot), middle.axis)) +
                         vec3_length(trajectory_displacement_bound(&relative, relative.end)) +
                         vec3_length(shift) + reach;
        turn = smaller((envelope.degrees.end - degrees) * RADIANS_PER_DEGREE, CHORD_MAX) *
               smaller(arm, mover->arm);
    }
    if (!mover_is_plane(mover))
        return interval.begin + bvh_approach(&mover->bvh, &relative, reach + vec3_length(shift) + turn);
    const Vec3 normal = mover->plane.flat.normal; // along which alone a plane can stray
    reach = reach + vec3_dot_terms(pose_direction(&middle, normal), shift) +
            turn * vec3_length(vec3_cross(normal, middle.axis));
    return interval.begin + approach_plane(mover, &relative, reach);
}

// The walk along a path. Where the frames begin depends on the path and the mover alone. The end of the
// search only cuts them off, so that a longer time limit does not change a run's rounding.

// The first window that is ruled out at once is so many frames long, and the factor itself grows by as much.
#define WINDOW_GROWTH 8

// With no time limit, what has not happened by this time never does.
#define HORIZON 1e50

typedef struct {
    const Movers *movers;
    const RelativeQuery *query;
    real until;
    RelativeEnd end;
} Walk;

// The first s from which the mover may be near, sought in ever longer windows. Infinite if there is none.
static real skip_ahead(const Walk *walk, const Mover *mover, Interval left, real window) {
    const RelativeQuery *query = walk->query;
    for (real growth = WINDOW_GROWTH; left.begin <= walk->until && left.begin * query->path->unit < HORIZON;
         growth *= WINDOW_GROWTH) {
        window *= growth;
        const Interval part = {left.begin, smaller(left.begin + window, left.end)};
        const real near = mover_approach(mover, query->path, query->time, part, query->reach);
        if (isfinite(near) || part.end == left.end)
            return near;
        left.begin = part.end;
    }
    return INFINITY;
}

// Visits the path in a frame that starts with the interval. Returns how much of the interval that covers.
static real visit_frame(Walk *walk, const Mover *mover, const Frame *frame, Interval interval) {
    const RelativeQuery *query = walk->query;
    const bool is_plane = mover_is_plane(mover);
    Trajectory rest;
    RelativePath relative;
    cut_out(&rest, query->path, interval);
    frame_carry(frame, &rest, &relative.path);
    relative.mover = mover;
    relative.shapes = (Shapes){&mover->plane, is_plane, &mover->bvh, !is_plane};
    relative.frame = *frame;
    relative.begin = interval.begin;
    relative.pace = relative.path.unit / query->path->unit;
    relative.terms = frame_terms(frame, trajectory_position(query->path, interval.begin));
    walk->end.frame_count++;
    if (frame->end < walk->end.shortest)
        walk->end.shortest = frame->end, walk->end.fastest = mover;
    if (query->visit)
        walk->until = smaller(walk->until, query->visit(query->context, &relative));
    return relative.path.end * relative.pace;
}

static void give_up(Walk *walk, real s, MoverFault fault) {
    walk->until = walk->end.s = s;
    walk->end.fault = fault;
}

static real follow_mover(Walk *walk, const Mover *mover, Interval interval) {
    const RelativeQuery *query = walk->query;
    real s = interval.begin;
    if (breakage_is_gone(query->breakage, mover->plane.surface))
        return walk->until;
    if (isfinite(interval.end))
        s = mover_approach(mover, query->path, query->time, interval, query->reach);
    for (int frames = 0; s <= smaller(interval.end, walk->until) && isfinite(s); frames++) {
        if (frames == query->frames_max && frames > 0) {
            give_up(walk, s, (MoverFault){0});
            break;
        }
        const Sum time = s > 0 ? sum_plus(query->time, s * query->path->unit) : query->time;
        const Frame *frame = mover_frame(mover, time, query->frames);
        if (frame->status != FRAME_HOLDS) {
            give_up(walk, s, (MoverFault){mover, frame->status});
            break;
        }
        const real length = visit_frame(walk, mover, frame, (Interval){s, interval.end});
        if (!(s + length < smaller(interval.end, walk->until) * (1 - RESIDUE)))
            break;
        // A frame that ends at a corner may be shorter than the rounding of s.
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
    const BvhIntervals near = aabb_intervals(mover->swept, path, walk->query->reach);
    for (int i = 0; i < near.count; i++)
        if (near.interval[i].begin < interval.end && interval.begin < near.interval[i].end &&
            near.interval[i].begin <= walk->until)
            follow_mover(walk, mover, near.interval[i]);
    return walk->until;
}

RelativeEnd relative_paths_visit(const Movers *movers, const RelativeQuery *query) {
    Walk walk = {movers, query, query->until, RELATIVE_END_NONE};
    for (const Bvh *bvh = movers->swept; bvh < movers->swept + LAYER_BVHS; bvh++) {
        const BvhIntervals near = bvh_intervals(bvh, query->path, query->reach);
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
