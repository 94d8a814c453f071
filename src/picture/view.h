// The part of space that a picture shows, and which way round.
#ifndef PICTURE_VIEW_H
#define PICTURE_VIEW_H

#include "scene/scene.h"

// From where a deep view is seen, in degrees: round to the right, and up.
enum { VIEW_TURN = 28, VIEW_TILT = 24 };

enum { VIEW_RIGHT, VIEW_UP, VIEW_NEAR };

typedef struct {
    Box box;
    bool deep; // it is 3D
    // The world's axis for each of the three above, and +1 or -1. They make a right-handed frame.
    int axis[3];
    double sign[3];
    Vec3 right, down; // the unit vectors that the page shows at full length
} View;

// Round the surfaces that have an end, with the z of 2D ones left empty.
Box view_surfaces_box(const Scene *scene);

// `paths` holds the centres, and `balls` all else that must be seen beside the surfaces.
View view_choose(const Scene *scene, Box paths, Box balls, Vec3 gravity);

// The end of the box to which the view's direction points (1) or from which it comes (0).
static inline double view_end(const View *view, int direction, int end) {
    return vec3_get((view->sign[direction] > 0) == end ? view->box.max : view->box.min,
                    view->axis[direction]);
}

// The least of 1, 2 or 5 times a power of ten that is as large.
double view_round_step(double least);

// The significant digits that tell coordinates this far apart from each other.
int view_digits(const View *view, double step);

#endif
