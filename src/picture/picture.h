// All that a picture shows, in the world's coordinates. Its size is bounded, whatever the scene and the
// shots.
#ifndef PICTURE_PICTURE_H
#define PICTURE_PICTURE_H

#include "picture/display.h"
#include "picture/track.h"

// Each note on what a picture leaves out begins so.
#define NOTE "note: the picture "

// So many tracks are always kept, and each is named, since so many colours can be told apart.
enum { FEW_TRACKS = 8 };

// Each can be seen on white and on black.
static const unsigned palette[FEW_TRACKS] = {0x2b7de0, 0xe8710a, 0x1ba05a, 0xdb3d8c,
                                             0x9061e0, 0x12a2b0, 0xb3950f, 0xa8674b};

typedef struct {
    const Geometry *geometry;
    const Shot *shot;   // that the others are variations of
    const Vec3 *target; // or NULL
    Framing framing;
    real from;         // the time before which nothing is drawn of the shots that are added
    const Plot *plot;  // NULL, or what is drawn in place of the scene
    Polyline measured; // finite points to mark, in the space of the scene or the plot; the caller's
    bool plays;        // the format shows the animation
    // NULL if all shots have that geometry. Else it makes a shot again, and returns its geometry. Both last
    // until the next call.
    const Geometry *(*remake)(void *context, uint64_t number, Shot *shot);
    void *context;
    SurfaceIndices changing; // the surfaces that may differ among those geometries
    Aabb others;             // round the surfaces of all those geometries
    ARRAY(Track) tracks;
    size_t tracks_each; // how many of them a shot has
    size_t points;      // in all of them
    uint64_t stride;    // of the shots that are kept
    uint64_t period;    // after which they repeat their values, as in a grid of sweeps; or 1
    bool *touched;      // by surface
    Captions texts;     // of the column that colours a plot
    Display display;    // which picture_finish makes
} Picture;

// Of the scene, with no framing.
Picture picture_of(const Geometry *geometry, const Shot *shot, const Vec3 *target);
void picture_free(Picture *picture);

// A map keeps all the shots that it is given, since leaving some out would make stripes.
static inline bool picture_is_map(const Picture *picture) {
    return picture->plot && picture->plot->cell.x > 0;
}

// Says that so many shots at least are to come, so that none is run only to be dropped.
void picture_expect(Picture *picture, uint64_t shots);

// The first number from this one on, counted from 1, of a shot that there is room for.
uint64_t picture_next_shot(const Picture *picture, uint64_t number);

// Runs such a shot, whose start has passed the check. If the run fails, it is drawn as far as it got.
// The columns of a plot may tell which shot it is.
bool picture_add(Picture *picture, const Geometry *geometry, const Shot *shot, ShotTag tag,
                 const Caption *caption, Problem *problem);

// Adds a shot of a plot that has only this row.
void picture_plot_row(Picture *picture, const Row *row, ShotTag tag, const Caption *caption);

// Chooses the view, makes the display list, and says on standard error whatever had to be left out.
bool picture_finish(Picture *picture, Problem *problem);

// Steps of picture_finish, in view.c, shades.c and scenery.c.

// It holds the surfaces and the paths. Unless the framing says otherwise, a 3D view is turned so that no
// large face, and no plane that a path lies in, is seen edge on.
View view_of_scene(const Picture *picture);

// Of the tracks, or of the window. A side that is shorter than their noise is that of a constant.
View view_of_plot(const Picture *picture);

// The colours of a plot's third column. Each is for the values that are nearest to first + step * its place.
typedef struct {
    real first, step;
    ARRAY(unsigned) colours; // which the caller frees
} Shades;

// For the points in the range. It also makes the key.
Shades shades_choose(Picture *picture, Aabb range);

// Round the surfaces that have an end, as they are at this time.
Aabb scenery_box(const Geometry *geometry, real time);

// Widens the box of the paths to hold where each surface starts, and where it goes unless that is far away.
Aabb scenery_room(const Picture *picture, Aabb paths);

// Draws the surfaces, the bounds and the periodic cell into the display list, and notes what is left out.
void scenery_draw(Picture *picture);

#endif
