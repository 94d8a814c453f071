// One ball of one shot, as a line with enough points to draw it and to move a ball along it in true time. In
// a plot it is a line, or dots, or both.
#ifndef PICTURE_TRACK_H
#define PICTURE_TRACK_H

#include "picture/caption.h"
#include "picture/polyline.h"
#include "run/run.h"

enum { TRACK_BOUNCES_MAX = 2000, TRACK_POINTS_MAX = 10000 };

typedef struct {
    uint64_t number; // among the ball's, from the start of the run
    real speed;      // after it
    SurfaceSet surfaces;
} BounceNote;

// A surface's last bounce.
typedef struct {
    uint32_t surface;
    real time;
} Break;

typedef struct {
    uint64_t number; // of the shot
    Caption caption;
    Shot shot; // its balls and formulas may be gone once it has run
    uint32_t ball;
    real radius;
    bool in_crowd;              // the ball moves along its line, but neither that nor its bounces are drawn
    real from;                  // the time before which nothing is drawn
    bool escapes, escapes_deep; // and then out of the xy plane
    bool taken_away;            // from among several, by a stop, an exit or a crush
    Polyline line;
    Polyline dots;             // the bounces of a scene, or the rows of a plot
    ARRAY(BounceNote) bounces; // of a scene: one for each dot
    ARRAY(Break) breaks;       // the first track of a shot has those of all its balls
    Aabb box;                  // of the line and the dots
    Vec3 noise;                // of a plot: how far rounding may move a point
    real duration;
    real stray;                // how far the line may be from the path, if a limit made it coarser; or 0
    bool has_unmarked_bounces; // past TRACK_BOUNCES_MAX
    bool cut_short;            // by one of the limits
    unsigned colour;           // 0xRRGGBB
} Track;

// The tracks of a shot's first balls, in their order; or those of all the shots, one shot after another.
typedef struct {
    Track *items;
    size_t count;
} Tracks;

// Runs the first track's shot, and fills in the fields of each from `escapes` on; if the run fails, as far as
// it got. The lines are only true within the window. Sets `touched` for each surface that a row names. Free
// the tracks either way.
bool tracks_record(Tracks tracks, const Geometry *geometry, Aabb window, bool *touched, Problem *problem);

void track_fit_box(Track *track);
void track_free(Track *track);

// Whether the lines go into one cell. Balls that had gone on into other copies would seem to hit nothing.
static inline bool track_is_wrapped(const Shot *shot, const Geometry *geometry) {
    return geometry_repeats(geometry) && shot_ball_count(shot) > 1;
}

// The cell of a periodic scene that the balls start in, as a user would draw it: from 0, or round 0.
Aabb track_cell(const Shot *shot, Vec3 period);

// --plot: one column of the table against another, recorded as a track whose x and y are those two (plot.c).
// Its z is the column that gives the colours: a number, or the place of a text among all that have come up.

enum { PLOT_DOTS_MAX = 60000 };

typedef struct {
    Column columns[3]; // two of numbers, and then any if it is coloured
    RowChoice rows;
    bool apex;
    const ColumnNames *names;
    bool is_coloured;
    Vec3 cell; // the sides of the cell that each dot fills, if the plot is a map; else zero
} Plot;

typedef ARRAY(Caption) Captions;

// What turns the rows of one shot into points.
typedef struct {
    const Plot *plot;
    ShotTag tag;
    SceneNames names;
    Captions *texts; // which all the shots add to
} PlotReader;

// True if it has a dot for each row, and no line.
bool plot_is_scatter(const Plot *plot);

// Runs the first track's shot, and fills in the lines and the dots; if the run fails, as far as it got. The
// lines are only true within the window. In a scatter, the last track takes the balls that have none. Free
// the tracks either way.
bool plot_record(Tracks tracks, const PlotReader *reader, Aabb window, const Geometry *geometry,
                 Problem *problem);

// Gives the track a dot for the row, if that has all the columns.
void plot_add_dot(Track *track, const PlotReader *reader, const Row *row);

#endif
