// A cheap proof that a moving surface keeps clear of a path. The surface is held still in the middle of its
// envelope, and the ball's reach grows by as much as the surface can stray from there.
#ifndef COLLIDE_MOVING_APPROACH_H
#define COLLIDE_MOVING_APPROACH_H

#include "collide/moving/mover.h"

// The first s of a finite interval at which it may be within reach; infinite if there is none. `time` is that
// of the start of the path.
real mover_approach(const Mover *mover, const Trajectory *path, Sum time, Interval interval, real reach);

// The same on a path as the surface sees it, which leaves nothing to allow for.
real mover_approach_in_frame(const Mover *mover, const Trajectory *relative, real reach);

#endif
