// The part of a line or a polygon that lies in a box.
#ifndef PICTURE_CLIP_H
#define PICTURE_CLIP_H

#include "base/array.h"
#include "math/aabb.h"

typedef ARRAY(Vec3) Points;

typedef struct {
    Vec3 from, to;
    real enter, leave; // where those are on the whole, from 0 to 1
} Chord;

// False if there is none.
bool clip_chord(Vec3 from, Vec3 to, Aabb box, Chord *part);

// In place, with `spare` to work in.
void clip_polygon(Points *polygon, Points *spare, Aabb box);

#endif
