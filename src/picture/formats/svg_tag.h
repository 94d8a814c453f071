// Pieces of markup that the parts of an SVG share.
#ifndef PICTURE_FORMATS_SVG_TAG_H
#define PICTURE_FORMATS_SVG_TAG_H

#include "picture/canvas.h"

#include <stdio.h>

// In pixels, from the middle of a text.
#define BASELINE 4

// In seconds: a shorter run is not worth playing.
#define PLAY_MIN 0.001

// For a text that lies left of its place (-1), on it (0) or right of it (1).
static inline const char *svg_anchor(int side) {
    return side < 0 ? "end" : side > 0 ? "start" : "middle";
}

// The tag is left open.
static inline void svg_open_circle(FILE *out, Spot centre, double radius) {
    fprintf(out, "<circle cx=\"%.2f\" cy=\"%.2f\" r=\"%.4g\"", centre.x, centre.y, radius);
}

static inline void svg_write_text(FILE *out, const char *text) {
    for (; *text; text++)
        if (strchr("&<>", *text))
            fputs(*text == '&' ? "&amp;" : *text == '<' ? "&lt;" : "&gt;", out);
        else
            fputc(*text, out);
}

// Of a path.
static inline void svg_write_step(FILE *out, const Canvas *canvas, Vec3 point, bool first) {
    const Spot spot = canvas_spot(canvas, point);
    fprintf(out, "%c%.2f %.2f", first ? 'M' : 'L', spot.x, spot.y);
}

// An inner viewport cuts off what reaches out of the frame.
static inline void svg_open_viewport(FILE *out, const Canvas *canvas) {
    const Spot size = canvas->frame, corner = {canvas->centre.x - size.x / 2, canvas->centre.y - size.y / 2};
    fprintf(out,
            "<svg x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" viewBox=\"%.2f %.2f %.2f %.2f\">\n",
            corner.x, corner.y, size.x, size.y, corner.x, corner.y, size.x, size.y);
}

#endif
