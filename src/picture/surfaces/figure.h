// The lines and polygons that surfaces are drawn with.
#ifndef PICTURE_SURFACES_FIGURE_H
#define PICTURE_SURFACES_FIGURE_H

#include "picture/clip.h"
#include "scene/surface.h"

typedef enum { STROKE_WIRE, STROKE_SENSOR, STROKE_SOLID, STROKE_NONE, STROKE_KINDS } Stroke;

// A run of the outline's points.
typedef struct {
    const Surface *surface; // NULL for the bounds
    Stroke stroke;
    bool filled;   // and then its last point is its first again
    bool backdrop; // a face that is behind all that the ball can reach
    size_t first, count;
    real light; // on a filled one, from 0 to 1
    real depth; // greater is nearer to the viewer
} Figure;

static inline bool figure_is_stop(const Figure *figure) {
    return figure->surface && figure->surface->stop;
}

typedef struct {
    Points points;
    ARRAY(Figure) figures;      // far before near
    size_t left_out, coarsened; // how many surfaces
    size_t detail;              // the most lines that one of them may have
} Outline;

#endif
