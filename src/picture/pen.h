// The pen turns runs of points in a surface's own frame into figures: placed, clipped, lit and given a depth.
#ifndef PICTURE_PEN_H
#define PICTURE_PEN_H

#include "picture/display.h"

typedef struct {
    Group *group;
    const View *view;
    Vec3 ball;    // where it starts. Of a plane, a box or a sphere, only what faces it is shaded.
    Aabb box;     // that it draws in: the view's, or more for a surface that may move into view
    double width; // of a solid line
    bool lines_only;
    const Surface *surface; // being drawn; NULL for the bounds
    bool is_backdrop;       // of its faces
    Pose pose;              // takes its points into the world
    Aabb own_box;           // in its frame, round `box`
    Vec3 near;              // in its frame, towards the viewer
    Polyline draft;
} Pen;

// A circle, from the direction u towards v. Those are at right angles, and as long as the radius.
typedef struct {
    Vec3 centre, u, v;
} Ring;

Vec3 ring_point(Ring ring, real degrees);
void ring_trace(Tracer *tracer, Ring ring, Interval degrees);

// Holds all that the pose takes into a finite box.
Aabb box_from_world(Aabb box, Pose pose);

void pen_place(Pen *pen, Pose pose);

// These add to the draft. The arc may run either way round.
void pen_add(Pen *pen, Vec3 point);
void pen_add_arc(Pen *pen, Ring ring, real from, real to);

// These draw the draft and empty it: as an open line, or as a flat polygon. A sensor is always dashed, and
// never filled.
void pen_line(Pen *pen, Stroke stroke);
void pen_polygon(Pen *pen, Stroke stroke, bool filled);

// One straight line.
void pen_segment(Pen *pen, Vec3 from, Vec3 to, Stroke stroke);

#endif
