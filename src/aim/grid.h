// The directions that are tried first.
#ifndef AIM_GRID_H
#define AIM_GRID_H

#include "aim/images.h"
#include "aim/patch.h"

typedef enum {
    LAUNCHES_LEVEL, // there must be a floor
    LAUNCHES_OTHER,
} Launches;

typedef struct {
    Patches patches;
    Vec3 axis;      // of the ring that it keeps to, or zero for the whole sphere
    real spacing;   // in radians
    uint64_t spare; // attempts, for refining it
} Grid;

// The number of attempts in the coarsest grid.
uint64_t grid_least_attempts(const Aim *aim, Launches launches);

// A grid that takes about this much work at most, with those of the images that are such launches. The caller
// frees the patches.
Grid grid_lay(const Aim *aim, Launches launches, const Directions *images, uint64_t work, Tally *tally);

#endif
