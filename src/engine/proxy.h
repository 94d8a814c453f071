// Keeping the ghost beside the point that it stands for.
//
// The ghost meets a wall a little before the point would. Left alone, that error would add up over a
// million bounces, so at each one the point goes on to the wall itself and the ghost is set down next to it.
#ifndef ENGINE_PROXY_H
#define ENGINE_PROXY_H

#include "collide/first_hit.h"

// A point that starts on a wall is lifted to the side that side_at_start chooses.
Body ghost_at_start(const Space *space, const Shot *shot, real margin);

typedef enum {
    GHOST_LANDED, // it is where the point makes the hit, and *s is when
    GHOST_RAISED, // the point may only graze, so the ghost has made way and the hit is off for now
    GHOST_STAYED, // something is in the way, and the ghost bounces where it is
} Landing;

// For a ghost that has just made this hit. `path` is the arc of the point.
Landing ghost_land(Body *body, real *s, const Space *space, const Support *support, const Hit *hit,
                   const Trajectory *path);

// Adjusts the lift so that the point lies on these contacts, as the ghost does; or on the first alone,
// if that would take more than `most` radii.
void ghost_rest_on(Body *body, const Space *space, const Contact *contacts, int count, real most);

// For the last row. Nothing follows, so the point can be put at the very tip of a thin wedge, unless that
// lies behind another contact.
void ghost_lay_down(Body *body, const Space *space, const Support *support, const Contacts *contacts);

#endif
