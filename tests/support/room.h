// Random cluttered rooms, as the text of scene files.
#ifndef SUPPORT_ROOM_H
#define SUPPORT_ROOM_H

#include "support/trial.h"

typedef struct {
    char text[8192];
    size_t length;
} Room;

// Opens a closed room with a ball that is free to start. Rooms of even seeds are on whole-number
// coordinates, where exact corners, tangents and crossing surfaces are common.
void room_open(Trial *trial, Room *room, uint64_t seed);

#endif
