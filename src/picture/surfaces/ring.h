// A circle in space, drawn as chords, and the facets between two. The angles are in degrees.
#ifndef PICTURE_SURFACES_RING_H
#define PICTURE_SURFACES_RING_H

#include "picture/surfaces/pen.h"

// The widths of facets. The last is that of a surface too small to have any.
#define FINE_FACET 7.5
#define COARSE_FACET 22.5
#define NO_FACET 90

// From the direction u towards v, which are at right angles and as long as the radius.
typedef struct {
    Vec3 centre, u, v;
} Ring;

Vec3 ring_point(Ring ring, real degrees);

// To the pen's draft, either way round.
void ring_add_arc(Pen *pen, Ring ring, real from, real to);

// From the angle 0. Only a whole one can be filled.
void ring_draw(Pen *pen, Ring ring, real degrees, Stroke stroke, bool filled);

real ring_facet_width(const Pen *pen, real radius);
void ring_draw_facet(Pen *pen, Ring low, Ring high, real from, real to);

#endif
