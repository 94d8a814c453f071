// A plane curve, as a chain of pieces: that of --ellipse or --curve, or the profile of a revolved surface.
#ifndef SCENE_CURVE_CURVE_H
#define SCENE_CURVE_CURVE_H

#include "base/array.h"
#include "math/aabb.h"
#include "scene/coefficient.h"
#include "scene/curve/piece.h"

#define CURVE_VARIABLES "s"

enum { CURVE_PIECES_MAX = 100000 };

typedef struct {
    ARRAY(CurvePiece) pieces;
    Coefficient formulas[2]; // x and y, if it was given by them
    real length;
} Curve;

void curve_free(Curve *curve);

// Adds a piece at its end, and measures it.
void curve_append(Curve *curve, CurvePiece piece);

// Makes it run the other way.
void curve_reverse(Curve *curve);

// The least box that holds it.
Aabb curve_box(const Curve *curve);

// Prepares it to be revolved about the y axis: an end of a piece that is within the tolerance of the axis is
// put on it.
void curve_snap_to_axis(Curve *curve, real tolerance);

typedef struct {
    real arclength; // from the start of the curve
    Vec3 tangent;
} CurvePlace;

// Of its nearest point to this one. It looks at every piece.
CurvePlace curve_nearest(const Curve *curve, Vec3 point);

#endif
