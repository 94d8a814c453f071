// Continuous collision detection: the first solid surface that a trajectory runs into.
#ifndef COLLIDE_FIRST_HIT_H
#define COLLIDE_FIRST_HIT_H

#include "collide/contact.h"

typedef enum {
    HIT_NOTHING,
    HIT_SURFACE,
    HIT_PENETRATING, // a surface that was touched all along: see TimeOfImpact
    HIT_RESTART,     // no hit, but a new segment must begin: on a rougher patch, or nearer to a far target
} HitKind;

typedef struct {
    HitKind kind;
    real s;            // the trajectory's end if nothing is hit
    ContactId contact; // set if there is a surface
    int features;      // and primitives, that were searched
} Hit;

static inline bool hit_has_surface(HitKind kind) {
    return kind == HIT_SURFACE || kind == HIT_PENETRATING;
}

// The active contacts are passed over, since the trajectory follows them. `size` is that of the scene.
// `likely` is tried first, if it is not NULL: a hop mostly ends where it began, and that shortens the search.
Hit first_hit(const Collider *collider, real size, const Trajectory *path, const Contact *active,
              int active_count, const Primitive *likely);

#endif
