// Discrete collision detection: the surfaces that a ball overlaps, by the plain distance that a game would
// use.
#ifndef COLLIDE_OVERLAP_H
#define COLLIDE_OVERLAP_H

#include "collide/collider.h"

// At the nearest point of one surface.
typedef struct {
    const Primitive *primitive;
    real distance; // of the centre; negative behind a plane or inside a rod
    Vec3 normal;
} Overlap;

typedef ARRAY(Overlap) Overlaps;

// With the surfaces where they start, in the order of the scene. The radius is no more than the collider's.
void overlaps_find(Overlaps *overlaps, const Collider *collider, Vec3 centre, real radius);

// NULL if that surface is not among them.
Overlap *overlaps_of(const Overlaps *overlaps, uint32_t surface);

#endif
