// All the surfaces of a picture, within its limits. One that moves or breaks has a group of its own, with
// keyframes, and has ghosts: faint drawings of a few poses, for a picture that stands still.
#ifndef PICTURE_SCENERY_H
#define PICTURE_SCENERY_H

#include "picture/picture.h"

// Widens the box of the paths to hold where each surface that is not among the fixed ones starts, and where
// it goes unless that is far away.
Aabb with_moving_surfaces(Aabb paths, const Geometry *geometry, real duration);

// Draws the surfaces, the bounds and the periodic cell into the display list, and notes what is left out.
void scenery_draw(Picture *picture);

#endif
