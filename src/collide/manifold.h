// The contact manifold: all that the ball touches at an instant.
#ifndef COLLIDE_MANIFOLD_H
#define COLLIDE_MANIFOLD_H

#include "collide/contact.h"
#include "scene/surface_set.h"

// In the order of their normals, so that nothing depends on the order of the scene. There may be any number,
// as at the tip of a fine cone. It starts zeroed, and keeps its memory from one use to the next.
typedef struct {
    Contact *contacts;
    int count;
    bool moves; // some contact is not fixed
    size_t capacity;
} Manifold;

typedef struct {
    Place place;
    real margin; // how far off the position may be, if that is more than the length tolerance
    // NULL, or the velocity of a sphere so small that rounding turns its normal on an edge. If it heads for
    // the edge to within that rounding, the normal is made head-on.
    const Vec3 *heading;
    Vec3 velocity; // see collider_query_ball
    real reach;    // a gap up to which a feature counts too, though it is not touched
} ManifoldQuery;

void manifold_find(Manifold *manifold, const Collider *collider, const ManifoldQuery *query);
void manifold_free(Manifold *manifold);

// Leaves out the contacts of surfaces that have just broken.
void manifold_drop_broken(Manifold *manifold, const Collider *collider);

// Of the contacts that coincide with this one, the one whose material counts.
const Contact *manifold_roughest(const Manifold *manifold, int index);

void manifold_surfaces(const Manifold *manifold, bool only_struck, SurfaceSet *surfaces);

#endif
