// The value of --view.
#ifndef INPUT_OPTIONS_VIEW_TEXT_H
#define INPUT_OPTIONS_VIEW_TEXT_H

#include "input/text/value.h"
#include "scene/framing.h"

// top, front, side or AZ,EL.
bool view_read(Slice text, Framing *framing, Problem *problem);

#endif
