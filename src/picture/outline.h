// One surface as figures, in any pose: its outline, and the pen that draws it (pen.c).
#ifndef PICTURE_OUTLINE_H
#define PICTURE_OUTLINE_H

#include "picture/display.h"
#include "scene/period.h"

// The pen turns runs of points into figures.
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

enum { SIMPLE_MESH = 200 }; // triangles: few enough to draw every edge

// An edge of a mesh. Each of its triangles leads off it in a direction at right angles to it.
typedef struct {
    Vec3 from, to;
    int triangles;
    Vec3 off[2], off_sum; // the first two of those directions, and the sum of all
} Wire;

// A surface, made ready to be drawn.
typedef struct Outline {
    const Surface *surface;
    bool is_coarse; // it had too many lines, so it strays further than the view's error
    // Of a mesh.
    ARRAY(Wire) wires;
    ARRAY(Vec3) corners; // three for each triangle
    // Of a path: a profile for each subpath.
    ARRAY(struct Outline) subpaths;
    // Of a profile, whose ends and creases are marked as corners.
    Polyline fine, rough; // the second has the few of those points that facets need
    bool is_closed;       // its last point is its first again
    Vec3 origin, axis;    // of revolution, along which its y runs; the axis is zero if it is not revolved
    real facet; // the degrees round that axis that a facet takes; 0 if the surface is too small for any
} Outline;

// With at most about `detail` lines. It is only true within the range, in the surface's frame.
Outline outline_of(const Surface *surface, const View *view, Aabb range, size_t detail);
void outline_free(Outline *outline);

// Draws each copy. False, and unfinished, if the pen's group then costs more than `most`.
bool outline_draw(const Outline *outline, Pen *pen, Pose pose, Tiling copies, size_t most);

// Draws the sides of the bounds, or of a cell, that are not at infinity.
void outline_draw_sides(Pen *pen, Aabb bounds);

// True of a 2D surface that is never tilted, and so is the same all along z.
static inline bool runs_along_z(const Surface *surface) {
    return surface->planar && !(surface->movement && movement_tilts(surface->movement));
}

static inline bool turn_varies(const Surface *surface) {
    return surface->movement && coefficient_varies(surface->movement->turn);
}

#endif
