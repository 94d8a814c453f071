// The grid of directions, a patch at a time. A patch gives guesses to follow, and finer patches for those of
// its cells that may hide a different kind of path.
#ifndef AIM_PATCH_H
#define AIM_PATCH_H

#include "aim/attempt.h"

#define PATCH_CELLS 4 // along a side

// A square of directions, a strip of a ring of them, or a single one. They need not be of unit length.
typedef struct {
    Vec3 corner;
    Vec3 step[2];     // from one direction to the next; zero where there is no next
    Vec3 axis;        // of the ring that the search keeps to, or zero
    uint64_t bounces; // after which the paths from its corners first differ
} Patch;

// A pass that may be near a hit.
typedef struct {
    Pass pass;
    Vec3 axis;    // as its patch's
    real spacing; // of the grid there, in radians; 0 for a single direction
} Guess;

typedef ARRAY(Patch) Patches;
typedef ARRAY(Guess) Guesses;

// They cover the sides of a cube, or of a square round the axis, with so many along each edge.
bool patches_cover_sphere(Patches *patches, int along_edge);
bool patches_cover_ring(Patches *patches, Vec3 axis, int along_edge);

size_t patch_attempts(const Patch *patch);

void patch_examine(const Patch *patch, const Aim *aim, Guesses *guesses, Patches *finer, Tally *tally);

#endif
