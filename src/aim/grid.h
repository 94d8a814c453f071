// The grid of launches: a cube map of directions, times a range of speeds. It is examined a patch at a time.
// A patch gives guesses to follow, and finer patches for those of its cells that may hide another kind of
// path.
#ifndef AIM_GRID_H
#define AIM_GRID_H

#include "aim/attempt.h"

enum { PATCH_CELLS = 8 }; // along a side, at most

typedef enum {
    LAUNCHES_LEVEL, // there must be a floor
    LAUNCHES_AHEAD, // the level ones within 45 degrees of the target
    LAUNCHES_OTHER, // the given direction, or else all but the level ones
} Launches;

// A grid has as many cells as its work pays for, within these bounds.
typedef struct {
    Launches launches;
    int least_cells, most_cells;
    uint64_t work;
} GridPlan;

// A place in the grid, or the way from one to the next.
typedef struct {
    Vec3 direction; // need not be of unit length
    real rung;      // of the speed
} GridPoint;

// A rectangle of launches, a strip of them, or a single one.
typedef struct {
    GridPoint corner, step[2];
    int cells[2];     // 0 along a side that it lacks; a strip has the first
    uint64_t bounces; // after which the paths from its corners first differ
} Patch;

// An approach that may be near a hit.
typedef struct {
    Approach approach;
    real spacing; // of the grid there; 0 for a single launch
} Guess;

typedef ARRAY(Patch) Patches;
typedef ARRAY(Guess) Guesses;

typedef struct {
    Vec3 direction; // not of unit length
    uint64_t bounces;
} BankShot;

typedef ARRAY(BankShot) BankShots;

// By the method of images, in images.c. The caller frees them.
BankShots images_find(const Aim *aim, Tally *tally);

// Adds the patches, with those of the bank shots that are such launches, and sets the aim's unknowns. Returns
// the spacing.
real grid_lay(Patches *patches, Aim *aim, GridPlan plan, const BankShots *banks, Tally *tally);

// For qsort: the fewest bounces first, and then by place.
int patch_compare(const void *first, const void *second);

void patch_examine(const Patch *patch, const Aim *aim, Guesses *guesses, Patches *finer, Tally *tally);

#endif
