// The part of space that a picture shows, and which way round. A plot's space is that of its two columns.
#ifndef PICTURE_VIEW_H
#define PICTURE_VIEW_H

#include "picture/track.h"
#include "scene/shot.h"

enum { VIEW_RIGHT, VIEW_UP, VIEW_NEAR };

typedef struct {
    Aabb box;
    bool spatial;   // the surfaces are seen in 3D, and not as their section by the xy plane
    bool deep;      // the page shows all three axes
    bool stretched; // each axis has its own scale
    // The world's axis for each of the three above, and +1 or -1. They make a right-handed frame.
    int axis[3];
    real sign[3];
    const char *names[3];    // of the world's axes
    real azimuth, elevation; // in degrees from that frame: round to the right, and up
    Vec3 right, down, near;  // unit vectors along the page, and out of it
} View;

// It holds the surfaces and the box of the paths. Unless the framing says otherwise, a 3D view is turned so
// that no large face, and no plane that a path lies in, is seen edge on.
View view_of_scene(const Geometry *geometry, Tracks tracks, Aabb paths, Vec3 gravity, const Framing *framing);

// Of the tracks, or of the window. A side that is shorter than their noise is that of a constant.
View view_of_plot(Tracks tracks, Aabb window, const char *x_name, const char *y_name);

// The end of the box to which the view's direction points (1) or from which it comes (0).
static inline real view_end(const View *view, int direction, int end) {
    return vec3_get((view->sign[direction] > 0) == end ? view->box.max : view->box.min,
                    view->axis[direction]);
}

// The box's sides, as lengths.
static inline Vec3 view_sides(const View *view) {
    return vec3_sub(view->box.max, view->box.min);
}

// The longest of those that the page shows.
static inline real view_extent(const View *view) {
    return vec3_largest(view->deep ? view_sides(view)
                                   : vec3_with(view_sides(view), view->axis[VIEW_NEAR], 0));
}

// How far a line may stray along each of the world's axes.
static inline Vec3 view_error(const View *view) {
    const real extent = view_extent(view);
    return vec3_scale(view->stretched ? view_sides(view) : (Vec3){extent, extent, extent}, PICTURE_ERROR);
}

// The box and so many errors round it. What lies in one of its sides must not be lost to rounding.
static inline Aabb view_range(const View *view, real errors) {
    return box_padded(view->box, vec3_scale(view_error(view), errors));
}

#endif
