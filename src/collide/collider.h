// The solid surfaces as one ball sees them.
//
// A ball smaller than PROXY_RADIUS, called a *point*, is moved as a *ghost* of that radius, and rows give the
// true centre. The offset between the two is the *lift*: see ghost.h.
#ifndef COLLIDE_COLLIDER_H
#define COLLIDE_COLLIDER_H

#include "collide/geometry.h"
#include "dynamics/twist.h"
#include "scene/shot.h"

// A plane, made ready for clean bounces: see clean.h.
typedef struct {
    Vec3 normal;
    real level;        // of the true centre along the normal, when the ball touches
    real restitution;  // see space_clean_restitution
    bool square;       // the normal lies along an axis
    Vec3 keep, mirror; // what a bounce then multiplies the position and the velocity by
} Front;

typedef struct {
    const Geometry *geometry;
    const World *world;
    Feature *planes; // each turned to face the ball, which never gets to its other side
    Front *fronts;   // the same planes
    real true_radius;
    real radius;  // that the solver uses
    real padding; // how much of it is ghost
    real size;    // what rounding is relative to
    real pace;    // the same for speeds: the greatest so far, of any point of the ball
    Rotor rotor;
    bool rough; // there may be friction
} Space;

// The ball as the solver moves it.
typedef struct {
    Vec3 position;
    Twist twist;
    Vec3 lift;       // from the true centre to `position`
    Vec3 first_lift; // as it was when the ghost was last set down, which is what its energy agrees with
} Body;

// False when memory runs out. Close it whether or not this succeeds.
bool space_open(Space *space, const Geometry *geometry, const Shot *shot);
void space_close(Space *space);

// The shortest length that can be believed in a gap to this feature. Only a plane can be touched
// far outside the scene.
static inline real space_slack(const Space *space, const Feature *feature, Vec3 position) {
    bool endless = feature->shape == FEATURE_PLANE && feature->voronoi_count == 0;
    return ROUNDING * (endless ? larger(space->size, vec3_dot_terms(feature->axis, position)) : space->size);
}

// Planes alone give a scene no size, so the path does, where it meets one of them.
static inline void space_grow(Space *space, real size) {
    if (space->geometry->solids.size == 0)
        space->size = larger(space->size, size);
}

static inline const Surface *space_surface(const Space *space, const Primitive *primitive) {
    return &space->geometry->surfaces[primitive->surface];
}

static inline bool space_is_stop(const Space *space, const Primitive *primitive) {
    return space_surface(space, primitive)->stop;
}

static inline Material space_material(const Space *space, const Primitive *primitive) {
    return surface_material(space_surface(space, primitive), &space->world->material);
}

// 0, which rules out a clean bounce, where there is more to it than a rebound: at a stop, or with friction.
static inline real space_clean_restitution(const Space *space, const Primitive *primitive) {
    const Material material = space_material(space, primitive);
    return space_is_stop(space, primitive) || material.friction > 0 ? 0 : material.restitution;
}

// How close to a surface the ball may start and be touching it.
real space_start_margin(const Space *space, Vec3 position);

// The part of a margin that applies to this piece. A coordinate far outside the scene, such as z in 2D,
// swells the margin, yet makes only the gap to a plane less certain.
static inline real space_margin_for(const Space *space, const Primitive *primitive, real margin) {
    return primitive->kind == PRIMITIVE_PLANE ? margin : smaller(margin, 2 * START_TOUCH * space->size);
}

// The side, +1 or -1, on which a point that starts on a feature of this piece is taken to be.
real side_at_start(const Primitive *primitive, const Feature *feature, const Shot *shot);

// Visits each feature that may be within reach of the point.
typedef void (*FeatureVisitor)(void *context, const Primitive *primitive, const Feature *feature);
void space_near(const Space *space, Vec3 point, real reach, FeatureVisitor visit, void *context);

#endif
