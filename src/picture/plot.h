// --plot: one column of the table against another, recorded as a track whose x and y are those two.
#ifndef PICTURE_PLOT_H
#define PICTURE_PLOT_H

#include "output/column.h"
#include "picture/track.h"

enum { PLOT_DOTS_MAX = 60000 };

typedef struct {
    Column columns[2]; // of numbers
    RowChoice rows;
    bool apex;
} Plot;

// True if it has a dot for each row, and no line.
bool plot_is_scatter(const Plot *plot);

// Runs the first track's shot, and fills in the lines and the dots; if the run fails, as far as it got. The
// lines are only true within the window. In a scatter, the last track takes the balls that have none. Free
// the tracks either way.
bool plot_record(Tracks tracks, const Plot *plot, Aabb window, const Geometry *geometry, ShotTag tag,
                 Problem *problem);

// Gives the track a dot for the row, if that has both columns.
void plot_add_dot(Track *track, const Plot *plot, const Row *row, ShotTag tag);

#endif
