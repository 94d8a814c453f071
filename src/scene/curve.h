// A plane curve, as a chain of pieces: that of --ellipse, --curve or --path, or the profile of a revolved
// surface. It is cut up by its Taylor series. The pieces shrink towards a cusp or a point with no series,
// until straight ones are good to rounding.
#ifndef SCENE_CURVE_H
#define SCENE_CURVE_H

#include "base/memory.h"
#include "base/problem.h"
#include "math/formula.h"
#include "math/trajectory.h"

// A component of a tangent that is this share of the other is the rounding of a polynomial's terms.
#define TANGENT_RESIDUE (ROUNDING / 4)

// Where a piece lies in a path. In any other curve this is all zeros.
typedef struct {
    uint32_t face;                // its segment, from 1
    uint32_t subpath;             // from 1
    bool is_closed, is_clockwise; // of that subpath
} PathPlace;

// A piece of a plane curve: a polynomial that is good to rounding. It turns little, and its curvature only
// rises or only falls, so a ball touches it at one point at most. Its points are given from the anchor, so
// that a small piece keeps its digits however far out it lies. Its front is on its left.
typedef struct {
    Vec3 anchor;
    Vec3 first, along; // its first point, and the direction of the chord from there
    real chord;        // the length of that; 0 for a side of a wall that has none
    Interval sag;      // how far it keeps to the left of the chord
    real spread;       // a bound on the tangent of the angle between it and the chord
    Interval span;     // of the parameter u
    Interval domain;   // wider: where the polynomial still goes on smoothly
    // At the two ends.
    Vec3 tangents[2];
    real curvatures[2];
    bool is_joined[2]; // the next piece goes on with the same tangent
    real arclength;    // of the pieces before it
    bool has_pole;     // it is revolved, and meets the axis at a right angle at u = 0
    PathPlace place;
    Trajectory shape; // with no constant term
} CurvePiece;

// The Frenet frame at one u.
typedef struct {
    real u;
    Vec3 position, tangent;
    real speed;     // the length per unit of u
    real curvature; // positive where it turns left
} CurvePoint;

// The foot of the perpendicular from a point. Past the domain, the curve goes on along its tangent.
typedef struct {
    CurvePoint at;
    real height;  // of the point, to the left
    real beyond;  // how far along the tangent the point is; 0 unless the foot is at an end of the domain
    real stretch; // 1 - curvature x height: how much further than its foot the point moves
} CurveFoot;

static inline Vec3 turn_left(Vec3 v) {
    return (Vec3){-v.y, v.x, 0};
}

static inline bool piece_is_straight(const CurvePiece *piece) {
    return piece->shape.degree < 2;
}

static inline Vec3 piece_last(const CurvePiece *piece) {
    return vec3_madd(piece->first, piece->along, piece->chord);
}

// The first or the last point, from the origin and not from the anchor.
static inline Vec3 piece_end(const CurvePiece *piece, int end) {
    return vec3_madd_or_zero(piece->anchor, end == 0 ? piece->first : piece_last(piece), 1);
}

// A corner, from 0 to 3, of a rectangle that holds it.
static inline Vec3 piece_corner(const CurvePiece *piece, int corner) {
    return vec3_madd(piece_end(piece, corner / 2), turn_left(piece->along),
                     corner % 2 ? piece->sag.end : piece->sag.begin);
}

// The distance to that rectangle.
real piece_least_distance(const CurvePiece *piece, Vec3 point);

// A lower bound on how far a ball of this radius must move from the point to touch the piece between its
// ends. It is negative where it gives no bound.
real piece_clearance(const CurvePiece *piece, Vec3 point, real radius);

// True if a ball of this radius nearly fits the bend, or does not, so that its centre may near the evolute.
// A ball whose radius is just that of the tightest bend makes a small bounce as it slides through there.
bool piece_is_tight(const CurvePiece *piece, real radius);

CurvePiece piece_line(Vec3 from, Vec3 to);

// A polynomial's value, its derivative and half its second derivative, in the xy plane.
typedef struct {
    real x, y, dx, dy, ddx, ddy;
} Jet;

static inline Jet shape_jet(const Trajectory *shape, real u) {
    Jet at = {shape->c[shape->degree].x, shape->c[shape->degree].y, 0, 0, 0, 0};
    for (int k = shape->degree - 1; k >= 0; k--)
        at = (Jet){at.x * u + shape->c[k].x, at.y * u + shape->c[k].y, at.dx * u + at.x,
                   at.dy * u + at.y,         at.ddx * u + at.dx,       at.ddy * u + at.dy};
    return at;
}

static inline CurvePoint jet_point(Jet at, real u) {
    const real speed = sqrt(at.dx * at.dx + at.dy * at.dy), inverse = 1 / speed;
    const Vec3 tangent = fabs(at.dx) <= TANGENT_RESIDUE * speed   ? (Vec3){0, copysign(1, at.dy), 0}
                         : fabs(at.dy) <= TANGENT_RESIDUE * speed ? (Vec3){copysign(1, at.dx), 0, 0}
                                                                  : (Vec3){at.dx / speed, at.dy / speed, 0};
    return (CurvePoint){u,
                        {at.x, at.y, 0},
                        tangent,
                        speed,
                        2 * (tangent.x * at.ddy - tangent.y * at.ddx) * inverse * inverse};
}

static inline CurvePoint shape_point(const Trajectory *shape, real u) {
    return jet_point(shape_jet(shape, u), u);
}

// The foot at which the distance is least, if there is one. It may lie past the span.
CurveFoot piece_foot(const CurvePiece *piece, Vec3 point);

#define CURVE_ARGUMENTS "s"

enum { CURVE_PIECES_MAX = 100000, PATH_PIECES_MAX = 1000000 };

typedef struct {
    ARRAY(CurvePiece) pieces;
    Coefficient formulas[2]; // x and y, if it was given by them
    real length;
} Curve;

void curve_free(Curve *curve);

// Adds a piece at its end, and measures it.
void curve_append(Curve *curve, CurvePiece piece);

// The least box that holds the curve.
Aabb curve_box(const Curve *curve);

// Prepares the curve to be revolved about the y axis: an end of a piece that is within the tolerance of the
// axis is put on it.
void curve_snap_to_axis(Curve *curve, real tolerance);

typedef struct {
    real arclength; // from the start of the curve
    Vec3 tangent;
} CurvePlace;

// The place on the curve that is nearest to the point. It looks at every piece.
CurvePlace curve_nearest(const Curve *curve, Vec3 point);

// The point at the angle a is origin + radius cos a + tangent sin a, and a = 0 is a vertex. An arc may
// instead start at its origin, with cos a - 1 for cos a. A short arc of a vast ellipse then keeps its digits.
typedef struct {
    Vec3 origin, radius, tangent;
    bool starts_at_origin;
} Ellipse;

typedef struct {
    int degree;
    Vec3 points[4];
} Bezier;

// Each appends its pieces, and leaves those before as they are. `size` is about the largest coordinate.
bool trace_ellipse(Curve *curve, const Ellipse *ellipse, Interval degrees, real size, Problem *problem);
bool trace_bezier(Curve *curve, const Bezier *bezier, real size, Problem *problem);

// Traces the curve's own formulas. The range may run backwards. It refuses a curve that is not finite, that
// jumps, or that needs too many pieces.
bool trace_formulas(Curve *curve, Interval range, Problem *problem);

#endif
