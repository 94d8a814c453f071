// The surfaces, made ready to search. Once built it never changes, so any number of runs can share it.
#ifndef COLLIDE_GEOMETRY_H
#define COLLIDE_GEOMETRY_H

#include "collide/moving/mover.h"
#include "math/sum.h"

// The solids, or the sensors.
typedef struct {
    ARRAY(Primitive) planes; // they have no box to go in a BVH
    Bvh bvhs[LAYER_BVHS];
    Movers movers; // the planes and the BVHs have only what is fixed
    real size;     // the largest coordinate of any primitive but a plane, at the start
} Layer;

static inline bool layer_has_bvh(const Layer *layer) {
    return layer->bvhs[BVH_3D].cells || layer->bvhs[BVH_2D].cells;
}

static inline bool layer_has_movers(const Layer *layer) {
    return layer->movers.list.count > 0;
}

// True if it is not the same all along z.
bool layer_is_deep(const Layer *layer);

static inline bool layer_is_empty(const Layer *layer) {
    return layer->planes.count == 0 && !layer_has_bvh(layer) && !layer_has_movers(layer);
}

// The largest solid box that stays as it is. From inside, it is no more than the planes of its sides.
typedef struct {
    int side_count;         // 0 if there is none
    Primitive sides[6];     // one primitive of each, facing in
    size_t primitive_count; // that it has in the BVH
} Enclosure;

// True if there is one, and the point is at least so deep in it.
bool enclosure_contains(const Enclosure *enclosure, Vec3 point, real depth);

typedef struct {
    const Surface *surfaces;
    size_t surface_count;
    Layer solids, sensors;
    Enclosure enclosure;
    Vec3 period;       // see period.h, and STORED_PERIODS
    bool has_friction; // some solid has a friction of its own
    bool has_kicks, has_breaks;
    bool moves, moves_for_ever; // some surface does
} Geometry;

static inline const Surface *geometry_surface(const Geometry *geometry, const Primitive *primitive) {
    return &geometry->surfaces[primitive->surface];
}

static inline bool geometry_repeats(const Geometry *geometry) {
    return !vec3_is_zero(geometry->period);
}

static inline bool geometry_is_stop(const Geometry *geometry, const Primitive *primitive) {
    return geometry_surface(geometry, primitive)->stop;
}

static inline bool geometry_has_movers(const Geometry *geometry) {
    return layer_has_movers(&geometry->solids) || layer_has_movers(&geometry->sensors);
}

// True if surfaces move until a run with this time limit ends. Then a ball neither escapes nor rests for
// good.
static inline bool geometry_moves_to_the_end(const Geometry *geometry, real time_limit) {
    return geometry->moves && (isfinite(time_limit) || geometry->moves_for_ever);
}

// For a primitive that is not fixed.
static inline const Mover *geometry_mover(const Geometry *geometry, const Primitive *primitive) {
    return movers_owner(geometry_surface(geometry, primitive)->sensor ? &geometry->sensors.movers
                                                                      : &geometry->solids.movers,
                        primitive);
}

// Round the surfaces that have an end, with the z of 2D ones left empty.
Aabb geometry_box(const Geometry *geometry);

// True if no fixed solid or sensor is within reach of the point. It may be false even so.
bool geometry_is_clear(const Geometry *geometry, Vec3 point, real reach);

// The same for the others, and a path that starts at this time and ends.
bool geometry_movers_keep_clear(const Geometry *geometry, const Trajectory *path, Sum time, real reach);

// It refers to the surfaces. Free it whether or not this succeeds.
bool geometry_build(Geometry *geometry, const Surfaces *surfaces, Problem *problem);
void geometry_free(Geometry *geometry);

#endif
