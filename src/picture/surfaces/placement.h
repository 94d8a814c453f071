// Between the world and the frame in which a surface was given, where it is drawn.
#ifndef PICTURE_SURFACES_PLACEMENT_H
#define PICTURE_SURFACES_PLACEMENT_H

#include "picture/view.h"

// As it was given, whatever its pose. False if it has no length or no area.
bool placement_primitive(const Surface *surface, size_t index, Primitive *primitive);

// Round all its primitives, as they were given. Not for a plane.
Aabb placement_own_box(const Surface *surface);

// True of a 2D surface that is never tilted, and so is the same all along z.
static inline bool placement_runs_along_z(const Surface *surface) {
    return surface->planar && !(surface->movement && movement_tilts(surface->movement));
}

// Round what the pose makes of a box, which may be that of a 2D thing.
Aabb placement_box(Aabb box, const Pose *pose);

// Round what the pose takes into a finite box.
Aabb placement_box_back(Aabb box, const Pose *pose);

#endif
