// The launches that are tried first.
#ifndef AIM_GRID_H
#define AIM_GRID_H

#include "aim/patch.h"

// The method of images: the directions of the straight paths off flat faces, however narrow their windows.
typedef ARRAY(Vec3) Directions;

// They are not of unit length. The caller frees them.
Directions images_find(const Aim *aim, Tally *tally);

typedef enum {
    LAUNCHES_LEVEL, // there must be a floor
    LAUNCHES_AHEAD, // a few of those, at all speeds, to either side of the target
    LAUNCHES_OTHER,
} Launches;

typedef struct {
    Patches patches;
    real spacing;   // between its launches
    uint64_t spare; // attempts, for refining it
} Grid;

Space grid_space(const Aim *aim, Launches launches);

// From here on, the aim has that space.

// The number of attempts in the coarsest grid.
uint64_t grid_least_attempts(const Aim *aim);

// A grid that takes about this much work at most, with those of the images that are such launches. The caller
// frees the patches.
Grid grid_lay(const Aim *aim, Launches launches, const Directions *images, uint64_t work, Tally *tally);

#endif
