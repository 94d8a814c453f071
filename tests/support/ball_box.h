// Random boxes of up to 50 balls, with any of the physics, and the promises that hold in them.
#ifndef SUPPORT_BALL_BOX_H
#define SUPPORT_BALL_BOX_H

#include "support/room.h"

typedef struct {
    Room room;
    Vec3 size;     // from the origin
    bool periodic; // along x, where it then has no walls
    bool moves;    // the box or the peg, or a lid comes down
    bool has_peg;  // a circle or a sphere of radius 0.5
    Vec3 peg;
} BallBox;

// With an even seed, balls of diameter 1 stand on a lattice in a box of whole numbers, so that they touch,
// meet at one instant and fill rows exactly.
void ball_box_open(Trial *trial, BallBox *box, bool moves, uint64_t seed);

// The run does not fail, no ball is ever in another or outside the box, and the total energy is never more
// than 1e-3 of its start above its lowest, unless something moves. A broken promise is in trial->problem.
bool ball_box_audit(Trial *trial, const BallBox *box);

#endif
