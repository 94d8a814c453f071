// The surfaces, made ready to search. A Geometry never changes once it is built, so any number of runs can
// share it. A Collider is that geometry as one ball meets it, and walks the ball's path through its frames.
#ifndef COLLIDE_GEOMETRY_H
#define COLLIDE_GEOMETRY_H

#include "collide/mover.h"
#include "scene/shot.h"

// A layer has a BVH of each kind for its own surfaces, and then borrows one for those of a shared geometry.
enum { LAYER_BVHS = 2 * BVH_KINDS };

// The solids, or the sensors.
typedef struct {
    Primitives planes; // they have no box to go in a BVH
    Bvh bvhs[LAYER_BVHS];
    int bvh_count;                      // BVH_KINDS if it borrows nothing
    size_t primitive_counts[BVH_KINDS]; // in all the BVHs of each kind
    Movers movers;                      // the planes and the BVHs have only what is fixed
    real size;                          // the largest coordinate of any primitive but a plane, at the start
} Layer;

static inline bool layer_has_bvh(const Layer *layer) {
    return layer->primitive_counts[BVH_3D] + layer->primitive_counts[BVH_2D] > 0;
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
    size_t primitive_count; // how many primitives the box has in the BVH
    real extent;
} Enclosure;

// True if there is an enclosure, and the point is at least so deep in it.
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

// The mover of a primitive that is not fixed.
static inline const Mover *geometry_mover(const Geometry *geometry, const Primitive *primitive) {
    return movers_owner(geometry_surface(geometry, primitive)->sensor ? &geometry->sensors.movers
                                                                      : &geometry->solids.movers,
                        primitive);
}

// The box round the fixed surfaces that have an end, with the z of 2D ones left empty.
Aabb geometry_box(const Geometry *geometry);

// True if no fixed solid or sensor is within reach of the point. It may be false even so.
bool geometry_is_clear(const Geometry *geometry, Vec3 point, real reach);

// True if no mover comes within reach of a finite path that starts at this time. It may be false even so.
bool geometry_movers_keep_clear(const Geometry *geometry, const Trajectory *path, Sum time, real reach);

// The geometry refers to the surfaces. Free it whether or not this succeeds.
bool geometry_build(Geometry *geometry, const Surfaces *surfaces, Problem *problem);

// Builds only `part` of the surfaces, and borrows the others from `shared`, which may be NULL. `shared` must
// not borrow from a third geometry.
bool geometry_extend(Geometry *geometry, const Geometry *shared, const Surfaces *surfaces,
                     const SurfaceIndices *part, Problem *problem);
void geometry_free(Geometry *geometry);

// The sphere that collides.
typedef struct {
    real radius;
    real hop_margin; // a length that is added to the tolerance, to tell a hop from a touch
} BallShape;

// Only its breakage and its cache change in a run.
typedef struct {
    const Geometry *geometry;
    BallShape shape;
    Feature *planes;    // the solid ones, each turned to face the ball, which never gets to its other side;
                        // fixed ones first
    Material material;  // where a surface has none of its own
    bool has_friction;  // on some solid surface
    real time_limit;    // past which moving surfaces are not searched
    Breakage breakage;  // set by the run, whose balls share it
    FrameCache *frames; // NULL without movers
} Collider;

void collider_open(Collider *collider, const Geometry *geometry, const Shot *shot, BallShape shape);
void collider_close(Collider *collider);

// The size of the scene, which the length tolerance is relative to, at the start of a run.
static inline real collider_size(const Collider *collider) {
    return larger(collider->geometry->solids.size, collider->shape.radius);
}

// Planes alone give a scene no size. It is then the largest term, along the normal, of any position at which
// the ball has touched one.
static inline bool collider_size_grows(const Collider *collider) {
    return collider->geometry->solids.size == 0;
}

static inline real collider_grown_size(const Collider *collider, real size, real terms) {
    return collider_size_grows(collider) ? larger(size, terms) : size;
}

static inline Material collider_material(const Collider *collider, const Primitive *primitive) {
    return surface_material(geometry_surface(collider->geometry, primitive), &collider->material);
}

