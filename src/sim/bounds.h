// Leaving --bounds.
#ifndef SIM_BOUNDS_H
#define SIM_BOUNDS_H

#include "geom/arc.h"
#include "geom/box.h"

typedef struct {
    double s; // infinite if the path stays in
    int axis;
    double coordinate;
} Exit;

// A path that goes out by no more than the margin, or by rounding, has only touched the side.
Exit bounds_exit(Box bounds, const Arc *path, double margin);

#endif
