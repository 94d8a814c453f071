// The grid of launches, a patch at a time. A patch gives guesses to follow, and finer patches for those of
// its cells that may hide a different kind of path.
#ifndef AIM_PATCH_H
#define AIM_PATCH_H

#include "aim/attempt.h"

#define PATCH_CELLS 4 // along a side

// A place in the grid, or the way from one to the next.
typedef struct {
    Vec3 direction; // need not be of unit length
    real octave;    // of the speed
} GridPoint;

// A square of launches, a strip of them, or a single one.
typedef struct {
    GridPoint corner;
    GridPoint step[2]; // zero where there is no next; a strip has the first
    uint64_t bounces;  // after which the paths from its corners first differ
} Patch;

// A pass that may be near a hit.
typedef struct {
    Pass pass;
    real spacing; // of the grid there; 0 for a single launch
} Guess;

typedef ARRAY(Patch) Patches;
typedef ARRAY(Guess) Guesses;

// They cover the sides of a cube, or of a square round the axis, with so many along each edge.
void patches_cover_sphere(Patches *patches, int along_edge);
void patches_cover_ring(Patches *patches, Vec3 axis, int along_edge);

// The same directions, of a strip or a single one, over this range of speeds.
Patch patch_over_octaves(Patch patch, real low, real high);

size_t patch_attempts(const Patch *patch);

void patch_examine(const Patch *patch, const Aim *aim, Guesses *guesses, Patches *finer, Tally *tally);

#endif
