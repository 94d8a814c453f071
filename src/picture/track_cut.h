// Cuts a track at the sides of a window, or of the cell of a periodic scene.
#ifndef PICTURE_TRACK_CUT_H
#define PICTURE_TRACK_CUT_H

#include "picture/track.h"

// Drops what lies outside the box.
void track_clip(Track *track, Aabb box);

// The cell of a periodic scene that the balls start in, as a user would draw it: from 0, or round 0.
Aabb track_cell(const Shot *shot, Vec3 period);
Vec3 track_cell_centre(const Shot *shot, Vec3 period);

// Moves each part of the line into this cell of a periodic scene.
void track_wrap(Track *track, Vec3 centre, Vec3 period, size_t more);

#endif
