// The ball's acceleration, and the arcs that it makes.
#ifndef SIM_MOTION_H
#define SIM_MOTION_H

#include "geom/arc.h"
#include "sim/support.h"

// What the ball would do if it touched nothing.
static inline Vec3 motion_free_acceleration(const World *world) {
    return world->gravity;
}

// The next arc of a ball on this support. It ends early where a normal force gives out or the ball
// passes off a held feature. False if the held normals are not independent, or about to be so.
bool motion_arc(Arc *arc, const Space *space, const Support *support, const Body *body);

// True if no held contact would have to pull.
bool motion_only_pushes(const Space *space, const Support *support, const Body *body);

#endif
