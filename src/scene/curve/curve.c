#include "scene/curve/curve.h"

#include <stdlib.h>

// The most that rounding tilts a curve which meets the axis at a right angle, as at the end of a square root.
#define POLE_SLOPE (16 * ROUNDING)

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
