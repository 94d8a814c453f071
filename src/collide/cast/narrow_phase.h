// A sphere cast against one primitive: its flat faces here, and its round parts in round.h.
#ifndef COLLIDE_CAST_NARROW_PHASE_H
#define COLLIDE_CAST_NARROW_PHASE_H

#include "collide/cast/sphere_cast.h"

// Notes a hit or a doubt on any primitive but a plane, if it comes before those that the cast has.
void sphere_cast_test(SphereCast *cast, const Primitive *primitive);

#endif
