// The balls of an SVG. They move by SMIL, so there is no script.
#ifndef PICTURE_FORMATS_SVG_BALLS_H
#define PICTURE_FORMATS_SVG_BALLS_H

#include "picture/canvas.h"
#include "picture/picture.h"

void svg_write_balls(const Picture *picture, const Canvas *canvas, FILE *out);

#endif
