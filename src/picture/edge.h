// The edges of a view's box, along which its axes are labelled.
#ifndef PICTURE_EDGE_H
#define PICTURE_EDGE_H

#include "picture/canvas.h"

typedef struct {
    int direction; // of the view, in which it runs
    int end[3];    // as for view_end, in the other two
} Edge;

// Where two far sides meet.
Edge edge_far(const View *view, int direction);

// At the other end of a direction that it does not run in.
Edge edge_across(Edge edge, int other);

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

#endif
