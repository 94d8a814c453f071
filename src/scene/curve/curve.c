#include "scene/curve/curve.h"

// The domain is the widest of these multiples of the span on which the derivative keeps clear of zero.
#define DOMAIN_MAX 4.0
#define DOMAIN_SHRINK 0.875
#define DOMAIN_SWING 0.875

// With less stretch than this, the point is so near a centre of curvature that Newton's method could make for
// the greatest distance.
#define STRETCH_SAFE 0.5

// It converges only linearly to a point on the evolute.
enum { STEPS_MAX = 64 };

// The most that rounding tilts a curve which meets the axis at a right angle, as at the end of a square root.
#define POLE_SLOPE (16 * ROUNDING)

real piece_least_distance(const CurvePiece *piece, Vec3 point) {
    const Vec3 offset = vec3_sub(point, piece->first);
    const real along = vec3_dot(offset, piece->along), left = vec3_dot(offset, turn_left(piece->along));
    const real x = larger(larger(-along, along - piece->chord), 0),
               y = larger(larger(piece->sag.begin - left, left - piece->sag.end), 0);
    return sqrt(x * x + y * y);
}

// Such a ball lies between the normals at the ends, unless it fits the bend at one end alone: then they cross
// in between.
real piece_clearance(const CurvePiece *piece, Vec3 point, real radius) {
    const real clearance = piece_least_distance(piece, point) - radius;
    const real first = fabs(piece->curvatures[0]) * radius, last = fabs(piece->curvatures[1]) * radius;
    if (larger(first, last) > 1 - STRETCH_SAFE && smaller(first, last) < 1 + STRETCH_SAFE)
        return clearance;
    return larger(clearance, larger(vec3_dot(vec3_sub(piece->first, point), piece->tangents[0]),
                                    vec3_dot(vec3_sub(point, piece_last(piece)), piece->tangents[1])));
}

real shape_swing(const Trajectory *shape, real reach) {
    real swing = 0;
    for (int k = shape->degree; k > 1; k--)
        swing = (swing + k * vec3_length(shape->c[k])) * reach;
    return shape->degree > 0 ? swing / vec3_length(shape->c[1]) : INFINITY;
}

static Trajectory from_first_point(const CurvePiece *piece) {
    Trajectory shape = piece->shape;
    trajectory_start_at(&shape, piece->span.begin);
    return shape;
}

static Interval find_sag(const CurvePiece *piece) {
    const Trajectory shape = from_first_point(piece);
    Poly height = {.degree = shape.degree};
    for (int k = 1; k <= shape.degree; k++)
        height.c[k] = vec3_dot(shape.c[k], turn_left(piece->along));
    poly_trim(&height);
    Partition partition;
    poly_partition(&height, piece->span.end - piece->span.begin, &partition);
    Interval sag = {0, 0};
    for (int i = 0; i + 1 < partition.count; i++) {
        const real turn = poly_at(&height, partition.end[i]);
        sag = (Interval){smaller(sag.begin, turn), larger(sag.end, turn)};
    }
    return sag;
}

static real find_spread(const CurvePiece *piece) {
    const real reach = larger(-piece->span.begin, piece->span.end);
    real aside = 0, along = 0;
    for (int k = piece->shape.degree; k > 0; k--) {
        const Vec3 term = vec3_scale(piece->shape.c[k], k);
        aside = aside * reach + fabs(vec3_dot(term, turn_left(piece->along)));
        along = along * reach + (k > 1 ? -1 : 1) * fabs(vec3_dot(term, piece->along));
    }
    return along > 0 ? aside / along : INFINITY;
}

static Interval find_domain(const Trajectory *shape, Interval span) {
    const real least = larger(-span.begin, span.end);
    real reach = DOMAIN_MAX * least;
    while (reach > least && shape_swing(shape, reach) > DOMAIN_SWING)
        reach = larger(DOMAIN_SHRINK * reach, least);
    return (Interval){-reach, reach};
}

CurvePiece piece_make(const Trajectory *shape, Interval span) {
    CurvePiece piece = {shape->c[0], .span = span, .domain = find_domain(shape, span), .shape = *shape};
    piece.shape.c[0] = VEC3_ZERO;
    const CurvePoint first = shape_point(&piece.shape, span.begin),
                     last = shape_point(&piece.shape, span.end);
    piece.first = first.position;
    piece.chord = vec3_distance(first.position, last.position);
    piece.along = vec3_unit(vec3_sub(last.position, first.position));
    piece.sag = find_sag(&piece);
    piece.spread = find_spread(&piece);
    piece.tangents[0] = first.tangent;
    piece.tangents[1] = last.tangent;
    piece.curvatures[0] = first.curvature;
    piece.curvatures[1] = last.curvature;
    return piece;
}

