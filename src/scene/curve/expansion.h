// An ellipse or a pair of formulas, as Taylor series in their parameter s.
#ifndef SCENE_CURVE_EXPANSION_H
#define SCENE_CURVE_EXPANSION_H

#include "math/formula/series.h"
#include "math/trajectory.h"
#include "scene/coefficient.h"

typedef struct {
    const Coefficient *formulas; // x and y; or NULL for an ellipse, whose s is in degrees
    Vec3 centre, radii;
} Parametrisation;

typedef struct {
    Trajectory series;
    Span span;
} Expansion;

Vec3 parametrisation_at(const Parametrisation *curve, real s);

// For a step of up to `longest`. False if there is no series.
bool expand_at(const Parametrisation *curve, real s, real longest, Expansion *expansion);

// The same for formulas, in a new parameter w, where s = root + sense x w^2. That takes away the branch point
// of a square root.
bool expand_from_root(const Parametrisation *curve, real root, real sense, real w, Expansion *expansion);

#endif
