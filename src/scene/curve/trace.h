// Cuts an ellipse or a pair of formulas into pieces, by their Taylor series. The pieces shrink towards a cusp
// or a point with no series, until straight ones are good to rounding.
#ifndef SCENE_CURVE_TRACE_H
#define SCENE_CURVE_TRACE_H

#include "scene/curve/curve.h"

// Appends the part between two angles, in degrees and counter-clockwise. The radii are the half-axes.
bool trace_ellipse(Curve *curve, Vec3 centre, Vec3 radii, Interval degrees, Problem *problem);

// Traces the curve's own formulas. The range may run backwards. It refuses a curve that is not finite, that
// jumps, or that needs too many pieces.
bool trace_formulas(Curve *curve, Interval range, Problem *problem);

#endif
