#include "scene/curve.h"

// The domain is the widest of these multiples of the span on which the derivative keeps clear of zero.
#define DOMAIN_MAX 4.0
#define DOMAIN_SHRINK 0.875
#define DOMAIN_SWING 0.875

// With less stretch than this, the point is so near a centre of curvature that Newton's method could make for
// the greatest distance.
#define STRETCH_SAFE 0.5

// Newton's method converges only linearly for a point on the evolute.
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

bool piece_is_tight(const CurvePiece *piece, real radius) {
    return larger(fabs(piece->curvatures[0]), fabs(piece->curvatures[1])) * radius > 1 - STRETCH_SAFE;
}

// A ball that touches the piece lies between the normals at its ends, unless it fits the bend at one end
// alone: then the normals cross in between.
real piece_clearance(const CurvePiece *piece, Vec3 point, real radius) {
    const real clearance = piece_least_distance(piece, point) - radius;
    const real first = fabs(piece->curvatures[0]) * radius, last = fabs(piece->curvatures[1]) * radius;
    if (larger(first, last) > 1 - STRETCH_SAFE && smaller(first, last) < 1 + STRETCH_SAFE)
        return clearance;
    return larger(clearance, larger(vec3_dot(vec3_sub(piece->first, point), piece->tangents[0]),
                                    vec3_dot(vec3_sub(point, piece_last(piece)), piece->tangents[1])));
}

