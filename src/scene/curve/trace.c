#include "scene/curve/trace.h"

#include "math/angle.h"
#include "math/formula/taylor.h"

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

// A vertex, where the curvature turns, is sought at so many points of a piece, short of its ends by this
// share.
enum { VERTEX_SAMPLES = 8 };
#define VERTEX_MARGIN 0x1p-12

// The size of a curve is taken from so many points.
enum { SIZE_SAMPLES = 256 };

// The series of x and y at one s.
typedef struct {
    Trajectory series;
    Span span;
} Expansion;

typedef struct Tracer {
    Curve *curve;
    void (*expand)(const struct Tracer *tracer, real s, Expansion *expansion);
    Vec3 centre, radii; // of an ellipse
    real size;
    Interval range;
    real least_step; // a few roundings of s
    Vec3 pen;        // where the pieces so far end
    real step;       // the last one
    int blind_steps; // in a row, with no series
} Tracer;

static void expand_ellipse(const Tracer *tracer, real degrees, Expansion *expansion) {
    Trajectory *series = &expansion->series;
    Vec3 term = angle_direction(degrees);
    series->degree = TRAJECTORY_DEGREE_MAX;
    series->c[0] = vec3_add(tracer->centre, vec3_times(tracer->radii, term));
    for (int k = 1; k <= series->degree; k++) {
        term = vec3_scale(turn_left(term), RADIANS_PER_DEGREE / k);
        series->c[k] = vec3_times(tracer->radii, term);
    }
    const real left_out = vec3_length(term) * RADIANS_PER_DEGREE / (series->degree + 1);
    expansion->span.convergence =
        floor(256 * pow(REAL_EPSILON / left_out, REAL(1.0) / (series->degree + 1))) / 256;
    expansion->span.corner = 90 * (floor(degrees / 90) + 1) - degrees; // the vertices
}

static void expand_formulas(const Tracer *tracer, real s, Expansion *expansion) {
    Trajectory *series = &expansion->series;
    for (int axis = 0; axis < 2; axis++) {
        const Coefficient given = tracer->curve->formulas[axis];
        Series part;
        if (coefficient_varies(given))
            formula_expand(given.formula, (Sum){s, 0}, &part, &expansion->span);
        else
            series_constant(&part, given.value);
        for (int k = 0; k <= part.poly.degree; k++)
            series->c[k] = vec3_with(series->c[k], axis, part.poly.c[k]);
        series->degree = part.poly.degree > series->degree ? part.poly.degree : series->degree;
    }
}

// False if there is no series. It is for a step of up to `longest`.
static bool expand(const Tracer *tracer, real s, real longest, Expansion *expansion) {
    *expansion = (Expansion){{.unit = 1}, {INFINITY, INFINITY, longest}};
    tracer->expand(tracer, s, expansion);
    const Vec3 terms = trajectory_terms(&expansion->series, smaller(longest, span_end(&expansion->span)));
    return terms.x + terms.y < RANGE_MAX;
}

static Vec3 value_at(const Tracer *tracer, real s) {
    real value[2];
    for (int axis = 0; axis < 2; axis++) {
        const Coefficient given = tracer->curve->formulas[axis];
        value[axis] = given.value;
        if (coefficient_varies(given))
            formula_evaluate(given.formula, (const real *[]){&s}, 1, &value[axis]);
    }
    return (Vec3){value[0], value[1], 0};
}

static bool is_finite(Vec3 point) {
    return fabs(point.x) + fabs(point.y) < RANGE_MAX;
}

static bool refuse_at(real s, const char *fault, Problem *problem) {
    return REFUSE(problem, "the curve %s at s = %.6g; choose FROM and TO so as to leave that out", fault,
                  (double)s);
}

static bool append(Tracer *tracer, CurvePiece piece, Problem *problem) {
    tracer->pen = piece_end(&piece, 1);
    return curve_append(tracer->curve, piece, problem);
}

