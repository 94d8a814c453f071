// The time of impact (TOI) of a ball on a trajectory with one feature, and the first in a whole scene.
//
// An impact is the start of an approach that goes on to penetrate by more than the length tolerance. So a
// ball that rounding left just inside and that moves out has no event, and neither has a graze. Nothing is
// nudged, and there is no least time between events.
#ifndef COLLIDE_TIME_OF_IMPACT_H
#define COLLIDE_TIME_OF_IMPACT_H

#include "collide/manifold.h"

// The signed distance to a feature, as a function along a trajectory.
typedef struct {
    FeatureShape shape;
    Poly poly;         // plane: the distance itself
    Trajectory offset; // round: from the centre or the axis
    real radius;       // round
    ProfilePath profile;
    ScalarFunction function; // of the profile: which distance to it is meant
} DistanceCurve;

void distance_along(DistanceCurve *distance, const Feature *feature, const Trajectory *path);
real distance_value(const DistanceCurve *distance, real s);

// What is asked of a partition. Only a profile, which is costly to follow, uses more than `interval.end`.
typedef struct {
    Interval interval;     // finite unless the feature is a plane; it begins at 0 unless that is a profile
    real reach, tolerance; // turns further away than the first, or smaller than the second, may be left out
} DistanceSpan;

// The intervals on which the distance is monotonic. For a profile the last may end early, and the rest is
// then asked for.
void distance_partition(const DistanceCurve *distance, const DistanceSpan *span, Partition *partition);

// Where the distance is `level`, on a monotonic interval that passes it.
real distance_solve(const DistanceCurve *distance, real level, Interval interval);

typedef struct {
    const Trajectory *path;
    real radius, tolerance;
    real until;   // a later impact is of no interest
    real horizon; // how far to follow an approach; finite if the feature is round
    bool grazes;  // whether a graze counts too
    real from;    // 0; or for a profile, an s up to which it is out of reach
} ToiQuery;

typedef struct {
    real s;
    real side; // +1 in front of the feature or outside it, -1 behind or inside
    // The ball touched the feature all along, and s is where it has measurably penetrated. Reporting the
    // start instead would let the caller, who saw no reason to act then, loop for ever.
    bool penetrating;
} TimeOfImpact;

// False if there is none up to query->until.
bool time_of_impact(const Feature *feature, const ToiQuery *query, TimeOfImpact *impact);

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

// Continuous collision detection: the first solid surface that a trajectory runs into.
Hit first_hit(const Collider *collider, const HitQuery *query);

#endif
