// The surfaces of an SVG. Those that move or break do so by SMIL, in step with the balls.
#ifndef PICTURE_FORMATS_SVG_SURFACES_H
#define PICTURE_FORMATS_SVG_SURFACES_H

#include "picture/canvas.h"
#include "picture/picture.h"

void svg_write_surfaces(const Picture *picture, const Canvas *canvas, FILE *out);

#endif
