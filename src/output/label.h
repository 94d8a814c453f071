// Labels and names are the user's own text, and stay text in every format.
#ifndef OUTPUT_LABEL_H
#define OUTPUT_LABEL_H

#include "output/outlet.h"
#include "scene/balls.h"
#include "scene/surface_set.h"

// The label is UTF-8.
void label_write_csv(Buffer *out, const char *label);
void label_write_tsv(Buffer *out, const char *label);
void label_write_json(Buffer *out, const char *label);

// Where the indices of a SurfaceSet have their names.
typedef struct {
    const Surface *surfaces;
    const Balls *balls; // may be NULL
} SceneNames;

// Their names, with + within a set and > between sets. A table need not escape them, since a name holds no
// quote, comma, backslash or control.
void label_write_surfaces(Buffer *out, const SceneNames *names, const SurfaceSet *sets, uint64_t count);

#endif
