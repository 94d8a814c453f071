// Surfaces as the user gave them, their materials, and which of them a run has hit or broken.
#ifndef SCENE_SURFACE_H
#define SCENE_SURFACE_H

#include "scene/curve.h"
#include "scene/mesh.h"
#include "scene/movement.h"

// A ball this close to a surface at the start touches it, so that rows of 12 digits read back.
#define START_TOUCH 1e-10

// The cosine of the steepest slope that is still floor, since one box or mesh may be both floor and walls.
#define FLOOR_COSINE_MIN 0.7

typedef enum {
    SURFACE_PLANE,       // points: the normal. numbers: D. at.
    SURFACE_BAR,         // points: the centre. numbers: angle, length.
    SURFACE_WALL,        // points: the chain. closed.
    SURFACE_CIRCLE,      // points: the centre. numbers: radius.
    SURFACE_ARC,         // points: the centre. numbers: radius, from, to.
    SURFACE_ELLIPSE,     // points: the centre. numbers: the half-axes. curve.
    SURFACE_CURVE,       // numbers: from, to. curve.
    SURFACE_PATH,        // curve. scale, at.
    SURFACE_BOX,         // points: min, max. planar.
    SURFACE_SPHERE,      // points: the centre. numbers: radius.
    SURFACE_ROD,         // points: the ends. numbers: radius.
    SURFACE_POLYGON,     // points: the corners. mesh.
    SURFACE_MESH,        // mesh. scale, at.
    SURFACE_RANDOM_BARS, // numbers: count, length, seed. Gives way to its bars before the scene is built.
} SurfaceKind;

// Apart from the kinds, so that a switch on them can be exhaustive. The random bars stay last.
enum { SURFACE_KINDS = SURFACE_RANDOM_BARS + 1 };

// Places among a surface's numbers.
enum { PLANE_OFFSET = 0 };
enum { BAR_ANGLE, BAR_LENGTH };
enum { ROUND_RADIUS, ARC_FROM, ARC_TO };
enum { ELLIPSE_HALF_WIDTH, ELLIPSE_HALF_HEIGHT };
enum { CURVE_FROM, CURVE_TO };
enum { BARS_COUNT, BARS_LENGTH, BARS_SEED };

// What every surface of a kind has.
typedef struct {
    const char *name;
    int points, numbers;
    bool more_points; // `points` is only the least
    bool planar;      // its points have no z
} SurfaceForm;

extern const SurfaceForm surface_forms[SURFACE_KINDS];

// The one argument of a restitution's formula: the speed of the impact.
#define RESTITUTION_ARGUMENTS "v"

// A formula's value is held to 0..1. NAN where it has none.
static inline real restitution_at(Coefficient restitution, real speed) {
    if (!coefficient_varies(restitution))
        return restitution.value;
    const real value = coefficient_at(restitution, speed);
    return isnan(value) ? value : smaller(larger(value, 0), 1);
}

// Sets the problem for a speed at which the restitution is NAN, and returns false.
bool restitution_fail(const Formula *formula, real speed, Problem *problem);

typedef struct {
    Coefficient restitution;
    real friction, rolling, tangential, spin_friction;
} Material;

// True if it resists a slip or a spin. An unset coefficient does not.
static inline bool material_has_friction(const Material *material) {
    return material->friction > 0 || material->spin_friction > 0;
}

#define MATERIAL_UNSET ((Material){{NAN, NULL}, NAN, NAN, NAN, NAN})

typedef struct {
    SurfaceKind kind;
    uint32_t ordinal; // among those of its kind, from 1
    bool stop, sensor, closed;
    bool planar;    // it is 2D, and runs without end along z
    bool revolved;  // it was given in 2D, and is turned about the y axis. It has a curve, whatever its kind.
    bool clockwise; // of a closed wall, whose front must be its inside
    bool borrows_mesh; // from the same surface with other values of the variables
    Material material; // unset where it is the world's
    char *name;        // NULL: kind and ordinal
    Vec3 *points;
    size_t point_count;
    real numbers[3], scale;
    Vec3 at;
    Mesh *mesh;
    Curve *curve;
    Movement *movement; // NULL without move= and turn=
    real kick;
    uint64_t breaks;                   // after so many bounces; 0 for never
    const struct Statement *statement; // that gave it: see input/script.h
} Surface;