// True if a straight piece, drawn on to this point, would still pass through its present end.
static bool leads_on_to(const Tracer *tracer, const CurvePiece *last, Vec3 to) {
    const CurvePiece longer = piece_line(last->anchor, to);
    return piece_is_straight(last) && longer.chord > 0 &&
           piece_least_distance(&longer, piece_last(last)) <= 2 * STRAIGHT * tracer->size;
}

static bool draw_line(Tracer *tracer, Vec3 to, Problem *problem) {
    Curve *curve = tracer->curve;
    if (vec3_distance(tracer->pen, to) <= JOINT * tracer->size)
        return true;
    const CurvePiece *last = curve->pieces.count > 0 ? &curve->pieces.items[curve->pieces.count - 1] : NULL;
    if (last && leads_on_to(tracer, last, to)) {
        tracer->pen = last->anchor;
        curve->length = last->arclength;
        curve->pieces.count--;
    }
    return append(tracer, piece_line(tracer->pen, to), problem);
}

static bool is_continuous(const Tracer *tracer, real s, real gap) {
    if (gap <= BRIDGE_SURE * tracer->size || !(gap <= BRIDGE_MAX * tracer->size))
        return gap <= BRIDGE_SURE * tracer->size;
    const real reach = ROOT_STEPS * ldexp(tracer->least_step, tracer->blind_steps);
    const Vec3 here = value_at(tracer, s);
    return vec3_distance(here, value_at(tracer, larger(s - reach, tracer->range.begin))) +
               vec3_distance(here, value_at(tracer, smaller(s + reach, tracer->range.end))) >
           2 * gap;
}

// Where the formulas have no series, or two series do not quite meet.
static bool bridge(Tracer *tracer, real s, Vec3 to, Problem *problem) {
    if (!is_finite(to))
        return refuse_at(s, "is not finite", problem);
    return is_continuous(tracer, s, vec3_distance(tracer->pen, to))
               ? draw_line(tracer, to, problem)
               : refuse_at(s, "is not finite, jumps or changes too fast", problem);
}

// For u from -1 to 1: it keeps to its chord, and does not turn back by more than a joint's width.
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

// Its sign is that of the derivative of the curvature.
static Evaluation evaluate_curvature_slope(const void *context, real u) {
    Trajectory shape = *(const Trajectory *)context;
    trajectory_start_at(&shape, u);
    const Vec3 tangent = vec3_unit(shape.c[1]), second = vec3_divide(shape.c[2], vec3_length(shape.c[1])),
               third = vec3_divide(shape.c[3], vec3_length(shape.c[1]));
    return (Evaluation){vec3_cross(tangent, third).z -
                            2 * vec3_cross(tangent, second).z * vec3_dot(tangent, second),
                        NAN, REAL_SQRT_EPSILON * (vec3_length(third) + vec3_dot(second, second))};
}

// The u of the first vertex from -1 to 1, or else 1.
static real first_vertex(const Trajectory *shape) {
    Evaluation before = {0, 0, 0};
    real last = 0;
    for (int i = 0; i <= VERTEX_SAMPLES; i++) {
        const real u = (1 - VERTEX_MARGIN) * (2 * i - VERTEX_SAMPLES) / VERTEX_SAMPLES;
        const Evaluation at = evaluate_curvature_slope(shape, u);
        if (fabs(at.value) <= at.noise)
            continue;
        if (before.value * at.value < 0)
            return root_find(evaluate_curvature_slope, shape, 0, (Interval){last, u});
        before = at, last = u;
    }
    return 1;
}

// Without the terms that are below the rounding of the derivative.
static void trim(Trajectory *shape) {
    while (shape->degree > 1 && shape->degree * vec3_length(shape->c[shape->degree]) <=
                                    REAL_EPSILON / 4 * vec3_length(shape->c[1]))
        shape->c[shape->degree--] = VEC3_ZERO;
}

