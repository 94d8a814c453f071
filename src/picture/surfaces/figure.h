// The lines and polygons that surfaces are drawn with.
#ifndef PICTURE_SURFACES_FIGURE_H
#define PICTURE_SURFACES_FIGURE_H

#include "scene/surface.h"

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

#endif
