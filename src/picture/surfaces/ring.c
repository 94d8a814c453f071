#include "picture/surfaces/ring.h"

#include "math/angle.h"

// Radii, as shares of the view: a smaller surface has no facets, and a larger one has fine ones.
#define FACETED_RADIUS 0.012
#define LARGE_RADIUS 0.1

#define CHORD_MAX 45 // in degrees

// A chord strays from its arc by the radius times this, times the square of its angle in degrees.
#define SAGITTA 3.81e-5

Vec3 ring_point(Ring ring, real degrees) {
    const Vec3 turn = angle_direction(degrees);
    return vec3_madd(vec3_madd(ring.centre, ring.u, turn.x), ring.v, turn.y);
}

// All but the first point. What is out of the view stays coarse, so a small window costs no more.
static void add_chords(Pen *pen, Ring ring, real from, real to) {
    const real stray = vec3_length(ring.u) * SAGITTA * (to - from) * (to - from), middle = (from + to) / 2;
    const Aabb box = aabb_grown(aabb_between(ring_point(ring, from), ring_point(ring, to)), stray);
    if (fabs(to - from) > CHORD_MAX || (stray > view_error(pen->view).x && middle != from && middle != to &&
                                        aabb_overlaps(box, view_range(&pen->own, 1)))) {
        add_chords(pen, ring, from, middle);
        add_chords(pen, ring, middle, to);
    } else {
        pen_add(pen, ring_point(ring, to));
    }
}

void ring_add_arc(Pen *pen, Ring ring, real from, real to) {
    pen_add(pen, ring_point(ring, from));
    add_chords(pen, ring, from, to);
}

void ring_draw(Pen *pen, Ring ring, real degrees, Stroke stroke, bool filled) {
    ring_add_arc(pen, ring, 0, degrees);
    if (degrees < 360) {
        pen_line(pen, stroke);
        return;
    }
    pen->draft.count -= pen->draft.count > 0;
    pen_polygon(pen, stroke, filled);
}

real ring_facet_width(const Pen *pen, real radius) {
    const real share = radius / view_extent(pen->view);
    return share > LARGE_RADIUS ? FINE_FACET : share > FACETED_RADIUS ? COARSE_FACET : NO_FACET;
}

void ring_draw_facet(Pen *pen, Ring low, Ring high, real from, real to) {
    pen_add(pen, ring_point(low, from));
    pen_add(pen, ring_point(low, to));
    pen_add(pen, ring_point(high, to));
    pen_add(pen, ring_point(high, from));
    pen_polygon(pen, STROKE_NONE, true);
}
