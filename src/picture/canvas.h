// A page of pixels, where the world lies on it, and its axes. An SVG is such a page, and labels find their
// places on one.
#ifndef PICTURE_CANVAS_H
#define PICTURE_CANVAS_H

#include "picture/view.h"

// In pixels from the top left, for which a double will always do.
typedef struct {
    double x, y;
} Spot;

// The round numbers along one of a view's axes.
typedef struct {
    real step;   // 1, 2 or 5 times a power of ten
    real first;  // in steps
    int count;   // none on an axis that is seen end on
    int digits;  // of a label, for %g
    int letters; // in the longest
} Ticks;

static inline real ticks_value(Ticks ticks, int index) {
    return (ticks.first + index) * ticks.step;
}

// False of a direction that is seen end on.
bool ticks_are_shown(const View *view, int direction);

// Along one of the view's directions: at least `gap` letters apart, and with room between their labels. A
// letter's width is so long in the world, across the page and down it.
Ticks ticks_along(const View *view, int direction, real across, real down, int gap);

// The significant digits, `least` or more, that tell numbers of this size apart when they differ by a step.
int digits_for(real size, real step, int least);

// The same for any two points of the view that a reader can tell apart.
int digits_in_view(const View *view, int least);

// An edge of a view's box, along which an axis may be labelled.
typedef struct {
    int direction; // of the view, in which it runs
    int end[3];    // as for view_end, in the other two
} Edge;

// Where two far sides meet; or at the other end of `across`, if that is not its own direction.
Edge edge_far(const View *view, int direction, int across);

// The edge of the base that is lowest on the page, or the upright one that is furthest left.
Edge edge_labelled(const View *view, int direction);

// Where its own coordinate has that value.
Vec3 edge_point(const View *view, Edge edge, real value);
Vec3 edge_middle(const View *view, Edge edge);

// The unit vector at right angles to it on the page, away from the box. It must not be seen end on.
Spot edge_outwards(const View *view, Edge edge);

// Whether labels that lie that way from their edge are left of it (-1), centred on it (0) or right of it (1).
int edge_side(Spot outwards);

// True if the label of this tick would meet that of another axis, at a corner of a deep view. A letter's
// width is so long in the world.
bool edge_yields_label(const View *view, Edge edge, real value, real letter);

#define LETTER_WIDTH 7
#define LINE_HEIGHT 18
#define PAGE_MARGIN 14

// The room for the view.
#define FRAME_WIDTH 760
#define FRAME_HEIGHT 540

typedef struct {
    const View *view;
    Spot scale;         // pixels per unit of the world
    Spot centre, frame; // of the view, and its size
    Spot size;
    Ticks ticks[3]; // by the view's directions
} Canvas;

Canvas canvas_for(const View *view);

Spot canvas_spot(const Canvas *canvas, Vec3 point);

#endif
