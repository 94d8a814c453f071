// All that a picture shows of the surfaces that move or break, beside their starts. Its size is bounded.
#ifndef PICTURE_MOTION_ANIMATION_H
#define PICTURE_MOTION_ANIMATION_H

#include "picture/motion/actor.h"
#include "picture/track.h"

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