CurvePiece piece_line(Vec3 from, Vec3 to) {
    const Vec3 chord = vec3_sub(to, from);
    CurvePiece piece = {from, .along = vec3_unit_or_zero(chord), .chord = vec3_length(chord), .span = {0, 1},
                        .domain = {-INFINITY, INFINITY}};
    piece.tangents[0] = piece.tangents[1] = piece.along;
    trajectory_line(&piece.shape, VEC3_ZERO, chord);
    return piece;
}

static Interval negated(Interval interval) {
    return (Interval){-interval.end, -interval.begin};
}

void piece_reverse(CurvePiece *piece) {
    const CurvePiece old = *piece;
    piece->first = piece_last(piece);
    piece->along = vec3_sub(VEC3_ZERO, piece->along);
    piece->sag = negated(piece->sag);
    piece->span = negated(piece->span);
    piece->domain = negated(piece->domain);
    for (int end = 0; end < 2; end++) {
        piece->tangents[end] = vec3_sub(VEC3_ZERO, old.tangents[1 - end]);
        piece->curvatures[end] = -old.curvatures[1 - end];
        piece->is_joined[end] = old.is_joined[1 - end];
    }
    for (int k = 1; k <= piece->shape.degree; k += 2)
        piece->shape.c[k] = vec3_sub(VEC3_ZERO, piece->shape.c[k]);
}

static real clamp(real u, Interval interval) {
    return smaller(larger(u, interval.begin), interval.end);
}

// From the flatter end, Newton's method closes in on the least distance from one side.
static real first_guess(const CurvePiece *piece, Vec3 point) {
    const Vec3 offset = vec3_sub(point, piece->first);
    const real height = vec3_dot(offset, turn_left(piece->along));
    const real first = piece->curvatures[0] * height, last = piece->curvatures[1] * height;
    if (larger(first, last) > 1 - STRETCH_SAFE)
        return first < last ? piece->span.begin : piece->span.end;
    const real half = piece->chord / 2,
               share =
                   (half + (vec3_dot(offset, piece->along) - half) / (1 - (first + last) / 2)) / piece->chord;
    return clamp(piece->span.begin + share * (piece->span.end - piece->span.begin), piece->domain);
}

// The step towards the foot, or 0 if that is lost in rounding, as at the centre of curvature. Where the
// distance is concave there is no foot nearby, and the step is endless.
static inline real newton_step(Jet at, Vec3 point) {
    const real x = point.x - at.x, y = point.y - at.y;
    const real along = x * at.dx + y * at.dy, square = at.dx * at.dx + at.dy * at.dy;
    const real bend = at.dx * at.ddy - at.dy * at.ddx, left = y * at.dx - x * at.dy;
    const real slope = square - 2 * bend * left / square;
    const bool is_at_centre = fabs(slope) <= RESOLUTION * square && fabs(along) <= RESOLUTION * fabs(left);
    if (is_at_centre || fabs(along) <= REAL_EPSILON * (fabs(x * at.dx) + fabs(y * at.dy)))
        return 0;
    return slope > 0 ? along / slope : copysign(INFINITY, along);
}

CurveFoot piece_foot(const CurvePiece *piece, Vec3 point) {
    real u = first_guess(piece, point);
    Jet at = shape_jet(&piece->shape, u);
    for (int i = 0; i < STEPS_MAX && !piece_is_straight(piece); i++) {
        const real step = newton_step(at, point), next = clamp(u + step, piece->domain);
        if (next == u)
            break;
        at = shape_jet(&piece->shape, u = next);
        if (fabs(step) < REAL_SQRT_EPSILON / 4 || isinf(step))
            break;
    }
    const CurvePoint foot = jet_point(at, u);
    const Vec3 offset = vec3_sub(point, foot.position);
    const real height = vec3_dot(offset, turn_left(foot.tangent));
    const bool is_past = u == piece->domain.begin || u == piece->domain.end;
    return (CurveFoot){foot, height, is_past ? vec3_dot(offset, foot.tangent) : 0,
                       larger(1 - foot.curvature * height, REAL_SQRT_EPSILON)};
}

// From its first point.
static real piece_length_to(const CurvePiece *piece, real u) {
    const Trajectory shape = from_first_point(piece);
    return trajectory_length(&shape, u - piece->span.begin);
}

// The chain of pieces.

void curve_free(Curve *curve) {
    if (curve)
        free(curve->pieces.items);
    free(curve);
}

