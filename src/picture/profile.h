// Every surface but a plane, a mesh and a solid box is drawn from a profile: a polyline that is drawn as it
// is, or run along z, or revolved.
#ifndef PICTURE_PROFILE_H
#define PICTURE_PROFILE_H

#include "picture/pen.h"

// Its ends and creases are marked as corners.
typedef struct {
    Polyline fine;
    Polyline rough;    // the few of those points that facets need
    bool is_closed;    // its last point is its first again
    bool is_coarse;    // there were too many points, so it strays further than the view's error
    Vec3 origin, axis; // of revolution, along which its y runs; the axis is zero if it is not revolved
    real facet; // the degrees round that axis that a facet takes; 0 if the surface is too small for any
} ProfileLine;

// With at most about `detail` points and facets. It is only true within the range, in the surface's frame.
// The caller frees its two lines.
ProfileLine profile_of(const Surface *surface, const View *view, Aabb range, size_t detail);

// That of the pen's surface. A sphere or a rod that holds the ball, in that frame, is seen from within.
void profile_draw(const ProfileLine *profile, Pen *pen, Vec3 ball);

static inline bool turn_varies(const Surface *surface) {
    return surface->movement && coefficient_varies(surface->movement->turn);
}

#endif
