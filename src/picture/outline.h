// The surfaces as figures within a view, in bounded number.
#ifndef PICTURE_OUTLINE_H
#define PICTURE_OUTLINE_H

#include "picture/profile.h"
#include "scene/period.h"

enum {
    DETAIL_MAX = 1 << 14, // the most lines in one surface, and the most surfaces of one kind
    SIMPLE_MESH = 200,    // triangles: few enough to draw every edge
};

// The surface itself, and no others.
#define NO_COPIES ((Tiling){.count = {1, 1, 1}})

// The surfaces of one picture, and what drawing them has had to leave out.
typedef struct {
    const Geometry *geometry;
    const View *view;
    Vec3 ball;           // where it starts. Of a plane, a box or a sphere, only what faces it is shaded.
    const bool *touched; // by surface: those that a ball met are the last to be left out
    bool *is_animated;   // by surface: it has a group of its own
    // Counts of surfaces.
    size_t left_out, coarsened;
    size_t animated, frozen;        // that move or break, and do so in the picture or not
    size_t held, coarsened_in_play; // that lose a part of their motion, or lines while they move
} Scenery;

typedef struct {
    Vec3 from, to;
    Vec3 off[2];   // the ways in which its first two triangles lead off it
    bool is_sharp; // a crease or a border
} Wire;

typedef struct {
    Vec3 corner[3];
} Facet;

typedef struct {
    ARRAY(Wire) wires;
    ARRAY(Facet) facets;
    bool is_coarse; // there were too many, so vertices have been merged
} Wireframe;

// A surface, made ready to be drawn in any pose.
typedef struct {
    const Surface *surface;
    ProfileLine profile;
    Wireframe wireframe;
    bool is_coarse;
} Outline;

// With at most about `detail` lines. It is only true within the range, in the surface's frame.
Outline outline_of(const Surface *surface, const View *view, Aabb range, size_t detail);
void outline_free(Outline *outline);

// Draws each copy. False, and unfinished, if the group then costs more than `most`.
bool outline_draw(const Outline *outline, Pen *pen, const Scenery *scenery, Pose pose, Tiling copies,
                  size_t most);

// Draws the sides of the bounds, or of a cell, that are not at infinity.
void outline_draw_sides(Pen *pen, Aabb bounds);

// True of a 2D surface that is never tilted, and so is the same all along z.
static inline bool runs_along_z(const Surface *surface) {
    return surface->planar && !(surface->movement && movement_tilts(surface->movement));
}

// True of a plane, and of a 2D surface that is tilted: the view cuts them, and they have no copies.
static inline bool is_endless(const Surface *surface) {
    return surface->kind == SURFACE_PLANE || (surface->planar && !runs_along_z(surface));
}

#endif
