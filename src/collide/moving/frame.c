#include "collide/moving/frame.h"

#include "math/angle.h"
#include "math/formula/series.h"

// By this factor a path is shortened, until the terms that a turn adds past its degree are only rounding.
#define SHORTENING 0.75

// About how far, in radians, the series of a sine holds.
#define FRAME_TURN (REAL(1.0) / 3)

static void expand(Coefficient coefficient, Sum time, Series *series, Span *span) {
    if (coefficient_varies(coefficient))
        formula_expand(coefficient.formula, time, series, span);
    else
        series_constant(series, coefficient.value);
}

// Without their constant terms. False if any term is not finite.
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

// Multiplies the part of the path that is across the axis by the series of the turn.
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
