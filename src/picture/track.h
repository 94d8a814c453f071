// One ball of one shot, as a line with enough points to draw it and to move a ball along it in true time. In
// a plot it is a line, or dots, or both.
#ifndef PICTURE_TRACK_H
#define PICTURE_TRACK_H

#include "picture/caption.h"
#include "picture/clip.h"
#include "run/run.h"

enum { TRACK_BOUNCES_MAX = 2000, TRACK_POINTS_MAX = 10000 };

typedef struct {
    real time;
    Vec3 at;
    bool corner;    // an event, which must stay
    bool after_gap; // the line was outside the window since the point before
} Waypoint;

// A bounce.
typedef struct {
    size_t number;    // from 1
    real time, speed; // after it
    Vec3 at;
    SurfaceSet surfaces;
} BounceMark;

// A surface's last bounce.
typedef struct {
    uint32_t surface;
    real time;
} Break;

typedef struct {
    uint64_t number; // of the shot
    Caption caption;
    Shot shot;
    uint32_t ball;
    bool in_crowd;              // the ball moves along its line, but neither that nor its bounces are drawn
    bool escapes, escapes_deep; // and then out of the xy plane
    bool taken_away;            // from among several, by a stop, an exit or a crush
    ARRAY(Waypoint) line;
    ARRAY(BounceMark) marks;
    ARRAY(Break) breaks; // the first track of a shot has those of all its balls
    Points dots;         // of a plot
    Aabb box;            // of the line and the dots
    Vec3 noise;          // of a plot: how far rounding may move a point
    real duration;
    real stray;                // how far the line may be from the path, if a limit made it coarser; or 0
    bool has_unmarked_bounces; // past TRACK_BOUNCES_MAX
    bool cut_short;            // by one of the limits
    unsigned colour;           // 0xRRGGBB
    bool has_start, has_end;   // the line's first and last points are the run's, and are to be marked
} Track;

static inline const Ball *track_ball(const Track *track) {
    return shot_ball(&track->shot, track->ball);
}

static inline bool track_shows_line(const Track *track) {
    return track->line.count > 0 && !track->in_crowd;
}

// Where a still picture has the ball: one alone at its start, and several as the run leaves them.
static inline const Waypoint *track_still(const Track *track) {
    return &track->line.items[shot_ball_count(&track->shot) > 1 ? track->line.count - 1 : 0];
}

// False if the ball is then gone, or outside the window.
static inline bool track_shows_still(const Track *track) {
    return track->line.count > 0 && !track->taken_away &&
           track_still(track)->time == (shot_ball_count(&track->shot) > 1 ? track->duration : 0);
}

// The tracks of a shot's first balls, in their order.
typedef struct {
    Track *items;
    size_t count;
} ShotTracks;

// Runs the first track's shot, and fills in the fields of each from `escapes` on; if the run fails, as far as
// it got. The lines are only true within the window. Sets `touched` for each surface that a row names. Free
// the tracks either way.
bool tracks_record(ShotTracks tracks, const Geometry *geometry, Aabb window, bool *touched, Problem *problem);

void track_fit_box(Track *track);

void track_free(Track *track);

// Drops what lies outside the box.
void track_clip(Track *track, Aabb box);

// Whether the lines go into one cell. Balls that had gone on into other copies would seem to hit nothing.
static inline bool track_is_wrapped(const Shot *shot, const Geometry *geometry) {
    return geometry_repeats(geometry) && shot_ball_count(shot) > 1;
}

// The cell of a periodic scene that the balls start in, as a user would draw it: from 0, or round 0.
Aabb track_cell(const Shot *shot, Vec3 period);
Vec3 track_cell_centre(const Shot *shot, Vec3 period);

// Moves each part of the lines into this cell of a periodic scene. They may take so many points more.
void tracks_wrap(ShotTracks tracks, Vec3 centre, Vec3 period, size_t more);

#endif
