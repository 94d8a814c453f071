// What both formats look like.
#ifndef PICTURE_FORMATS_STYLE_H
#define PICTURE_FORMATS_STYLE_H

#include "picture/picture.h"

// Colours are 0xRRGGBB.
enum {
    INK_COLOUR = 0x1f2937,
    FAINT_COLOUR = 0x838c99,
    TEXT_COLOUR = 0x57606a,
    GRID_COLOUR = 0xe3e6ea,
    STOP_COLOUR = 0xd1453b
};

// Of the lines that show where a surface goes.
#define GHOST_OPACITY 0.3

unsigned style_stroke_colour(Stroke stroke, bool stop);

// What that opacity makes of a colour on white, for a format that may have none.
unsigned style_ghost_colour(unsigned colour);

// Of a filled figure, which lets what is behind it show.
unsigned style_face_colour(const Figure *face);
double style_face_opacity(const View *view, const Figure *face);

// In pixels. A crowd needs finer ones.
double style_line_width(const Picture *picture, size_t track);
double style_dot_radius(const Picture *picture);

// Whether each path has a shadow on the floor of the view, which shows its depth.
bool style_has_shadows(const Picture *picture);

#endif
