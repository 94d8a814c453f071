// The surfaces that are stored as a curve: --curve, --ellipse, and any that is revolved.
#ifndef INPUT_OPTIONS_CURVE_TEXT_H
#define INPUT_OPTIONS_CURVE_TEXT_H

#include "input/text/scan.h"
#include "scene/surface.h"

// The fields of --curve. Its formulas join the list.
bool curve_text_read(Slice text, Surface *surface, Formula **formulas, Problem *problem);

// Gives its curve to a surface that has all its fields and attributes, if it needs one.
bool curve_text_finish(Surface *surface, Problem *problem);

#endif
