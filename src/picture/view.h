// The part of space that a picture shows, and which way round.
#ifndef PICTURE_VIEW_H
#define PICTURE_VIEW_H

#include "collide/geometry.h"
#include "picture/tolerance.h"

// From where a deep view is seen, in degrees: round to the right, and up.
enum { VIEW_TURN = 28, VIEW_TILT = 24 };

enum { VIEW_RIGHT, VIEW_UP, VIEW_NEAR };

typedef struct {
    Aabb box;
    bool deep; // it is 3D
    // The world's axis for each of the three above, and +1 or -1. They make a right-handed frame.
    int axis[3];
    real sign[3];
    Vec3 right, down; // the unit vectors that the page shows at full length
} View;

// Round the surfaces that have an end, with the z of 2D ones left empty.
Aabb view_surfaces_box(const Geometry *geometry);

// What must be seen beside the surfaces.
typedef struct {
    Aabb box;
    bool deep;     // a centre leaves the xy plane
    bool escaping; // a ball flies off, and needs room to be seen going
} Subject;

View view_choose(const Geometry *geometry, Subject subject, Vec3 gravity);

// The end of the box to which the view's direction points (1) or from which it comes (0).
static inline real view_end(const View *view, int direction, int end) {
    return vec3_get((view->sign[direction] > 0) == end ? view->box.max : view->box.min,
                    view->axis[direction]);
}

// The same on every axis.
typedef struct {
    real step;   // 1, 2 or 5 times a power of ten
    int digits;  // of a label, for %g
    int letters; // in the longest
} Ticks;

// At least `gap` letters apart, and with room between their labels. `letter` is the width of one in the
// world.
Ticks view_ticks(const View *view, real letter, int gap);

// The significant digits, `least` or more, that tell numbers of this size apart when they differ by a step.
int digits_for(real size, real step, int least);

static inline int view_digits(const View *view, int least) {
    return digits_for(aabb_largest(view->box), PICTURE_ERROR * aabb_extent(view->box), least);
}

#endif
