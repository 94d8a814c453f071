// A curve as chords, in bounded number.
#ifndef PICTURE_SURFACES_POLYLINE_H
#define PICTURE_SURFACES_POLYLINE_H

#include "picture/track.h"
#include "scene/surface.h"

typedef struct {
    const Surface *surface; // that has the curve
    real error;             // how far it may stray
    size_t most;            // points, beside a few that always stay
    Aabb range;             // outside which its shape does not matter
} PolylineRequest;

// Of a track, only the line is used. Its ends and creases are marked as corners.
typedef struct {
    PolylineRequest request;
    Track fine;
    Track rough; // the few of those points that facets need
    Aabb box;
    bool closed; // its last point is its first again
    bool coarse; // there were too many points, so it strays further than was asked
} Polyline;

// Begin with zeros, and free the two lines in the end. One that already meets the request is kept, for the
// copies and poses of one surface.
void polyline_build(Polyline *line, PolylineRequest request, size_t most_facets);

#endif
