// Birkhoff's coordinates of a contact: how far along the 2D surfaces it is, and the share of the velocity
// that lies along them.
#ifndef OBSERVE_BIRKHOFF_H
#define OBSERVE_BIRKHOFF_H

#include "observe/row.h"

// The 2D surfaces of finite length, laid end to end in the order of the scene. A part is a segment of a wall,
// a side of a box, or the whole of any other. It starts zeroed, and does not change once built. Sensors count
// too. The measure moves and turns with its surface, and is the same on each periodic copy.
typedef struct {
    const Geometry *geometry;
    ARRAY(real) arclengths; // at the start of each part
    size_t *first_part;     // for each surface
} Boundary;

void boundary_build(Boundary *boundary, const Geometry *geometry);
void boundary_free(Boundary *boundary);

typedef struct {
    real arclength, sine;
} Birkhoff;

// Each is NAN where it does not apply: with no contact on the boundary, and the sine also with no velocity.
Birkhoff birkhoff_of(const Boundary *boundary, const Row *row);

#endif
