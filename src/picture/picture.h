// All that a picture shows, in the world's coordinates. Its size is bounded, whatever the scene and the
// shots.
#ifndef PICTURE_PICTURE_H
#define PICTURE_PICTURE_H

#include "picture/display.h"
#include "picture/plot.h"

// Each note on what a picture leaves out begins so.
#define NOTE "bounce: note: the picture "

// So many tracks are always kept, and each is named, since so many colours can be told apart.
enum { FEW_TRACKS = 8 };

typedef struct {
    const Geometry *geometry;
    const Shot *shot;   // that the others are variations of
    const Vec3 *target; // or NULL
    Framing framing;
    const Plot *plot; // NULL, or what is drawn in place of the scene
    ARRAY(Track) tracks;
    size_t tracks_each; // how many of them a shot has
    size_t points;      // in all of them
    uint64_t stride;    // of the shots that are kept
    uint64_t period;    // after which they repeat their values, as in a grid of sweeps; or 1
    bool *touched;      // by surface
    // What picture_finish adds.
    Display display;
    FILE *notes;
    char animation_notes[256]; // what else is left out by a format that plays the animation
} Picture;

// Of the scene, with no framing.
Picture picture_of(const Geometry *geometry, const Shot *shot, const Vec3 *target);
void picture_free(Picture *picture);

// Says that so many shots at least are to come, so that none is run only to be dropped.
void picture_expect(Picture *picture, uint64_t shots);

// The first number from this one on, counted from 1, of a shot that there is room for.
uint64_t picture_next_shot(const Picture *picture, uint64_t number);

// Runs such a shot, whose start has passed the check. If the run fails, it is drawn as far as it got.
// The columns of a plot may tell which shot it is.
bool picture_add(Picture *picture, const Shot *shot, ShotTag tag, const Caption *caption, Problem *problem);

// Adds a shot of a plot that has only this row.
void picture_plot_row(Picture *picture, const Row *row, ShotTag tag, const Caption *caption);

// Chooses the view, makes the display list, and notes whatever had to be left out.
bool picture_finish(Picture *picture, FILE *notes, Problem *problem);

// Of a finished picture.
typedef void (*PictureWriter)(const Picture *picture, FILE *out);
void gnuplot_write(const Picture *picture, FILE *out);
void svg_write(const Picture *picture, FILE *out);

#endif
