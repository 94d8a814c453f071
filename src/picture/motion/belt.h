// Marks that run along a plane in 2D as it slides within itself, which would not show otherwise.
#ifndef PICTURE_MOTION_BELT_H
#define PICTURE_MOTION_BELT_H

#include "picture/motion/tour.h"

typedef struct {
    ARRAY(real) travel; // at each keyframe; empty if it has no marks
    Vec3 direction;     // of that
    real spacing;
} Belt;

// The caller frees the list.
void belt_build(Belt *belt, const Tour *tour, const View *view);

#endif
