// Continuous collision detection: the first solid surface that a trajectory runs into.
#ifndef COLLIDE_FIRST_HIT_H
#define COLLIDE_FIRST_HIT_H

#include "collide/manifold.h"

typedef enum {
    HIT_NOTHING,
    HIT_SURFACE,
    HIT_PENETRATING, // a surface that was touched all along: see TimeOfImpact
    HIT_RESTART,     // no hit, but a new segment must begin: on a rougher patch, or nearer to a far target
} HitKind;

typedef struct {
    HitKind kind;
    real s;               // with no hit, the trajectory's end, or as far as moving surfaces were followed
    ContactId contact;    // set if there is a surface
    int features;         // how many features and primitives were searched
    MoverFault fault;     // that ends the search at s
    const Mover *fastest; // see RelativeEnd
    real shortest;
    int frame_count;
} Hit;

static inline bool hit_has_surface(HitKind kind) {
    return kind == HIT_SURFACE || kind == HIT_PENETRATING;
}

typedef struct {
    const Trajectory *path;
    Sum time;              // at its start
    real size;             // of the scene
    const Contact *active; // these are passed over, since the trajectory follows them
    int active_count;
    const Primitive *likely; // NULL, or is tried first, since a hop mostly ends where it began
} HitQuery;

Hit first_hit(const Collider *collider, const HitQuery *query);

#endif