static inline bool collider_is_gone(const Collider *collider, const Primitive *primitive) {
    return breakage_is_gone(&collider->breakage, primitive->surface);
}

// The feature of a solid plane, where it was given, and turned to face the ball.
static inline Feature *collider_plane(const Collider *collider, const Primitive *plane) {
    const Layer *solids = &collider->geometry->solids;
    return &collider->planes[plane->mover ? solids->planes.count + movers_owner(&solids->movers, plane)->slot
                                          : (size_t)(plane - solids->planes.items)];
}

// The frame of a primitive that is not fixed. It is valid until the next call.
static inline const Frame *collider_frame(const Collider *collider, const Primitive *primitive, Sum time) {
    return mover_frame(geometry_mover(collider->geometry, primitive), time, collider->frames);
}

// How close to a surface the ball may start and be touching it.
real collider_start_margin(const Collider *collider, real size, Vec3 position);

// The largest margin that a finite surface gets, relative to the size of the scene: a ball that touches it
// has no coordinate over twice that size.
#define MARGIN_MAX (2 * START_TOUCH)

// The same, relative to the length of a 2D primitive.
#define MARGIN_SHARE_MAX 0x1p-4

// The part of a margin that applies to this primitive. A coordinate far outside the scene, such as z in 2D,
// swells the margin, yet makes only the gap to a plane less certain. The tiny pieces at a cusp get less, or a
// ball that starts on the tip would stand on the ends of those below it.
static inline real margin_for(const Primitive *primitive, real size, real margin) {
    if (primitive->kind == PRIMITIVE_PLANE)
        return margin;
    const real length = primitive->kind == PRIMITIVE_CURVE ? primitive->curve.piece->chord
                        : primitive->kind == PRIMITIVE_LINE_SEGMENT
                            ? vec3_largest(vec3_sub(primitive->flat.corner[1], primitive->flat.corner[0]))
                            : INFINITY;
    return smaller(margin, smaller(MARGIN_MAX * size, MARGIN_SHARE_MAX * length));
}

// The side, +1 or -1, on which a point that starts on a feature of this primitive is taken to be.
// `velocity` is the primitive's own there.
real side_at_start(const Primitive *primitive, const Feature *feature, const Ball *ball, Vec3 gravity,
                   Vec3 velocity);

// The surfaces that share a frame.
typedef struct {
    const Primitive *planes;
    size_t plane_count;
    const Bvh *bvhs;
    size_t bvh_count;
} Shapes;

// A part of a ball's path, as the surfaces of one frame see it. A sphere is the same in any frame, so it can
// be searched just as a path among fixed surfaces is.
typedef struct {
    const Mover *mover; // NULL for the fixed surfaces, which have no `frame`
    Shapes shapes;
    Frame frame;     // from the start of this part
    Trajectory path; // in the coordinates in which the surfaces were given
    real begin;      // the s of its start, on the ball's own path
    real pace;       // the s of that path for each unit of this one's
    real terms;      // see frame_terms
} RelativePath;

static inline real relative_path_true_s(const RelativePath *relative, real s) {
    return relative->begin + s * relative->pace;
}

// Returns the s on the ball's path past which nothing matters. The frames of one mover come in order.
typedef real (*RelativePathVisitor)(void *context, const RelativePath *relative);

typedef struct {
    const Trajectory *path;
    Sum time; // at its start
    real until, reach;
    int frames_max;            // for one mover; 0 for any number
    RelativePathVisitor visit; // may be NULL
    void *context;
} RelativeQuery;

typedef struct {
    real s; // where the walk gave up, with too many frames or at a failure; else infinite
    MoverFault fault;
    const Mover *fastest; // NULL, or the mover that had the shortest frame
    real shortest;        // the duration of that frame
    int frame_count;
} RelativeEnd;

// The one walk along a path. It visits the path as the layer's fixed surfaces see it, and then in the frames
// of each mover, but only where the two may be within reach.
RelativeEnd collider_walk(const Collider *collider, const Layer *layer, const RelativeQuery *query);

#endif
