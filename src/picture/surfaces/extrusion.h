// How a 2D curve is drawn: as a line, or in 3D as a sheet from one end of z to the other.
#ifndef PICTURE_SURFACES_EXTRUSION_H
#define PICTURE_SURFACES_EXTRUSION_H

#include "picture/surfaces/pen.h"
#include "picture/surfaces/polyline.h"

// That of the pen's surface, with at most `detail` lines. The polyline is to work in.
void extrusion_draw(Pen *pen, Polyline *line, size_t detail);

#endif
