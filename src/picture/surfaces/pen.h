// The lines and polygons that surfaces are drawn with, and the pen that turns runs of points into them: cut
// to the view, lit, and given their depth.
#ifndef PICTURE_SURFACES_PEN_H
#define PICTURE_SURFACES_PEN_H

#include "picture/view.h"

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

typedef struct {
    Outline *outline;
    const View *view;
    const Surface *surface; // being drawn; NULL for the bounds
    const Pose *pose;       // NULL, or what takes the points that are added into the world
    View own;               // the view in the frame of those points
    bool backdrop;          // of its faces
    bool lines_only;
    Points draft, spare;
} Pen;

// The pose may be NULL.
void pen_place(Pen *pen, const Pose *pose);

// Adds a point to the draft.
void pen_add(Pen *pen, Vec3 point);

// These draw the draft and empty it: as an open line, or as a flat polygon. A sensor is always dashed, and
// never filled.
void pen_line(Pen *pen, Stroke stroke);
void pen_polygon(Pen *pen, Stroke stroke, bool filled);

// One straight line.
void pen_segment(Pen *pen, Vec3 from, Vec3 to, Stroke stroke);

#endif
