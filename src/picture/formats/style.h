// What both formats look like.
#ifndef PICTURE_FORMATS_STYLE_H
#define PICTURE_FORMATS_STYLE_H

#include "picture/picture.h"

// Colours are 0xRRGGBB.
enum { INK_COLOUR = 0x1f2937, FAINT_COLOUR = 0x838c99 };

unsigned style_stroke_colour(Stroke stroke, bool stop);

// No two tracks share one, and each can be seen on white and on black.
unsigned style_colour(const Picture *picture, size_t track);

// True of all tracks with a caption if they are few, and else of an even choice.
bool style_is_in_key(const Picture *picture, size_t track);

// In pixels. A crowd needs finer ones.
double style_line_width(const Picture *picture, size_t track);
double style_dot_radius(const Picture *picture);

// Whether each path has a shadow on the floor of the view, which shows its depth.
bool style_has_shadows(const Picture *picture);

#endif
