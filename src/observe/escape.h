// Under the Magnus force without drag or damping, a ball circles for ever and its path never becomes one
// endless arc. But it keeps its distance from a parabola, which can show it to be clear of everything.
#ifndef OBSERVE_ESCAPE_H
#define OBSERVE_ESCAPE_H

#include "collide/collider.h"

// True if a ball in flight is on such a path, and will reach no surface, sensor or bound.
bool helix_is_clear(const Space *space, const Body *body);

#endif
