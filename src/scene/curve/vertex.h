// The vertices of a plane curve, where its curvature turns.
#ifndef SCENE_CURVE_VERTEX_H
#define SCENE_CURVE_VERTEX_H

#include "math/trajectory.h"

// The u of the first from -1 to 1, or else 1. The polynomial turns little there, and is zero past its degree.
real first_vertex(const Trajectory *shape);

#endif