// The share of this step that one piece can take. If that is 1, the shape is the piece's, about the middle.
static real try_step(const Tracer *tracer, Interval step, Trajectory *shape, Interval *span) {
    const real half = (step.end - step.begin) / 2, middle = step.begin + half;
    Expansion expansion;
    if (!expand(tracer, middle, half, &expansion) || half > CONVERGENCE_SHARE * expansion.span.convergence)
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
    return is_straight(tracer, shape) ? draw_line(tracer, trajectory_position(shape, span.end), problem)
                                      : append(tracer, piece_make(shape, span), problem);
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
    const bool has_series = expand(tracer, from, longest, &ahead);
    const real limit = from + ahead.span.corner < end - tracer->least_step ? from + ahead.span.corner : end;
    longest = has_series ? smaller(longest, ahead.span.convergence) : 0; // no corner is seen further ahead
    for (*s = longest > 0 ? even_step(from, limit, longest) : from; *s - from > tracer->least_step;) {
        Trajectory shape;
        Interval span;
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
    return tracer->expand == expand_ellipse || bridge(tracer, *s, value_at(tracer, *s), problem);
}

static bool trace(Tracer *tracer, Interval range, Problem *problem) {
    tracer->range = range;
    tracer->step = range.end - range.begin;
    real s = range.begin;
    for (int steps = 0; s < range.end; steps++) {
        if (steps == CURVE_PIECES_MAX)
            return REFUSE(
                problem,
                "the curve needs more than %d smooth pieces to get to s = %.6g; give a shorter range",
                CURVE_PIECES_MAX, (double)s);
        if (!trace_step(tracer, &s, problem))
            return false;
    }
    return true;
}

static real least_step(Interval range) {
    return 2 * REAL_EPSILON * larger(fabs(range.begin), fabs(range.end));
}

bool trace_ellipse(Curve *curve, Vec3 centre, Vec3 radii, Interval degrees, Problem *problem) {
    Tracer tracer = {curve,
                     expand_ellipse,
                     centre,
                     radii,
                     vec3_largest(centre) + vec3_largest(radii),
                     .least_step = least_step(degrees),
                     .pen = vec3_add(centre, vec3_times(radii, angle_direction(degrees.begin)))};
    return trace(&tracer, degrees, problem);
}

// An end such as sqrt(2), for sqrt(2-s^2), may be rounded to just outside where the formulas have values.
static real inside_end(const Tracer *tracer, real end, real inward) {
    return is_finite(value_at(tracer, end)) ? end : end + inward * tracer->least_step;
}

bool trace_formulas(Curve *curve, Interval range, Problem *problem) {
    const bool backwards = range.end < range.begin;
    Tracer tracer = {curve, expand_formulas, .least_step = least_step(range)};
    const Interval given = backwards ? (Interval){range.end, range.begin} : range;
    range = (Interval){inside_end(&tracer, given.begin, 1), inside_end(&tracer, given.end, -1)};
    for (int i = 0; i <= SIZE_SAMPLES; i++) {
        const real s = smaller(range.begin + (range.end - range.begin) * i / SIZE_SAMPLES, range.end);
        const Vec3 point = value_at(&tracer, s);
        if (!is_finite(point))
            return refuse_at(s, "is not finite", problem);
        tracer.size = larger(tracer.size, vec3_largest(point));
    }
    for (int inward = -1; inward <= 1; inward += 2) {
        const real end = inward > 0 ? range.begin : range.end;
        if (end != (inward > 0 ? given.begin : given.end) &&
            !(vec3_distance(value_at(&tracer, end), value_at(&tracer, end + inward * tracer.least_step)) <=
              BRIDGE_SURE * tracer.size))
            return refuse_at(inward > 0 ? given.begin : given.end, "is not finite", problem);
    }
    tracer.pen = value_at(&tracer, range.begin);
    if (!trace(&tracer, range, problem))
        return false;
    if (backwards)
        curve_reverse(curve);
    return true;
}
