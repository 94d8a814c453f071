// The directions that are tried first.
#ifndef AIM_GRID_H
#define AIM_GRID_H

#include "aim/patch.h"

typedef struct {
    Patches patches;
    Vec3 axis;      // z if the scene is flat, else zero
    real spacing;   // in radians
    uint64_t spare; // attempts, for refining it
} Grid;

// False when memory runs out. The caller frees the patches either way.
bool grid_lay(Grid *grid, const Aim *aim);

#endif