void curve_append(Curve *curve, CurvePiece piece) {
    if (curve->pieces.count > 0) {
        CurvePiece *last = &curve->pieces.items[curve->pieces.count - 1];
        last->is_joined[1] = piece.is_joined[0] =
            !piece_is_straight(last) && !piece_is_straight(&piece) &&
            vec3_distance(last->tangents[1], piece.tangents[0]) <= ROUNDING;
    }
    piece.arclength = curve->length;
    curve->length += piece_length_to(&piece, piece.span.end);
    ARRAY_PUSH(curve->pieces, piece);
}

void curve_reverse(Curve *curve) {
    CurvePiece *pieces = curve->pieces.items;
    const size_t count = curve->pieces.count;
    for (size_t i = 0; i < count; i++) {
        piece_reverse(&pieces[i]);
        pieces[i].arclength = i + 1 < count ? curve->length - pieces[i + 1].arclength : 0;
    }
    for (size_t i = 0; i < count / 2; i++) {
        const CurvePiece early = pieces[i];
        pieces[i] = pieces[count - 1 - i];
        pieces[count - 1 - i] = early;
    }
}

static Aabb piece_box(const CurvePiece *piece) {
    Aabb box = aabb_between(piece_end(piece, 0), piece_end(piece, 1));
    Trajectory shape = piece->shape;
    trajectory_start_at(&shape, piece->span.begin);
    for (int axis = 0; axis < 2; axis++) {
        Poly along;
        Partition partition;
        trajectory_above_plane(&shape, VEC3_ZERO, vec3_axis(axis), &along);
        poly_partition(&along, piece->span.end - piece->span.begin, &partition);
        for (int i = 0; i + 1 < partition.count; i++)
            box = aabb_including(box, vec3_add(piece->anchor, trajectory_position(&shape, partition.end[i])));
    }
    return box;
}

Aabb curve_box(const Curve *curve) {
    Aabb box = AABB_EMPTY;
    for (size_t i = 0; i < curve->pieces.count; i++)
        if (curve->pieces.items[i].chord > 0)
            box = aabb_union(box, piece_box(&curve->pieces.items[i]));
    return box;
}

// Near the axis, the normal's x over the distance from the axis is a curvature. Both are small there, and
// keep their digits only if the polynomial begins on the axis.
static void anchor_on_axis(CurvePiece *piece, real u) {
    Trajectory shape = piece->shape;
    trajectory_start_at(&shape, u);
    shape.c[0] = vec3_with(vec3_madd_or_zero(piece->anchor, shape.c[0], 1), 0, 0);
    const bool has_pole = fabs(shape.c[1].y) <= POLE_SLOPE * fabs(shape.c[1].x);
    if (has_pole)
        shape.c[1].y = 0;
    const CurvePiece old = *piece;
    *piece = piece_make(&shape, (Interval){old.span.begin - u, old.span.end - u});
    piece->domain = (Interval){old.domain.begin - u, old.domain.end - u};
    piece->arclength = old.arclength;
    piece->is_joined[0] = old.is_joined[0];
    piece->is_joined[1] = old.is_joined[1];
    piece->has_pole = has_pole;
}

void curve_snap_to_axis(Curve *curve, real tolerance) {
    ARRAY_EACH(CurvePiece, piece, curve->pieces) {
        const real first = piece_end(piece, 0).x, last = piece_end(piece, 1).x;
        if (first <= 0 && last <= 0)
            piece->chord = 0; // the axis itself sweeps no surface
        else if (smaller(first, last) <= tolerance)
            anchor_on_axis(piece, first < last ? piece->span.begin : piece->span.end);
    }
}

static CurvePoint nearest_on(const CurvePiece *piece, Vec3 point) {
    const CurveFoot foot = piece_foot(piece, point);
    return shape_point(&piece->shape, smaller(larger(foot.at.u, piece->span.begin), piece->span.end));
}

// Near a joint the distances differ only in the second order, so how squarely a piece is faced counts too.
CurvePlace curve_nearest(const Curve *curve, Vec3 point) {
    const CurvePiece *best = NULL;
    CurvePoint nearest = {0};
    real least = INFINITY;
    ARRAY_EACH(const CurvePiece, piece, curve->pieces) {
        const Vec3 offset = vec3_with(vec3_sub(point, piece->anchor), 2, 0);
        if (piece->chord == 0 || piece_least_distance(piece, offset) > least)
            continue;
        const CurvePoint at = nearest_on(piece, offset);
        const Vec3 miss = vec3_sub(offset, at.position);
        const real distance = vec3_length(miss) + fabs(vec3_dot(miss, at.tangent));
        if (distance < least)
            best = piece, nearest = at, least = distance;
    }
    return (CurvePlace){best ? best->arclength + piece_length_to(best, nearest.u) : 0, nearest.tangent};
}
