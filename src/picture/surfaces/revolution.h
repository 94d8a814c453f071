// How a surface of revolution is drawn: shaded, with its rims, its silhouette, and a few parallels and
// meridians.
#ifndef PICTURE_SURFACES_REVOLUTION_H
#define PICTURE_SURFACES_REVOLUTION_H

#include "picture/surfaces/pen.h"
#include "picture/surfaces/polyline.h"

// The pen's surface, with at most `detail` facets. The polyline is to work in.
void revolution_draw(Pen *pen, Polyline *profile, size_t detail);

#endif
