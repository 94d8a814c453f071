// The data of an SVG path, which is its attribute d, as a curve.
#ifndef INPUT_PATH_DATA_H
#define INPUT_PATH_DATA_H

#include "input/scan.h"
#include "scene/curve.h"

// Appends the pieces to the curve, with each point p of the data at origin + scale x p.
bool path_data_read(Slice data, Vec3 origin, real scale, Curve *curve, Problem *problem);

#endif
