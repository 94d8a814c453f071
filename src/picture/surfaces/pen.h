// Turns runs of points into figures: cut to the view, lit, and given their depth.
#ifndef PICTURE_SURFACES_PEN_H
#define PICTURE_SURFACES_PEN_H

#include "picture/surfaces/figure.h"
#include "picture/view.h"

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

// Keeps the part of the draft, as a polygon, that is in the box.
void pen_clip(Pen *pen, Aabb box);

// These draw the draft and empty it: as an open line, or as a flat polygon. A sensor is always dashed, and
// never filled.
void pen_line(Pen *pen, Stroke stroke);
void pen_polygon(Pen *pen, Stroke stroke, bool filled);

void pen_free(Pen *pen);

#endif
