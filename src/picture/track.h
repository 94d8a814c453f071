// One shot, as a line with enough points to draw it and to move a ball along it in true time.
#ifndef PICTURE_TRACK_H
#define PICTURE_TRACK_H

#include "picture/caption.h"
#include "run/run.h"

enum { TRACK_BOUNCES_MAX = 2000, TRACK_POINTS_MAX = 10000 };

typedef struct {
    real time;
    Vec3 at;
    bool corner; // an event, which must stay
} Waypoint;

// A bounce.
typedef struct {
    real time, speed; // after it
    Vec3 at;
    SurfaceSet surfaces;
} BounceMark;

typedef struct {
    uint64_t number; // of the shot
    Caption caption;
    Shot shot;
    bool escapes, escapes_deep; // and then out of the xy plane
    ARRAY(Waypoint) line;
    ARRAY(BounceMark) marks;
    Aabb box;          // of the line
    bool cut_short;    // by one of the limits
    bool starts_apart; // from the tracks before, far enough to have a mark of its own
} Track;

// Runs the track's shot, and fills in the fields after it; if the run fails, as far as it got. Sets `touched`
// for each surface that a row names. Free the track either way.
bool track_record(Track *track, const Geometry *geometry, bool *touched, Problem *problem);

void track_free(Track *track);

static inline real track_duration(const Track *track) {
    return track->line.items[track->line.count - 1].time;
}

#endif
