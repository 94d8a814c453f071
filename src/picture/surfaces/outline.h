// The surfaces as lines and polygons within a view, in bounded number.
#ifndef PICTURE_SURFACES_OUTLINE_H
#define PICTURE_SURFACES_OUTLINE_H

#include "picture/surfaces/figure.h"
#include "picture/view.h"
#include "scene/shot.h"

// With the shot's bounds, and the sides of `cell`. When there are too many surfaces, those that were
// `touched`, if any, are the last to go.
void outline_build(Outline *outline, const Geometry *geometry, const bool *touched, const Shot *shot,
                   Aabb cell, const View *view);
void outline_free(Outline *outline);

// Far before near.
void outline_sort(Outline *outline);

#endif
