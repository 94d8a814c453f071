// A surface from its text: fields, then attributes.
#ifndef INPUT_OPTIONS_SURFACE_TEXT_H
#define INPUT_OPTIONS_SURFACE_TEXT_H

#include "input/text/scan.h"
#include "scene/surface.h"

typedef struct {
    SurfaceKind kind;
    const char *syntax; // for messages
    const char *file;   // the scene file, which a mesh's path is relative to; or NULL
    Formula **formulas; // the list that its formulas join
} SurfaceSource;

bool surface_read(Slice text, const SurfaceSource *source, Surfaces *surfaces, Problem *problem);

#endif
