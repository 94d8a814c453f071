// The names of the surfaces, each where it hides least.
#ifndef PICTURE_LABELS_H
#define PICTURE_LABELS_H

#include "picture/display.h"

// A scene with more names gets no labels.
enum { LABELS_MAX = 16 };

// Adds one for each name that the user gave to a surface in a flattened group, if there is room for it.
void labels_place(Labels *labels, const Group *still, const View *view);

#endif
