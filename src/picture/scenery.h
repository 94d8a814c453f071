// The surfaces that move or break: the room that they need, their keyframes, and their ghosts, which are
// faint drawings of a few poses for a picture that stands still. The size of all that is bounded.
#ifndef PICTURE_SCENERY_H
#define PICTURE_SCENERY_H

#include "picture/outline.h"

// Widens the box of the paths to hold where each surface that is not among the fixed ones starts, and where
// it goes unless that is far away.
Aabb with_moving_surfaces(Aabb paths, const Geometry *geometry, real duration);

// Gives `animated` a group for each such surface that there is room for. The tracks are those of so many
// shots.
void animation_draw(Scenery *scenery, Group *animated, Group *ghosts, Tracks tracks, size_t shots,
                    real duration);

// Draws the surfaces that are not animated, and the sides of the bounds and of the cell.
void scenery_draw(Scenery *scenery, Group *group, Aabb bounds, Aabb cell);

#endif
