// The surfaces as lines and polygons within a view, in bounded number.
#ifndef PICTURE_OUTLINE_H
#define PICTURE_OUTLINE_H

#include "picture/view.h"

typedef enum { STROKE_WIRE, STROKE_SENSOR, STROKE_SOLID, STROKE_NONE, STROKE_KINDS } Stroke;

// A run of the outline's points. Those of one surface come together.
typedef struct {
    const Surface *surface; // NULL for the bounds
    Stroke stroke;
    bool filled; // and then its last point is its first again
    size_t first, count;
} Figure;

static inline bool figure_is_stop(const Figure *figure) {
    return figure->surface && figure->surface->stop;
}

typedef struct {
    ARRAY(Vec3) points;
    ARRAY(Figure) figures;
    size_t left_out, coarsened; // how many surfaces
} Outline;

// When there are too many surfaces, those that were `touched`, if any, are the last to go. False when memory
// runs out. Free it either way.
bool outline_build(Outline *outline, const Geometry *geometry, const bool *touched, Aabb bounds,
                   const View *view);
void outline_free(Outline *outline);

#endif
