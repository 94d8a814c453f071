// Polylines: sampled from a curve, thinned to a bounded number of points, and clipped to a box. Paths, plots,
// the profiles of surfaces and the keyframes of animations are all polylines.
#ifndef PICTURE_POLYLINE_H
#define PICTURE_POLYLINE_H

#include "base/memory.h"
#include "math/aabb.h"
#include "math/poly.h"

// How far a line in a picture may stray from its curve, relative to the view: a fifth of a pixel.
#define PICTURE_ERROR 2.5e-4

// The least size of a view, relative to its coordinates, in which that is still well above rounding.
#define PICTURE_SIZE_MIN 1e-9

typedef struct {
    real time;
    Vec3 at;
    bool corner;    // an event or a crease, which stays unless the line is coarsened
    bool after_gap; // no chord leads here from the point before
} Waypoint;

typedef ARRAY(Waypoint) Polyline;

// The line must have a point.
static inline Waypoint *polyline_last(const Polyline *line) {
    return &line->items[line->count - 1];
}

// Share 0 gives the first point, and share 1 exactly the second.
Waypoint waypoint_between(Waypoint from, Waypoint to, real share);

Aabb polyline_box(const Polyline *line);

static inline Aabb box_padded(Aabb box, Vec3 margin) {
    return (Aabb){vec3_sub(box.min, margin), vec3_add(box.max, margin)};
}

static inline Aabb box_with(Aabb box, int axis, real low, real high) {
    return (Aabb){vec3_with(box.min, axis, low), vec3_with(box.max, axis, high)};
}

// The inner box may be empty along any axis.
static inline bool box_holds(Aabb outer, Aabb inner) {
    return vec3_equal(vec3_smaller(outer.min, inner.min), outer.min) &&
           vec3_equal(vec3_larger(outer.max, inner.max), outer.max);
}

// Adds points to a line, and thins them as they come. Sampling and thinning may each stray by `error`.
typedef struct {
    Polyline *line;
    Vec3 error;        // along each axis; it may grow from one point to the next
    Aabb range;        // outside it the line's shape does not matter
    size_t most;       // points, at which the line is coarsened
    int doublings_max; // of the error, one at each coarsening
    bool is_timed;     // a ball that goes evenly along each chord must keep within the error too
    // The state, which begins as zeros.
    int doublings;
    real stray;   // along x: the sum of the errors of all the coarsenings
    bool is_full; // coarsening makes no more room, so no more points are taken
    // Of the last chord.
    Vec3 scale;  // from lengths to errors
    real span;   // its duration if the line is timed, or else its length in errors; 0 if it may not stretch
    Aabb slopes; // those with which it passes near every point that it replaces
} Tracer;

void tracer_add(Tracer *tracer, Waypoint point);

static inline void tracer_drop_last(Tracer *tracer) {
    tracer->line->count--;
    tracer->span = 0;
}

// Thins the whole line again, at the present error.
void tracer_thin(Tracer *tracer, bool keeps_corners);

// The same, across its corners and with twice the error. False if the error was already the greatest.
bool tracer_coarsen(Tracer *tracer);

// A curve, as its point for each value of a parameter.
typedef Waypoint (*Parametric)(const void *context, real s);

// Adds the part of a curve after `from`, its point at the start of the span, up to `to`, its point at the
// end. The part may have one inflection.
void tracer_sample(Tracer *tracer, Parametric curve, const void *context, Interval span, Vec3 from,
                   Waypoint to);

// The share of the way along a chord at which it is nearest to a point.
real chord_nearest(Vec3 from, Vec3 to, Vec3 point);

// The shares of the way along a chord between which it is in the box. False if it never is.
bool chord_clip(Vec3 from, Vec3 to, Aabb box, Interval *part);

// Each returns a new line, of what is in the box. A polygon's last point is its first again.
Polyline polyline_clipped(const Polyline *line, Aabb box);
Polyline polygon_clipped(const Polyline *polygon, Aabb box);

#endif
