// The solid surfaces as one ball sees them.
//
// A ball smaller than GHOST_RADIUS, called a *point*, is moved as a *ghost* of that radius, and rows give the
// true centre. The offset between the two is the *lift*: see ghost.h.
#ifndef SIM_SPACE_H
#define SIM_SPACE_H

#include "scene/scene.h"
#include "sim/shot.h"
#include "sim/twist.h"

// A plane, made ready for clean bounces: see clean.h.
typedef struct {
    Vec3 normal;
    double level;       // of the true centre along the normal, when the ball touches
    double restitution; // see space_clean_restitution
    bool square;        // the normal lies along an axis
    Vec3 keep, mirror;  // what a bounce then multiplies the position and the velocity by
} Front;

typedef struct {
    const Scene *scene;
    const World *world;
    Feature *planes; // each turned to face the ball, which never gets to its other side
    Front *fronts;   // the same planes
    double true_radius;
    double radius;  // that the solver uses
    double padding; // how much of it is ghost
    double size;    // what rounding is relative to
    double pace;    // the same for speeds: the greatest so far, of any point of the ball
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
bool space_open(Space *space, const Scene *scene, const Shot *shot);
void space_close(Space *space);

// The shortest length that can be believed in a gap to this feature. Only a plane can be touched
// far outside the scene.
static inline double space_slack(const Space *space, const Feature *feature, Vec3 position) {
    bool endless = feature->shape == FEATURE_FLAT && feature->fence_count == 0;
    return ROUNDING * (endless ? larger(space->size, vec3_dot_terms(feature->axis, position)) : space->size);
}

// Planes alone give a scene no size, so the path does, where it meets one of them.
static inline void space_grow(Space *space, double size) {
    if (space->scene->solids.size == 0)
        space->size = larger(space->size, size);
}

static inline const Surface *space_surface(const Space *space, const Piece *piece) {
    return &space->scene->surfaces[piece->surface];
}

static inline bool space_is_stop(const Space *space, const Piece *piece) {
    return space_surface(space, piece)->stop;
}

static inline Material space_material(const Space *space, const Piece *piece) {
    return surface_material(space_surface(space, piece), &space->world->material);
}

// 0, which rules out a clean bounce, where there is more to it than a rebound: at a stop, or with friction.
static inline double space_clean_restitution(const Space *space, const Piece *piece) {
    const Material material = space_material(space, piece);
    return space_is_stop(space, piece) || material.friction > 0 ? 0 : material.restitution;
}

// How close to a surface the ball may start and be touching it.
double space_start_margin(const Space *space, Vec3 position);

// The part of a margin that applies to this piece. A coordinate far outside the scene, such as z in 2D,
// swells the margin, yet makes only the gap to a plane less certain.
static inline double space_margin_for(const Space *space, const Piece *piece, double margin) {
    return piece->kind == PIECE_PLANE ? margin : smaller(margin, 2 * START_TOUCH * space->size);
}

// The side, +1 or -1, on which a point that starts on a feature of this piece is taken to be.
double side_at_start(const Piece *piece, const Feature *feature, const Shot *shot);

// Visits each feature that may be within reach of the point.
typedef void (*FeatureVisitor)(void *context, const Piece *piece, const Feature *feature);
void space_near(const Space *space, Vec3 point, double reach, FeatureVisitor visit, void *context);

#endif