static inline bool surface_moves(const Surface *surface) {
    return surface->movement && movement_varies(surface->movement);
}

// True if its primitives are kept as they were given, and not in their pose. A 2D primitive cannot be tilted.
static inline bool surface_has_own_frame(const Surface *surface) {
    return surface_moves(surface) ||
           (surface->movement && surface->planar && movement_tilts(surface->movement));
}

static inline Pose surface_pose(const Surface *surface, real time) {
    return surface->movement ? movement_pose(surface->movement, time) : (Pose){0};
}

typedef struct {
    ARRAY(Surface) list;
    size_t primitive_count;
    uint32_t of_kind[SURFACE_KINDS];
    Vec3 period;   // see period.h
    real duration; // no run among these surfaces lasts longer; 0 if that is not known
} Surfaces;

// Some of them, by their places in the list, rising.
typedef ARRAY(uint32_t) SurfaceIndices;

Surface surface_new(SurfaceKind kind);
void surface_free(Surface *surface);

// The angle that an arc spans, in degrees: above 0, and up to 360.
real surface_arc_extent(const Surface *arc);

// The angles of a round surface's two ends: a whole turn apart, unless it is an arc.
Interval surface_degrees(const Surface *surface);

// How many primitives it is decomposed into.
size_t surface_primitive_count(const Surface *surface);

static inline Material surface_material(const Surface *surface, const Material *world) {
    const Material *own = &surface->material;
    return (Material){coefficient_is_given(own->restitution) ? own->restitution : world->restitution,
                      isnan(own->friction) ? world->friction : own->friction,
                      isnan(own->rolling) ? world->rolling : own->rolling,
                      isnan(own->tangential) ? world->tangential : own->tangential,
                      isnan(own->spin_friction) ? world->spin_friction : own->spin_friction};
}

typedef struct {
    char text[32];
} NameBuffer;

// The kind and then the ordinal, in the buffer.
const char *default_name(const char *kind, uint32_t ordinal, NameBuffer *buffer);

// The buffer holds the name if it is a default one.
const char *surface_name(const Surface *surface, NameBuffer *buffer);

// Takes over the surface's memory, also when it fails.
bool surfaces_add(Surfaces *surfaces, Surface *surface, Problem *problem);

void surfaces_free(Surfaces *surfaces);

// The most surfaces that one row names.
enum { SURFACE_SET_MAX = 64 };

// To a ball that hits it, another ball is a surface. Its index is this plus its place among the balls.
#define FIRST_BALL_INDEX 0x80000000U

// The surfaces that take part in one event, by their places in the scene: rising, each once.
typedef struct {
    int count;
    uint32_t index[SURFACE_SET_MAX];
} SurfaceSet;

void surface_set_add(SurfaceSet *set, uint32_t index);
bool surface_set_has(const SurfaceSet *set, uint32_t index);
bool surface_set_equal(const SurfaceSet *a, const SurfaceSet *b);

// Of a surface that breaks. Among several balls, one that has had its last bounce stands until the instant is
// over.
typedef struct {
    uint64_t bounces;
    bool is_gone;
} Wear;

// The wear of the surfaces in one run, which its balls share. Zeroed, nothing ever breaks.
typedef struct {
    const Surface *surfaces;
    Wear *wear; // for each surface
} Breakage;

// With all the surfaces whole. The caller frees the wear.
static inline void breakage_open(Breakage *breakage, const Surface *surfaces, size_t count) {
    *breakage = (Breakage){surfaces, memory_new(count, sizeof *breakage->wear)};
}

static inline bool breakage_is_gone(const Breakage *breakage, uint32_t surface) {
    return breakage->wear && breakage->wear[surface].is_gone;
}

// True if its next bounce is its last.
static inline bool breakage_is_brittle(const Breakage *breakage, uint32_t surface) {
    return breakage->wear && breakage->surfaces[surface].breaks > 0 && !breakage->wear[surface].is_gone &&
           breakage->wear[surface].bounces + 1 >= breakage->surfaces[surface].breaks;
}

// Counts a bounce. True if the surface is then gone.
static inline bool breakage_strike(const Breakage *breakage, uint32_t surface) {
    if (!breakage->wear || breakage->surfaces[surface].breaks == 0)
        return false;
    Wear *wear = &breakage->wear[surface];
    wear->is_gone = ++wear->bounces >= breakage->surfaces[surface].breaks;
    return wear->is_gone;
}

#endif
