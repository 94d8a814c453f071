#include "collide/mover.h"

// The frame of one surface.

// The factor by which turn_back shortens a path.
#define SHORTENING 0.75

// About how far, in radians, the series of a sine holds.
#define FRAME_TURN (REAL(1.0) / 3)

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
    const Series clock = {{1, {time.value, 1}}, .dropped = time.dropped};
    Series shift[3], degrees, turn[3];
    for (int axis = 0; axis < 3; axis++)
        coefficient_expand(movement->shift[axis], &clock, &shift[axis], &span);
    coefficient_expand(movement->turn, &clock, &degrees, &span);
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

bool movers_build(Movers *movers, const Movers *shared, const Surfaces *surfaces, const SurfaceIndices *part,
                  bool sensors, Problem *problem) {
    const Surface *list = surfaces->list.items;
    *movers = (Movers){
        .borrowed = shared->list.count, .box = shared->box, shared->size, shared->travel, shared->is_deep};
    ARRAY_APPEND(movers->list, shared->list);
    ARRAY_APPEND(movers->unbounded, shared->unbounded);
    ARRAY_EACH(const uint32_t, i, *part)
        if (list[*i].sensor == sensors && surface_has_own_frame(&list[*i]) &&
            !add_surface(movers, surfaces, *i, problem))
            return false;
    for (int i = 0; i < BVH_KINDS; i++)
        movers->swept[i] = swept_bvh(movers, i == BVH_2D);
    return true;
}

void movers_free(Movers *movers) {
    for (size_t i = movers->borrowed; i < movers->list.count; i++)
        free(movers->list.items[i].bvh.cells);
    for (int i = 0; i < BVH_KINDS; i++)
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
    for (int i = 0; i < BVH_KINDS; i++)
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
