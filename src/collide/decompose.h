// The pieces that each kind of surface is made of.
#ifndef COLLIDE_DECOMPOSE_H
#define COLLIDE_DECOMPOSE_H

#include "collide/primitive.h"
#include "scene/surface.h"

// In degrees, above 0 and up to 360.
real surface_arc_extent(const Surface *arc);

size_t surface_primitive_count(const Surface *surface);

// False for a segment without length or a triangle without area, which are left out of the scene.
bool decompose_surface(const Surface *surfaces, uint32_t surface, uint32_t part, Primitive *primitive);

#endif
