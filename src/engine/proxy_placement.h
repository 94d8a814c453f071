// Placing the proxy beside a point that lies on one or more faces. proxy.c is its only caller.
#ifndef ENGINE_PROXY_PLACEMENT_H
#define ENGINE_PROXY_PLACEMENT_H

#include "collide/contact.h"
#include "dynamics/model.h"
#include "engine/body.h"
#include "math/half_space.h"

// A face that the point lies on.
typedef struct {
    Feature feature;
    Vec3 velocity;
    Vec3 old_position; // of the body, carried along with the face
    real error;        // how far off it rounding has left the point
} PlacementFace;

// Working memory. It starts zeroed.
typedef struct {
    ARRAY(PlacementFace) faces;
    ARRAY(HalfSpace) bounds; // on the offset, one for each face
} PlacementScratch;

void placement_scratch_free(PlacementScratch *scratch);

// The longest offset, in the proxy's radii: in a wedge of a ninth of a degree.
#define OFFSET_MAX 1024.0

// The same under gravity, where a change of the offset would show in the rows as a step in the energy.
#define OFFSET_MAX_UNDER_GRAVITY 3.0

// How much of the collider's radius is the proxy's own.
static inline real proxy_padding(const Model *model) {
    return model->collider.shape.radius - model->shot->ball.radius;
}

// Each takes a body that is at the point, and moves it to the proxy's place. If there is no face under
// the point or no room for the proxy, it changes nothing.

// On the sides that the rules for the start choose, of the faces within the margin.
void place_at_start(Body *body, const Model *model, Sum time, real margin, PlacementScratch *scratch);

// On the sides that `old` was on, and only if the body then heads into something that it touches.
// False if it is not moved. `edge` is an edge or a vertex that the point has hit, or NULL.
bool place_at_hit(Body *body, const Model *model, Sum time, const Place *old, const Contact *edge,
                  PlacementScratch *scratch);

#endif
