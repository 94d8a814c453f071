// Setting the ghost down beside a point that lies on one or more faces.
#ifndef ENGINE_PROXY_PLACEMENT_H
#define ENGINE_PROXY_PLACEMENT_H

#include "collide/collider.h"

// Each takes a body that is at the point, and moves it to the ghost's place. If there is no face under
// the point or no room for the ghost, it changes nothing.

// On the sides that the rules for the start choose, of the faces within the margin.
void footing_start(Body *body, const Space *space, const Shot *shot, real margin);

// On the sides that `ghost` is on, and only if the body then heads into something that it touches. False if
// it is not moved. `edge` is an edge or a corner that the point has hit, or NULL.
bool footing_land(Body *body, const Space *space, Vec3 ghost, const Feature *edge);

#endif
