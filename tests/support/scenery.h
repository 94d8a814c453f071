// Random scenes of many kinds, regular and chaotic, on which `uncertainty` is judged.
#ifndef SUPPORT_SCENERY_H
#define SUPPORT_SCENERY_H

#include "support/room.h"

// Writes the text of a scene that can start, with a time limit. Returns the name of its kind.
const char *scenery_make(Room *room, uint64_t seed);

// The kinds take turns, so seeds that differ by this are of one kind.
unsigned scenery_kinds(void);

#endif
