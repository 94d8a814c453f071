// What follows a surface's fields: name=floor, stop, at=0,2.
#ifndef INPUT_OPTIONS_ATTRIBUTE_H
#define INPUT_OPTIONS_ATTRIBUTE_H

#include "input/text/scan.h"
#include "scene/surface.h"

// Steps past the fields, up to the first attribute, and returns them.
Slice attributes_skip_fields(Slice *text, SurfaceKind kind);

bool attributes_parse(Slice text, Surface *surface, Formula **formulas, Problem *problem);

// Replaces *copy by the text, without its double quotes if it has them; inside these, two stand for one.
// The caller frees it, also when this fails.
bool unquote(Slice text, char **copy, Problem *problem);

#endif
