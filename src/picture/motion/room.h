// The room that a view gives to the surfaces that are not among the fixed ones.
#ifndef PICTURE_MOTION_ROOM_H
#define PICTURE_MOTION_ROOM_H

#include "collide/geometry.h"

// Widens the box of the paths to hold where each starts, and where it goes unless that is far away.
void room_for_movers(Aabb *box, const Geometry *geometry, real duration);

#endif
