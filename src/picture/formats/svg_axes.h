// The grid of an SVG, the ticks' labels and the axes' names.
#ifndef PICTURE_FORMATS_SVG_AXES_H
#define PICTURE_FORMATS_SVG_AXES_H

#include "picture/canvas.h"

#include <stdio.h>

void svg_write_axes(const Canvas *canvas, FILE *out);

#endif
