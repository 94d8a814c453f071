// Pieces of markup that the parts of an SVG share.
#ifndef PICTURE_FORMATS_SVG_TAG_H
#define PICTURE_FORMATS_SVG_TAG_H

#include "picture/canvas.h"

#include <stdio.h>

// In pixels, from the middle of a text.
#define BASELINE 4

// For a text that lies left of its place (-1), on it (0) or right of it (1).
static inline const char *svg_anchor(int side) {
    return side < 0 ? "end" : side > 0 ? "start" : "middle";
}

// The tag is left open.
static inline void svg_open_circle(FILE *out, Spot centre, double radius) {
    fprintf(out, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.4g\"", centre.x, centre.y, radius);
}

#endif
