// Random cluttered rooms, as the text of scene files.
#ifndef SUPPORT_ROOM_H
#define SUPPORT_ROOM_H

#include "support/trial.h"

typedef enum {
    ROOM_IDEAL,  // no friction, spin or air
    ROOM_REAL,   // any of them, in still air
    ROOM_DAMPED, // a level floor, and every loss that it takes to bring the ball to rest
    ROOM_MOVING, // ideal or real, and it shakes and tumbles: as a whole, or each surface by itself
    ROOM_KINDS
} RoomKind;

typedef struct {
    RoomKind kind;
    bool planar;
    bool is_curved, is_still;
    bool is_rigid; // it does not change its shape
    char text[16384];
    size_t length;
} Room;

// Opens a closed room with a ball that is free to start. Rooms of even seeds are on whole-number
// coordinates, where exact corners, tangents and crossing surfaces are common.
void room_open(Trial *trial, Room *room, RoomKind kind, uint64_t seed);

// The same, but mostly of curves and revolved surfaces.
void room_open_curved(Trial *trial, Room *room, RoomKind kind, uint64_t seed);

bool room_line_is_surface(const char *line);

#endif
