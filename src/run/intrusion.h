// A ball that is placed inside a surface, and the way out.
#ifndef RUN_INTRUSION_H
#define RUN_INTRUSION_H

#include "collide/geometry.h"
#include "scene/shot.h"

// The first surface that a ball is inside.
typedef struct {
    const Surface *surface; // NULL if it is clear
    real depth;
    Vec3 way_out;
    bool either_way; // the centre is on the surface, so the way out may be the opposite one
} Intrusion;

// Planes face the shot's start.
Intrusion intrusion_find(const Geometry *geometry, const Shot *shot, Vec3 centre);

// Moves the centre to where the ball just touches what it was inside. False if there is no such place nearby.
bool intrusion_undo(const Geometry *geometry, const Shot *shot, Vec3 *centre);

#endif
