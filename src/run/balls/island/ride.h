// An island that is in balance on its surfaces stands or rides with them. Its paths are then exact, and a
// step lasts as long as the surfaces' frame does.
#ifndef RUN_BALLS_ISLAND_RIDE_H
#define RUN_BALLS_ISLAND_RIDE_H

#include "run/balls/island/planner.h"

// The frame of the surfaces that bear the island, or of all that are near. False if they do not all move
// alike.
bool ride_find_carrier(Island *island, bool takes_all, Frame *carrier);

// The greatest speed of a ball in that frame.
real ride_relative_speed(const Island *island, const Frame *carrier);

// False if the island is not in balance there.
bool ride_plan(Planner *planner, const Frame *carrier, int sweeps_max);

#endif
