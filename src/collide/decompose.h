// The primitives that each kind of surface is made of.
#ifndef COLLIDE_DECOMPOSE_H
#define COLLIDE_DECOMPOSE_H

#include "collide/primitive.h"
#include "scene/surface.h"

// False for a line segment without length or a triangle without area, which are left out of the scene.
bool decompose_surface(const Surface *surfaces, uint32_t surface, uint32_t index, Primitive *primitive);

#endif
