// A closed, non-convex mesh of about 4 rings^2 triangles, between 1 - lump and 1 + lump from the origin.
#ifndef SUPPORT_LUMPY_H
#define SUPPORT_LUMPY_H

#include "scene/surface.h"

bool lumpy_add(Surfaces *surfaces, uint32_t rings, double lump, Problem *problem);

#endif
