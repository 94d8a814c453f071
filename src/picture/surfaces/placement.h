// Between the world and the frame in which a surface was given, where it is drawn.
#ifndef PICTURE_SURFACES_PLACEMENT_H
#define PICTURE_SURFACES_PLACEMENT_H

#include "collide/decompose.h"
#include "picture/view.h"

// True of a 2D surface that is never tilted, and so is the same all along z.
static inline bool placement_runs_along_z(const Surface *surface) {
    return surface->planar && !(surface->movement && movement_tilts(surface->movement));
}

// Round what the pose makes of a box, which may be that of a 2D thing.
Aabb placement_box(Aabb box, const Pose *pose);

// Round what the pose takes into a finite box.
Aabb placement_box_back(Aabb box, const Pose *pose);

#endif
