// The axes of a gnuplot script: their ranges, ticks and names, the camera, and the place of the key.
#ifndef PICTURE_FORMATS_GNUPLOT_AXES_H
#define PICTURE_FORMATS_GNUPLOT_AXES_H

#include "picture/picture.h"

void gnuplot_write_axes(const Picture *picture, int digits, FILE *out);

#endif