// A bound on |shape'(u) - shape'(0)| / |shape'(0)|, for |u| up to `reach`.
static real shape_swing(const Trajectory *shape, real reach) {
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

// The range of direction . (point - first point), over the first point and those where it turns.
static Interval bulge_along(const CurvePiece *piece, Vec3 direction) {
    const Trajectory shape = from_first_point(piece);
    Poly height = {.degree = shape.degree};
    for (int k = 1; k <= shape.degree; k++)
        height.c[k] = vec3_dot(shape.c[k], direction);
    poly_trim(&height);
    Partition partition;
    poly_partition(&height, piece->span.end - piece->span.begin, &partition);
    Interval range = {0, 0};
    for (int i = 0; i + 1 < partition.count; i++) {
        const real turn = poly_at(&height, partition.end[i]);
        range = (Interval){smaller(range.begin, turn), larger(range.end, turn)};
    }
    return range;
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

// The part of a polynomial on a span that holds 0.
static CurvePiece piece_make(const Trajectory *shape, Interval span) {
    CurvePiece piece = {shape->c[0], .span = span, .domain = find_domain(shape, span), .shape = *shape};
    piece.shape.c[0] = VEC3_ZERO;
    const CurvePoint first = shape_point(&piece.shape, span.begin),
                     last = shape_point(&piece.shape, span.end);
    piece.first = first.position;
    piece.chord = vec3_distance(first.position, last.position);
    piece.along = vec3_unit(vec3_sub(last.position, first.position));
    piece.sag = bulge_along(&piece, turn_left(piece.along));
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

static CurvePiece piece_reversed(const CurvePiece *piece) {
    if (piece_is_straight(piece))
        return piece_line(piece_end(piece, 1), piece_end(piece, 0));
    Trajectory shape = piece->shape;
    shape.c[0] = piece->anchor;
    trajectory_set_unit(&shape, -shape.unit); // u becomes -u
    return piece_make(&shape, (Interval){-piece->span.end, -piece->span.begin});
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

// The arclength from the first point to u.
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

static void curve_reverse(Curve *curve) {
    const Curve old = *curve;
    *curve = (Curve){.formulas = {old.formulas[0], old.formulas[1]}};
    for (size_t i = old.pieces.count; i-- > 0;)
        curve_append(curve, piece_reversed(&old.pieces.items[i]));
    free(old.pieces.items);
}

Aabb curve_box(const Curve *curve) {
    Aabb box = AABB_EMPTY;
    ARRAY_EACH(const CurvePiece, piece, curve->pieces) {
        if (piece->chord == 0)
            continue;
        const Vec3 first = piece_end(piece, 0);
        const Interval x = bulge_along(piece, vec3_axis(0)), y = bulge_along(piece, vec3_axis(1));
        const Aabb bulge = {vec3_add(first, (Vec3){x.begin, y.begin, 0}),
                            vec3_add(first, (Vec3){x.end, y.end, 0})};
        box = aabb_union(box, aabb_including(bulge, piece_end(piece, 1)));
    }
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
    piece->place = old.place;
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

// Near a joint the distances differ only in the second order, so how squarely a piece is faced counts too.
CurvePlace curve_nearest(const Curve *curve, Vec3 point) {
    const CurvePiece *best = NULL;
    CurvePoint nearest = {0};
    real least = INFINITY;
    ARRAY_EACH(const CurvePiece, piece, curve->pieces) {
        const Vec3 offset = vec3_with(vec3_sub(point, piece->anchor), 2, 0);
        if (piece->chord == 0 || piece_least_distance(piece, offset) > least)
            continue;
        const CurvePoint at = shape_point(&piece->shape, clamp(piece_foot(piece, offset).at.u, piece->span));
        const Vec3 miss = vec3_sub(offset, at.position);
        const real distance = vec3_length(miss) + fabs(vec3_dot(miss, at.tangent));
        if (distance < least)
            best = piece, nearest = at, least = distance;
    }
    return (CurvePlace){best ? best->arclength + piece_length_to(best, nearest.u) : 0, nearest.tangent};
}

// Tracing.

// In degrees: how far the series of a sine is good to rounding.
#define ELLIPSE_CONVERGENCE 20

// A vertex is sought at so many points, short of the ends by this share.
enum { VERTEX_SAMPLES = 8 };
#define VERTEX_MARGIN 0x1p-12

// How far the derivative may stray from that at the middle of a piece. So it turns by half a radian at most.
#define SWING_MAX 0.25

// A piece takes this share, each way, of the span in which the series is good to rounding. Its tangent then
// is too.
#define CONVERGENCE_SHARE 0.7

// A step is tried at up to GROWTH times the last one, and shortened by SHORTENING until it will do.
#define GROWTH 16
#define SHORTENING 0.75

// Relative to the size of the curve: a part that strays no further from a line is straight, and ends that are
// no further apart than JOINT are one point.
#define STRAIGHT REAL_EPSILON
#define JOINT (ROUNDING / 4)

// Where the formulas have no series, the curve is bridged by a line. At a root such as sqrt(s), one rounding
// of s is a bridge of 1e-8 of the size. One of over BRIDGE_SURE is a jump, unless it is under BRIDGE_MAX and
// the curve gets twice as far in ROOT_STEPS such steps, as a higher root does.
#define BRIDGE_SURE 1e-6
#define BRIDGE_MAX 1e-2
#define ROOT_STEPS 4096

// A piece that ends at a root reaches as far as its series holds. It is tried at so many lengths, each
// shorter.
#define ROOT_CONVERGENCE_SHARE 1.5
enum { ROOT_TRIES = 32 };

// The size of a curve is taken from so many points.
enum { SIZE_SAMPLES = 256 };

// Cuts a pair of formulas, an ellipse or a Bezier curve into pieces, along its parameter s.
typedef struct {
    Curve *curve; // that the pieces are appended to
    Interval range;
    real least_step; // a few roundings of s
    real size;
    const Ellipse *ellipse; // whose s is in degrees; or NULL
    const Bezier *bezier;   // or NULL. With neither, it traces the curve's formulas.
    size_t pieces_before;   // which are of earlier segments of a path
    Vec3 pen;               // where the pieces so far end
    real step;              // the last one
    int blind_steps;        // in a row, with no series
} Tracer;

typedef struct {
    Trajectory series;
    Span span;
} Expansion;

// By de Casteljau's algorithm.
static Vec3 bezier_point(Bezier bezier, real t) {
    for (Vec3 *points = bezier.points; bezier.degree > 0; bezier.degree--)
        for (int i = 0; i < bezier.degree; i++)
            points[i] = vec3_madd(vec3_scale(points[i], 1 - t), points[i + 1], t);
    return bezier.points[0];
}

// A derivative is the Bezier curve of the differences of the points. So it keeps its digits where it falls
// to zero, at an end that has its control point on it.
static void expand_bezier(Bezier term, real t, Expansion *expansion) {
    *expansion = (Expansion){{term.degree, .unit = 1}, {INFINITY, INFINITY, INFINITY}};
    for (int k = 0; term.degree >= 0; k++, term.degree--) {
        expansion->series.c[k] = bezier_point(term, t);
        for (int i = 0; i < term.degree; i++)
            term.points[i] =
                vec3_scale(vec3_sub(term.points[i + 1], term.points[i]), (real)term.degree / (k + 1));
    }
}

// Vertices whose angles are known count as corners, so that pieces end exactly on them.
static void expand_ellipse(const Ellipse *ellipse, real degrees, Expansion *expansion) {
    const real to_vertex = ellipse->starts_at_origin ? INFINITY : 90 * (floor(degrees / 90) + 1) - degrees;
    Trajectory *series = &expansion->series;
    Vec3 term = angle_direction(degrees);
    *expansion = (Expansion){{TRAJECTORY_DEGREE_MAX, .unit = 1}, {ELLIPSE_CONVERGENCE, to_vertex, INFINITY}};
    const real half_sine = ellipse->starts_at_origin ? angle_direction(degrees / 2).y : 0,
               cosine = ellipse->starts_at_origin ? -2 * half_sine * half_sine : term.x; // or cos - 1
    series->c[0] = vec3_madd(vec3_madd(ellipse->origin, ellipse->tangent, term.y), ellipse->radius, cosine);
    for (int k = 1; k <= series->degree; k++) {
        term = vec3_scale(turn_left(term), RADIANS_PER_DEGREE / k);
        series->c[k] = vec3_madd(vec3_scale(ellipse->radius, term.x), ellipse->tangent, term.y);
    }
}

static bool expand_formulas(const Tracer *tracer, const Series *s, real longest, Expansion *expansion) {
    Trajectory *series = &expansion->series;
    *expansion = (Expansion){{.unit = 1}, {INFINITY, INFINITY, longest}};
    for (int axis = 0; axis < 2; axis++) {
        Series part;
        coefficient_expand(tracer->curve->formulas[axis], s, &part, &expansion->span);
        for (int k = 0; k <= part.poly.degree; k++)
            series->c[k] = vec3_with(series->c[k], axis, part.poly.c[k]);
        series->degree = part.poly.degree > series->degree ? part.poly.degree : series->degree;
    }
    const Vec3 terms = trajectory_terms(series, smaller(longest, span_end(&expansion->span)));
    return terms.x + terms.y < RANGE_MAX;
}

// The series at s, for a step of up to `longest`. False if there is none.
static bool expand_at(const Tracer *tracer, real s, real longest, Expansion *expansion) {
    if (tracer->ellipse)
        expand_ellipse(tracer->ellipse, s, expansion);
    else if (tracer->bezier)
        expand_bezier(*tracer->bezier, s, expansion);
    else
        return expand_formulas(tracer, &(Series){.poly = {1, {s, 1}}}, longest, expansion);
    return true;
}

static Vec3 point_at(const Tracer *tracer, real s) {
    const Coefficient *formulas = tracer->curve->formulas;
    if (!tracer->ellipse && !tracer->bezier)
        return (Vec3){coefficient_at(formulas[0], s), coefficient_at(formulas[1], s), 0};
    Expansion expansion;
    expand_at(tracer, s, 0, &expansion);
    return expansion.series.c[0];
}

// The series of formulas in a new parameter w, where s = root + sense x w^2. That takes away the branch point
// of a square root.
static bool expand_from_root(const Tracer *tracer, real root, real sense, real w, Expansion *expansion) {
    const Sum s = sum_plus(sum_plus((Sum){root, 0}, sense * w * w), sense * fma(w, w, -w * w));
    const Series variable = {{2, {s.value, 2 * sense * w, sense}}, .dropped = s.dropped};
    return expand_formulas(tracer, &variable, w, expansion);
}

// A vertex of a curve is where its curvature turns. With T the tangent, and c2 and c3 the Taylor terms over
// the speed, the curvature's slope has the sign of
//     T x c3 - 2 (T x c2) (T . c2).
static Evaluation evaluate_curvature_slope(const void *context, real u) {
    Trajectory shape = *(const Trajectory *)context;
    trajectory_start_at(&shape, u);
    const Vec3 tangent = vec3_unit(shape.c[1]), second = vec3_divide(shape.c[2], vec3_length(shape.c[1])),
               third = vec3_divide(shape.c[3], vec3_length(shape.c[1]));
    return (Evaluation){vec3_cross(tangent, third).z -
                            2 * vec3_cross(tangent, second).z * vec3_dot(tangent, second),
                        NAN, REAL_SQRT_EPSILON * (vec3_length(third) + vec3_dot(second, second))};
}

// The u of the first vertex from -1 to 1, or else 1. The polynomial turns little there, and is zero past its
// degree.
static real first_vertex(const Trajectory *shape) {
    Evaluation before = {0, 0, 0};
    real last = 0;
    for (int i = 0; i <= VERTEX_SAMPLES; i++) {
        const real u = (1 - VERTEX_MARGIN) * (2 * i - VERTEX_SAMPLES) / (real)VERTEX_SAMPLES;
        const Evaluation at = evaluate_curvature_slope(shape, u);
        if (fabs(at.value) <= at.noise)
            continue;
        if (before.value * at.value < 0)
            return root_find(evaluate_curvature_slope, shape, 0, (Interval){last, u});
        before = at, last = u;
    }
    return 1;
}

static bool is_finite(Vec3 point) {
    return fabs(point.x) + fabs(point.y) < RANGE_MAX;
}

static bool refuse_at(real s, const char *fault, Problem *problem) {
    return REFUSE(problem, "the curve %s at s = %.6g; choose FROM and TO so as to leave that out", fault,
                  (double)s);
}

static void append(Tracer *tracer, CurvePiece piece) {
    tracer->pen = piece_end(&piece, 1);
    curve_append(tracer->curve, piece);
}

// True if a straight piece, drawn on to this point, would still pass through its present end.
static bool leads_on_to(const Tracer *tracer, const CurvePiece *last, Vec3 to) {
    const CurvePiece longer = piece_line(last->anchor, to);
    return piece_is_straight(last) && longer.chord > 0 &&
           piece_least_distance(&longer, piece_last(last)) <= 2 * STRAIGHT * tracer->size;
}

static void draw_line(Tracer *tracer, Vec3 to) {
    Curve *curve = tracer->curve;
    if (vec3_distance(tracer->pen, to) <= JOINT * tracer->size)
        return;
    const size_t count = curve->pieces.count;
    if (count > tracer->pieces_before && leads_on_to(tracer, &curve->pieces.items[count - 1], to)) {
        tracer->pen = curve->pieces.items[count - 1].anchor;
        curve->length = curve->pieces.items[count - 1].arclength;
        curve->pieces.count--;
    }
    append(tracer, piece_line(tracer->pen, to));
}

static bool is_continuous(const Tracer *tracer, real s, real gap) {
    if (gap <= BRIDGE_SURE * tracer->size)
        return true;
    const real reach = ROOT_STEPS * ldexp(tracer->least_step, tracer->blind_steps);
    const Vec3 here = point_at(tracer, s);
    return gap <= BRIDGE_MAX * tracer->size &&
           vec3_distance(here, point_at(tracer, larger(s - reach, tracer->range.begin))) +
                   vec3_distance(here, point_at(tracer, smaller(s + reach, tracer->range.end))) >
               2 * gap;
}

// Draws a line where the formulas have no series, or two series do not quite meet.
static bool bridge(Tracer *tracer, real s, Vec3 to, Problem *problem) {
    if (!is_finite(to))
        return refuse_at(s, "is not finite", problem);
    if (!is_continuous(tracer, s, vec3_distance(tracer->pen, to)))
        return refuse_at(s, "is not finite, jumps or changes too fast", problem);
    draw_line(tracer, to);
    return true;
}

// True if, for u from -1 to 1, the shape keeps to its chord, and does not turn back by more than a joint's
// width.
static bool is_straight(const Tracer *tracer, const Trajectory *shape) {
    const Vec3 along =
        vec3_unit_or_zero(vec3_sub(trajectory_displacement(shape, 1), trajectory_displacement(shape, -1)));
    real aside = 0, swing = 0;
    for (int k = 2; k <= shape->degree; k++) {
        aside += fabs(vec3_dot(shape->c[k], turn_left(along)));
        swing += k * fabs(vec3_dot(shape->c[k], along));
    }
    return vec3_length(trajectory_displacement_bound(shape, 1)) <= JOINT * tracer->size / 2 ||
           (!vec3_is_zero(along) && aside <= STRAIGHT * tracer->size &&
            swing <= vec3_dot(shape->c[1], along));
}

// Drops the terms that are below the rounding of the derivative.
static void trim(Trajectory *shape) {
    while (shape->degree > 1 && shape->degree * vec3_length(shape->c[shape->degree]) <=
                                    REAL_EPSILON / 4 * vec3_length(shape->c[1]))
        shape->c[shape->degree--] = VEC3_ZERO;
}

// The share of this step to try next: that up to a vertex, or SHORTENING if the step is too long for one
// piece. If it is 1, the step will do, and the shape is the piece's, about the middle.
static real try_step(const Tracer *tracer, Interval step, Trajectory *shape, Interval *span) {
    const real half = (step.end - step.begin) / 2, middle = step.begin + half;
    Expansion expansion;
    if (!expand_at(tracer, middle, half, &expansion) || half > CONVERGENCE_SHARE * expansion.span.convergence)
        return SHORTENING;
    *shape = expansion.series;
    trajectory_set_unit(shape, half);
    trim(shape);
    *span = (Interval){(step.begin - middle) / half, (step.end - middle) / half};
    if (is_straight(tracer, shape))
        return 1;
    return shape_swing(shape, 1) <= SWING_MAX ? (1 + first_vertex(shape)) / 2 : SHORTENING;
}

static bool draw_piece(Tracer *tracer, real s, const Trajectory *shape, Interval span, Problem *problem) {
    if (!bridge(tracer, s, trajectory_position(shape, span.begin), problem))
        return false;
    tracer->blind_steps = 0;
    if (is_straight(tracer, shape))
        draw_line(tracer, trajectory_position(shape, span.end));
    else
        append(tracer, piece_make(shape, span));
    return true;
}

// Steps of one length up to the limit leave no sliver before it.
static real even_step(real s, real limit, real longest) {
    const real count = ceil((limit - s) / longest);
    return count > 1 ? s + (limit - s) / count : limit;
}

// Draws one piece from s, and moves s to its end.
static bool trace_step(Tracer *tracer, real *s, Problem *problem) {
    const real from = *s, end = tracer->range.end;
    real longest = smaller(end - from, GROWTH * tracer->step);
    Expansion ahead;
    const bool has_series = expand_at(tracer, from, longest, &ahead);
    const real limit = from + ahead.span.corner < end - tracer->least_step ? from + ahead.span.corner : end;
    longest = has_series ? smaller(longest, ahead.span.convergence) : 0; // no corner is seen further ahead
    for (*s = longest > 0 ? even_step(from, limit, longest) : from; *s - from > tracer->least_step;) {
        Trajectory shape = {0};
        Interval span = {0, 0};
        const real share = try_step(tracer, (Interval){from, *s}, &shape, &span);
        tracer->step = *s - from;
        if (share == 1)
            return draw_piece(tracer, from, &shape, span, problem);
        *s = share == SHORTENING ? even_step(from, limit, share * tracer->step) : from + share * tracer->step;
    }
    // The steps double, to get out of where a difference under a root is lost in rounding.
    tracer->step = ldexp(tracer->least_step, tracer->blind_steps);
    tracer->blind_steps += tracer->blind_steps < REAL_BITS / 2;
    *s = smaller(from + tracer->step, end);
    return bridge(tracer, *s, point_at(tracer, *s), problem);
}

// At an end like that of sqrt(s), the curve may be smooth though its formulas are not. True if it is: the
// piece then runs from that end, which is moved in past it. `sense` is +1 for the first end and -1 for the
// last.
static bool find_root_piece(const Tracer *tracer, real *end, real sense, CurvePiece *piece) {
    const real root = *end, length = tracer->range.end - tracer->range.begin;
    Expansion expansion;
    if (expand_at(tracer, root, length, &expansion))
        return false;
    real w = sqrt(length) / 2;
    for (int i = 0; i < ROOT_TRIES; i++, w *= SHORTENING) {
        const real inner = root + sense * w * w, half = sqrt(fabs(inner - root)) / 2;
        Trajectory *shape = &expansion.series;
        if (!expand_from_root(tracer, root, sense, half, &expansion) ||
            half > smaller(ROOT_CONVERGENCE_SHARE * expansion.span.convergence, expansion.span.corner))
            continue;
        trajectory_set_unit(shape, half);
        trim(shape);
        if (shape_swing(shape, 1) <= SWING_MAX && first_vertex(shape) == 1 &&
            vec3_distance(trajectory_position(shape, -1), point_at(tracer, root)) <=
                BRIDGE_SURE * tracer->size) {
            *piece = piece_make(shape, (Interval){-1, 1});
            *end = inner;
            return true;
        }
    }
    return false;
}

static bool trace(Tracer *tracer, Problem *problem) {
    Interval *range = &tracer->range;
    CurvePiece first, last;
    tracer->pieces_before = tracer->curve->pieces.count;
    tracer->pen = point_at(tracer, range->begin);
    if (find_root_piece(tracer, &range->begin, 1, &first))
        append(tracer, first);
    const bool ends_at_a_root = find_root_piece(tracer, &range->end, -1, &last);
    tracer->step = range->end - range->begin;
    real s = range->begin;
    for (int steps = 0; s < range->end; steps++) {
        if (steps == CURVE_PIECES_MAX)
            return REFUSE(
                problem,
                "the curve needs more than %d smooth pieces to get to s = %.6g; give a shorter range",
                CURVE_PIECES_MAX, (double)s);
        if (!trace_step(tracer, &s, problem))
            return false;
    }
    if (!ends_at_a_root)
        return true;
    last = piece_reversed(&last);
    if (!bridge(tracer, s, piece_end(&last, 0), problem))
        return false;
    append(tracer, last);
    return true;
}

static real least_step_in(Interval range) {
    return 2 * REAL_EPSILON * larger(fabs(range.begin), fabs(range.end));
}

bool trace_ellipse(Curve *curve, const Ellipse *ellipse, Interval degrees, real size, Problem *problem) {
    return trace(&(Tracer){curve, degrees, least_step_in(degrees), size, .ellipse = ellipse}, problem);
}

bool trace_bezier(Curve *curve, const Bezier *bezier, real size, Problem *problem) {
    const Interval range = {0, 1};
    return trace(&(Tracer){curve, range, least_step_in(range), size, .bezier = bezier}, problem);
}

// An end such as sqrt(2), for sqrt(2-s^2), may be rounded to just outside where the formulas have values. It
// is moved in, unless they run off to infinity there.
static bool move_end_inside(const Tracer *tracer, real *end, real sense, Problem *problem) {
    const real given = *end;
    if (is_finite(point_at(tracer, given)))
        return true;
    *end += sense * tracer->least_step;
    const Vec3 middle = point_at(tracer, (tracer->range.begin + tracer->range.end) / 2),
               near = point_at(tracer, *end), next = point_at(tracer, *end + sense * tracer->least_step);
    return vec3_distance(near, next) <= BRIDGE_SURE * larger(vec3_largest(near), vec3_largest(middle)) ||
           refuse_at(given, "is not finite", problem);
}

static bool find_size(Tracer *tracer, Problem *problem) {
    const Interval range = tracer->range;
    for (int i = 0; i <= SIZE_SAMPLES; i++) {
        const real s = smaller(range.begin + (range.end - range.begin) * i / (real)SIZE_SAMPLES, range.end);
        const Vec3 point = point_at(tracer, s);
        if (!is_finite(point))
            return refuse_at(s, "is not finite", problem);
        tracer->size = larger(tracer->size, vec3_largest(point));
    }
    return true;
}

bool trace_formulas(Curve *curve, Interval range, Problem *problem) {
    const bool backwards = range.end < range.begin;
    range = backwards ? (Interval){range.end, range.begin} : range;
    Tracer tracer = {curve, range, .least_step = least_step_in(range)};
    if (!move_end_inside(&tracer, &tracer.range.begin, 1, problem) ||
        !move_end_inside(&tracer, &tracer.range.end, -1, problem) || !find_size(&tracer, problem) ||
        !trace(&tracer, problem))
        return false;
    if (backwards)
        curve_reverse(curve);
    return true;
}
