// Strings, numbers and places, as gnuplot reads them.
#ifndef PICTURE_FORMATS_GNUPLOT_TEXT_H
#define PICTURE_FORMATS_GNUPLOT_TEXT_H

#include "picture/view.h"

#include <stdio.h>

// The world's axis for one of gnuplot's. Those of a flat view are the page's. Those of a deep one are the
// world's, turned round so that z is the one that is up.
static inline int gnuplot_axis(const View *view, int index) {
    return view->deep ? (view->axis[VIEW_UP] + 1 + index) % 3 : view->axis[index];
}

// For a text that lies left of its place (-1), on it (0) or right of it (1).
static inline const char *gnuplot_alignment(int side) {
    return side < 0 ? "right" : side > 0 ? "left" : "center";
}

// Whatever it holds stays text.
void gnuplot_write_string(FILE *out, const char *text);

void gnuplot_write_number(FILE *out, const char *before, real number, int digits);

// For a command, in gnuplot's axes.
void gnuplot_write_place(FILE *out, const char *before, const View *view, Vec3 point, int digits);

#endif
