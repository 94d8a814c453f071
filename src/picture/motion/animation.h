// All that a picture shows of the surfaces that move or break, beside their starts. Its size is bounded.
#ifndef PICTURE_MOTION_ANIMATION_H
#define PICTURE_MOTION_ANIMATION_H

#include "picture/motion/tour.h"
#include "picture/surfaces/outline.h"

// Marks that run along a plane in 2D as it slides within itself, which would not show otherwise.
typedef struct {
    ARRAY(real) travel; // at each keyframe; empty if it has no marks
    Vec3 direction;     // of that
    real spacing;
} Belt;

typedef struct {
    Keyframe pose;
    Outline drawing;
} Cel;

// From this time until the next.
typedef struct {
    real time;
    size_t cel;
} Showing;

// Drawings of a surface that are shown one at a time. Each is shown whenever the surface is near its pose, so
// a motion that repeats needs no more of them, and few of them make it jerky but never slow.
typedef struct {
    ARRAY(Cel) cels;
    ARRAY(Showing) showings;
} Flipbook;

// The times at which a surface breaks; infinite for never.
typedef struct {
    real first, last; // in any of the shots, and in all of them
} Fate;

// A drawing of it as it starts.
typedef struct {
    Outline drawing;
    Vec3 pivot;
} Poster;

// A surface that moves or breaks, as a page can play it. The part of its motion that is rigid on the page is
// played from keyframes. For the rest, such as a tumble in 3D, it has a flipbook of drawings.
typedef struct {
    const Surface *surface;
    Fate fate;
    Keyframes keyframes;
    bool slides; // on the page, by the keyframes' shifts since the start
    real spin;   // 0, or +1 or -1 if it turns anticlockwise or clockwise on the page by their degrees
    ARRAY(Poster) posters; // one; or if it spins, one for each copy
    Flipbook flipbook;     // if it has any cels, they play in place of the poster
    Belt belt;
    real depth;
} Actor;

typedef struct {
    ARRAY(Actor) actors; // far before near
    bool *acts;          // NULL, or by surface: it has an actor
    Outline ghosts;
    size_t blurred, frozen, coarsened; // how many surfaces lose a part of their motion, all of it, or lines
} Animation;

typedef struct {
    const Geometry *geometry;
    const View *view;
    const Track *tracks;
    size_t track_count, shots;
    real duration;
    const bool *touched; // NULL, or by surface: it comes first if there are too many
    Vec3 ball;           // where it starts
    size_t detail;       // of the outline
} AnimationRequest;

void animation_build(Animation *animation, const AnimationRequest *request);
void animation_free(Animation *animation);

// True if an actor takes the place of this figure of the outline.
static inline bool animation_replaces(const Animation *animation, const Geometry *geometry,
                                      const Figure *figure) {
    return animation->acts && figure->surface && animation->acts[figure->surface - geometry->surfaces];
}

#endif
